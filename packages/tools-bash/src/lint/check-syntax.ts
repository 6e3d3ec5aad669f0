import { dirname } from "node:path";
import { type InstalledPrograms, installedPrograms, plainText, type Workspace } from "@gaia/core";
import { readScript } from "./script-file.ts";

const TIMEOUT_MS = 10_000;

/** What one shell's `-n` said of a script. Passing shows that it parses: to dash, `[[` is just a command's name. */
export interface SyntaxCheck {
  shell: string;
  status: "passed" | "failed" | "not_installed" | "timed_out";
  /** The shell's own words, without the path. A script that passes may still draw warnings. */
  output: string;
}

/** Parses a script, as it is on disk, with bash, dash and BusyBox. Runs none of it. Rejects if it cannot be read. */
export async function checkSyntax(workspace: Workspace, path: string, signal?: AbortSignal): Promise<SyntaxCheck[]> {
  const { text } = await readScript(workspace, path);
  const programs = await installedPrograms(workspace);
  const shells = ["bash", "dash", "busybox"];
  return Promise.all(shells.map((shell) => parseWith(shell, { path, text }, { workspace, programs, signal })));
}

/** Runs one shell's `-n` on a file. */
export async function parseWith(
  shell: string,
  { path, text }: { path: string; text: string },
  { workspace, programs, signal }: { workspace: Workspace; programs: InstalledPrograms; signal?: AbortSignal },
): Promise<SyntaxCheck> {
  const program = await programs.find(shell);
  if (!program) return { shell, status: "not_installed", output: "" };
  // With -n, the script's own `shopt` never runs.
  const extglob = /\bshopt\s+-s\b.*\bextglob\b/.test(text) ? ["-O", "extglob"] : [];
  const flags = { bash: extglob, busybox: ["sh"], zsh: ["-f"] }[shell] ?? [];
  const options = { cwd: dirname(path), env: { ...programs.env, LC_ALL: "C" }, timeoutMs: TIMEOUT_MS, signal };
  const { exitCode, stderr, timedOut } = await workspace.run([program, ...flags, "-n", path], options);
  const output = plainText(stderr.replaceAll(`${path}:`, "").replaceAll("\r", "\\r"))
    .replace(/^ *(?:line )?(\d+):/gm, "line $1:")
    .trim();
  // Bash reports a broken [[ ]] and still exits with 0.
  const failed = exitCode !== 0 || /syntax error|conditional/.test(output);
  return { shell, status: timedOut ? "timed_out" : failed ? "failed" : "passed", output };
}
