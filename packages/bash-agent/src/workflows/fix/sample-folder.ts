import { mkdir, mkdtemp, realpath, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { installedPrograms, type Turn } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";
import type { Preview, Trials } from "@gaia/sandbox";

export const RUN_TIMEOUT_MS = 5000;
const WORK = "work";
const LINES = "apple 3\nPear, ripe 14\n\n  two  spaces\nback\\tslash\napple 3\n";
const FILES: Readonly<Record<string, string>> = {
  "notes.txt": LINES,
  "my notes.txt": LINES,
  "data/a.txt": "one\ntwo\n",
  "data/b.log": "ERROR disk full\nINFO done\n",
  "data/sub/c.csv": "name,count\napple,3\n",
  "my data/a b.txt": "one\ntwo\n",
  "my data/Old.log": "",
  "out/.keep": "",
  "out dir/.keep": "",
};
const LONG_AGO = new Date("2020-01-02T03:04:05Z");

/** A folder of sample files on this machine, where commands run on a throw-away overlay. Call `close` to remove it. */
export class SampleFolder {
  readonly #turn: Turn;
  #root: Promise<string> | undefined;
  #trials: Promise<Trials | string> | undefined;

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  /** Runs a command in the folder, with no network. Returns the reason instead if there is no sandbox. */
  async run(command: string): Promise<Preview | string> {
    this.#trials ??= this.#openTrials();
    const trials = await this.#trials;
    if (typeof trials === "string") return trials;
    return trials.run(command, { cwd: WORK, timeoutMs: RUN_TIMEOUT_MS, signal: this.#turn.signal });
  }

  /** Fills a folder beside the working one, which commands reach as `../name`. */
  async fill(name: string, files: ReadonlyMap<string, string | Buffer>): Promise<void> {
    this.#root ??= mkdtemp(join(tmpdir(), "gaia-fix-")).then((made) => realpath(made));
    const folder = join(await this.#root, name);
    await rm(folder, { recursive: true, force: true });
    for (const [path, content] of files) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content, { mode: name === WORK ? 0o644 : 0o755 });
      await utimes(join(folder, path), LONG_AGO, LONG_AGO);
    }
  }

  async close(): Promise<void> {
    const root = await this.#root?.catch(() => undefined);
    if (root) await rm(root, { recursive: true, force: true });
  }

  async #openTrials(): Promise<Trials | string> {
    const { tools, signal } = this.#turn;
    const { openTrials, SandboxError } = await import("@gaia/sandbox");
    await this.fill(WORK, new Map(Object.entries(FILES)));
    const { env } = await installedPrograms(tools.workspace.host ?? tools.workspace);
    return openTrials({ root: (await this.#root) as string, env, signal }).catch((error: unknown) => {
      if (!(error instanceof SandboxError)) throw error;
      return error.message;
    });
  }
}
