import { dirname, join } from "node:path";
import { findProgram, isInside, type Workspace } from "@gaia/core";
import { type Report, ReportReader, runCommand, runJob, setupScript } from "./bash-protocol.ts";
import { bootEnvironment } from "./environment.ts";
import { quoteBytes, toText } from "./quoting.ts";
import { BashSnapshot, type Snapshot } from "./snapshot.ts";

/** What one spawn is to do. */
export interface Spawn<State> {
  id: number;
  marker: string;
  commandPath: string;
  /** Where the state goes afterwards. A job has none. */
  statusPath: string | undefined;
  cwd: string;
  env: Record<string, string>;
  snapshot: State | undefined;
  exitCode: number;
}

/** How an interpreter is made to pick up a state, run a command and write its state down again. */
export interface Dialect<State extends Snapshot> {
  /** Of script files. */
  extension: string;
  lineEnd: string;
  script(spawn: Spawn<State>): string | Uint8Array;
  argv(scriptPath: string): string[];
  env(spawn: Spawn<State>): Record<string, string>;
  /** What the script left in the status file. */
  read(status: Buffer, marker: string): { cwd?: string; snapshot?: State };
}

/** The path of bash. On Windows that is Git's: the one in System32 starts WSL, which is another machine. */
export async function findBash(workspace: Workspace): Promise<string | undefined> {
  const onPath = await findProgram(workspace, "bash");
  // This bash also attaches the terminal, outside any fence, so it must be none that fenced commands can replace.
  const planted = workspace.confined && onPath !== undefined && (await isWritableInside(workspace, onPath));
  const candidates = [planted ? undefined : onPath, "/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash"];
  if (process.platform === "win32") {
    const git = await findProgram(workspace, "git");
    const homes = [git && dirname(dirname(git)), join(workspace.env.ProgramFiles ?? "C:\\Program Files", "Git")];
    const native = onPath && !/\\(?:System32|WindowsApps)\\/i.test(onPath) ? onPath : undefined;
    candidates.splice(0, Infinity, ...homes.map((home) => home && join(home, "bin", "bash.exe")), native);
  }
  for (const path of candidates) {
    if (path && (await workspace.stat(path).catch(() => undefined))?.kind === "file") return path;
  }
  return undefined;
}

async function isWritableInside(workspace: Workspace, path: string): Promise<boolean> {
  const forms = [path, await workspace.realPath(dirname(path)), await workspace.realPath(path)];
  return forms.some((form) => isInside(workspace.root, form));
}

export function bashDialect(bash: string): Dialect<BashSnapshot> {
  return {
    extension: "",
    lineEnd: "\n",
    // Read through -c, so that bash calls itself "bash" in its messages.
    argv: (scriptPath) => [bash, "--norc", "-c", '\\builtin source "$1"', "bash", scriptPath],
    env: ({ env }) => bootEnvironment(env),
    script: ({ id, commandPath, statusPath, ...state }) => {
      const cwd = BashSnapshot.quoteDirectory(state.snapshot, state.cwd);
      const setup = setupScript({ ...state, cwd, statusPath: statusPath ?? "/dev/null" });
      const run = statusPath
        ? `${runCommand(id, cwd, commandPath)}; __gaia_last=$?; \\__gaia_end $__gaia_last; \\builtin exit $__gaia_last`
        : runJob(id, cwd, commandPath);
      const quietly = `\\builtin set --; \\builtin eval ${quoteBytes(setup.toString("latin1"))} >/dev/null 2>&1`;
      return `${quietly}\n{ ${run}; }\n`;
    },
    read: (status, marker) => {
      let done: Extract<Report, { kind: "done" }> | undefined;
      new ReportReader(marker, (report) => {
        if (report.kind === "done") done = report;
      }).push(status);
      return { cwd: done && toText(done.cwd), snapshot: done?.snapshot };
    },
  };
}

/** cmd.exe keeps `cd` and `set` only within one script, so the command is a script that ours calls. */
export function cmdDialect(cmd: string): Dialect<Snapshot> {
  const literal = (path: string): string => `"${path.replaceAll("%", "%%")}"`;
  return {
    extension: ".cmd",
    lineEnd: "\r\n",
    argv: (scriptPath) => [cmd, "/d", "/c", scriptPath],
    env: ({ env, snapshot }) => snapshot?.env() ?? env,
    script: ({ commandPath, statusPath }) => {
      const save = statusPath ? [`(cd & set) >>${literal(statusPath)}`] : [];
      const run = [`call ${literal(commandPath)}`, "set __gaia_code=%errorlevel%", "@echo off"];
      return ["@echo off", "chcp 65001 >nul", ...run, ...save, "exit /b %__gaia_code%", ""].join("\r\n");
    },
    read: (status) => {
      const [cwd, ...lines] = status.toString().split(/\r?\n/);
      if (!cwd) return {};
      const entries = lines.flatMap((line) => {
        const [, name, value] = /^(?!__gaia_|GAIA_SHELL_)([^=]+)=(.*)$/.exec(line) ?? [];
        return name ? [[name, value]] : [];
      });
      return { cwd, snapshot: { cwd, env: () => Object.fromEntries(entries), redefined: () => new Set() } };
    },
  };
}
