import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { ScriptedLemonade, ScriptedLemonadeOptions } from "../scripted-lemonade/index.ts";
import { cleanEnvironment, type Files, sh, tempFolder } from "./folders.ts";
import { scriptedLemonade } from "./lemonade.ts";

const built = (path: string): string => fileURLToPath(new URL(`../../apps/${path}`, import.meta.url));

/** The built apps, as users run them. */
export const APPS = {
  cli: built("cli/dist/gaia-bash.js"),
  server: built("server/dist/gaia-bash-server.js"),
  mcp: built("mcp/dist/gaia-bash-mcp.js"),
  acp: built("acp/dist/gaia-bash-acp.js"),
} as const;

export interface Ended {
  /** Null after a signal that was not handled. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningApp {
  child: ChildProcessWithoutNullStreams;
  /** Grows while the app runs. */
  output: Omit<Ended, "code">;
  ended: Promise<Ended>;
}

export interface StartOptions {
  app?: keyof typeof APPS;
  /** `null` leaves stdin open. */
  stdin?: string | Uint8Array | null;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** A user's machine: a folder to work in, a home, and a scripted Lemonade that the environment points to. */
export interface Machine {
  root: string;
  home: string;
  env: NodeJS.ProcessEnv;
  lemonade: ScriptedLemonade;
  start(args: readonly string[], options?: StartOptions): RunningApp;
  run(args: readonly string[], options?: StartOptions): Promise<Ended>;
  /** Runs bash in the folder, and gives its stdout. */
  sh(script: string): string;
}

export interface MachineOptions extends ScriptedLemonadeOptions {
  files?: Files;
  env?: NodeJS.ProcessEnv;
}

/** Sets a machine up. Whatever still runs on it when the test ends is killed. */
export async function machine({ files, env: extra, ...script }: MachineOptions = {}): Promise<Machine> {
  const lemonade = await scriptedLemonade(script);
  const [root, home] = [tempFolder(files), tempFolder()];
  const env = cleanEnvironment({ HOME: home, TMPDIR: tempFolder(), LEMONADE_BASE_URL: lemonade.url, ...extra });

  const start = (args: readonly string[], options: StartOptions = {}): RunningApp => {
    const { app = "cli", stdin = "", cwd = root } = options;
    const child = spawn(process.execPath, [APPS[app], ...args], { cwd, env: { ...env, ...options.env } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {});
    if (stdin !== null) child.stdin.end(stdin);
    const ended = new Promise<Ended>((resolve) => child.on("close", (code) => resolve({ code, ...output })));
    onTestFinished(async () => {
      child.kill("SIGKILL");
      await ended;
    });
    return { child, output, ended };
  };
  return {
    root,
    home,
    env,
    lemonade,
    start,
    run: (args, options) => start(args, options).ended,
    sh: (text) => sh(root, text, env),
  };
}

/** A scripted reply that calls one tool. */
export function calling(name: string, args: unknown = {}): { calls: { name: string; arguments: unknown }[] } {
  return { calls: [{ name, arguments: args }] };
}
