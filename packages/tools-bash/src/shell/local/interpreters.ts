import type { SpawnOptions } from "node:child_process";
import { fromByteString, spawnArguments } from "@gaia/core";
import { bootEnvironment } from "../environment.ts";
import { returnExitCode, runCommand, runJob, setupScript } from "../protocol/bash-protocol.ts";
import { ReportReader } from "../protocol/reports.ts";
import { BashSnapshot, type Snapshot } from "../protocol/snapshot.ts";
import { quote, quoteBytes } from "../quoting.ts";
import { ANNOUNCE_GROUP, GitBashGroups } from "./git-bash-groups.ts";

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

/** How to make one interpreter, bash or cmd.exe, restore a state, run a command and save its state again. */
export interface Interpreter<State extends Snapshot> {
  /** Of script files. */
  extension: string;
  lineEnd: string;
  script(spawn: Spawn<State>): string;
  argv(scriptPath: string): string[];
  /** For an interpreter whose arguments are quoted already. */
  spawnOptions?: SpawnOptions;
  /** Set where each script prints its process group first, since the system cannot signal it. */
  groups?: GitBashGroups;
  env(spawn: Spawn<State>): Record<string, string>;
  /** What the script left in the status file. */
  read(status: Buffer, marker: string): SavedState<State>;
}

interface SavedState<State> {
  cwd?: string;
  snapshot?: State;
  /** The command's own exit code. An EXIT trap can change the interpreter's, but not this one. */
  exitCode?: number;
}

/** The usual EXIT trap saves the state in a subshell. That is a new process for every command, which is slow on Windows. */
const SAVE_WITHOUT_FORK = `\\builtin trap -- '\\__gaia_end exit "$?" >/dev/null 2>&1 && ((1))' EXIT`;

/** `afterSetup` is a command that runs before each of the user's. */
export function bashInterpreter(bash: string, afterSetup = ""): Interpreter<BashSnapshot> {
  return {
    extension: "",
    lineEnd: "\n",
    // Read through -c, so that bash calls itself "bash" in its messages.
    argv: (scriptPath) => [bash, "--norc", "-c", '\\builtin source "$1"', "bash", scriptPath],
    env: ({ env }) => bootEnvironment(env),
    script: ({ id, commandPath: path, statusPath, exitCode, ...state }) => {
      const cwd = BashSnapshot.quoteDirectory(state.snapshot, state.cwd);
      const setup = setupScript({ ...state, cwd, statusPath: statusPath ?? "/dev/null" });
      const command = { id, marker: state.marker, cwd, path, lastExitCode: exitCode };
      // The command's stdout and stderr wait on descriptors 8 and 9, so that the framing code has the same streams as
      // in a persistent shell.
      const framed = runCommand({ ...command, redirections: ">&8 2>&9 8>&- 9>&-" });
      const run = statusPath
        ? `{ ${framed}; ${returnExitCode(state.marker)}; } 8>&1 9>&2 >>${quote(statusPath)} 2>/dev/null`
        : `{ ${runJob(command)}; }`;
      const quietly = `\\builtin set --; \\builtin eval ${quoteBytes(setup.toString("latin1"))} >/dev/null 2>&1`;
      return `${quietly}\n${afterSetup}\n${run}\n`;
    },
    read: (status, marker) => {
      const outcome: SavedState<BashSnapshot> = {};
      let began = false;
      new ReportReader(marker, (report) => {
        began ||= report.kind === "began";
        // A bash that is stopped while it restores the last state saves only the part that it has got to.
        if (!began || outcome.exitCode !== undefined) return;
        if (report.kind === "state")
          Object.assign(outcome, { cwd: fromByteString(report.cwd), snapshot: report.snapshot });
        if ("exitCode" in report) outcome.exitCode = report.exitCode;
      }).push(status);
      return outcome;
    },
  };
}

/** The bash of Git for Windows. */
export function gitBashInterpreter(bash: string): Interpreter<BashSnapshot> {
  const plain = bashInterpreter(bash, SAVE_WITHOUT_FORK);
  const { args: _, ...spawnOptions } = spawnArguments(bash, []);
  return {
    ...plain,
    spawnOptions,
    groups: new GitBashGroups(bash),
    argv: (scriptPath) => [bash, ...spawnArguments(bash, plain.argv(scriptPath).slice(1)).args],
    script: (spawn) => `${ANNOUNCE_GROUP}\n${plain.script(spawn)}`,
  };
}

/** cmd.exe keeps `cd` and `set` only within one script, so the command is a script that ours calls. */
export function cmdInterpreter(cmd: string): Interpreter<Snapshot> {
  const literal = (path: string): string => `"${path.replaceAll("%", "%%")}"`;
  return {
    extension: ".cmd",
    lineEnd: "\r\n",
    // With /s it drops the outer quotes and keeps the inner ones, whatever the path holds.
    argv: (scriptPath) => [cmd, "/d", "/s", "/c", `""${scriptPath}""`],
    spawnOptions: { windowsVerbatimArguments: true },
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
