import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { root as checkout } from "../bootstrap/prepare.js";
import { type LemonadeScript, type ScriptedLemonade, startScriptedLemonade } from "../scripted-lemonade/index.ts";

/** The built apps. */
export const CLI = join(checkout, "apps/cli/dist/gaia-bash.js");
export const SERVER = join(checkout, "apps/server/dist/gaia-bash-server.js");

export type Argv = readonly [string, ...string[]];

/** A scratch project and home, with a scripted Lemonade that the environment points to. */
export class ScratchProject {
  readonly folder: string = realpathSync(mkdtempSync(join(tmpdir(), "gaia-bench-")));
  readonly root: string = join(this.folder, "project");
  readonly home: string = join(this.folder, "home");
  readonly lemonade: ScriptedLemonade;
  /** Nothing else is inherited: NODE_EXTRA_CA_CERTS, for one, triples the time that bare Node takes. */
  readonly env: NodeJS.ProcessEnv;
  readonly #children = new Set<ChildProcessWithoutNullStreams>();

  /** Runs `work` on a new project, then removes it and ends whatever still runs there. */
  static async use<Result>(
    replies: LemonadeScript,
    work: (project: ScratchProject) => Promise<Result>,
  ): Promise<Result> {
    const models = [{ id: "Gemma-4-E4B-it-GGUF", loadedAt: 16_384 }];
    const project = new ScratchProject(await startScriptedLemonade({ replies, models }));
    try {
      return await work(project);
    } finally {
      for (const child of project.#children) child.kill("SIGKILL");
      await project.lemonade.close();
      rmSync(project.folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  private constructor(lemonade: ScriptedLemonade) {
    this.lemonade = lemonade;
    this.env = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: this.home, LEMONADE_BASE_URL: lemonade.url };
    for (const folder of [this.root, this.home]) mkdirSync(folder);
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  start([program, ...args]: Argv, env: NodeJS.ProcessEnv = {}): ChildProcessWithoutNullStreams {
    const child = spawn(program, args, { cwd: this.root, env: { ...this.env, ...env } });
    this.#children.add(child);
    child.stdin.on("error", () => {});
    return child.once("close", () => this.#children.delete(child));
  }

  /** Runs a program to its end and gives its stdout. Throws if it fails. */
  async run(argv: Argv, env?: NodeJS.ProcessEnv): Promise<string> {
    const child = this.start(argv, env);
    child.stdin.end();
    const [stdout, stderr, ok] = await Promise.all([text(child.stdout), text(child.stderr), succeeded(child)]);
    if (!ok) throw new Error(`${argv.join(" ")} failed:\n${stderr}${stdout}`);
    return stdout;
  }
}

/** Whether a process ends with exit code 0. */
export function succeeded(child: ChildProcessWithoutNullStreams): Promise<boolean> {
  return new Promise((resolve, reject) => child.once("error", reject).once("close", (code) => resolve(code === 0)));
}
