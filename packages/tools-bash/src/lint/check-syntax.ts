import { type InstalledPrograms, installedPrograms, plainText, type Workspace } from "@gaia/core";
import { basename, join } from "@gaia/core/path";
import { withScratchFolder } from "../analysis/scratch-folder.ts";
import { findShell } from "../shell/find-bash.ts";
import { readScript } from "./script-file.ts";
import { type ShellDialect, scriptKind } from "./script-kind.ts";

const TIMEOUT_MS = 10_000;
const STDIN = "/proc/self/fd/0";

/** What one shell's `-n` said of a script. Passing shows that it parses: to dash, `[[` is just a command's name. */
export interface SyntaxCheck {
  shell: string;
  status: "passed" | "failed" | "not_installed" | "timed_out";
  /** The shell's own words, without the path. A script that passes may still draw warnings. */
  output: string;
}

interface Source {
  path: string;
  text: string;
}

interface Parser {
  workspace: Workspace;
  programs: InstalledPrograms;
  signal?: AbortSignal;
}

/**
 * Parses a script, as it is on disk, with bash, dash and BusyBox; a zsh, ksh or BATS file only with its own shell. Runs
 * none of it. Rejects if it cannot be read, or is in another language.
 */
export async function checkSyntax(workspace: Workspace, path: string, signal?: AbortSignal): Promise<SyntaxCheck[]> {
  const source = { path, text: (await readScript(workspace, path)).text };
  const kind = scriptKind(path, source.text);
  if (kind.basis === "other") throw new Error(kind.reason);
  if (kind.basis === "unknown" && !kind.readsLikeShell) throw new Error("nothing in it shows a shell script");
  const parser = { workspace, programs: await installedPrograms(workspace), signal };
  const dialect = kind.basis === "stated" ? kind.dialect : undefined;
  if (dialect === "bats") return [await parseText(dialect, source, parser)];
  const shells = dialect === "zsh" || dialect === "ksh" ? [dialect] : ["bash", "dash", "busybox"];
  return Promise.all(shells.map((shell) => parseWith(shell, source, parser)));
}

/** Runs a dialect's own `-n` on a text, whatever is saved at its path. */
export function parseText(dialect: ShellDialect, source: Source, parser: Parser): Promise<SyntaxCheck> {
  const text = dialect === "bats" ? source.text.replace(/^([ \t]*)@test\s.*?\s\{(?=\s|$)/gm, "$1t() {") : source.text;
  const shell = dialect === "bats" ? "bash" : dialect;
  // On another machine stdin is a pipe, which a shell can open by name. That saves writing and removing a file.
  if (parser.workspace.target !== undefined) return parseWith(shell, { path: STDIN, text }, parser);
  return withScratchFolder(parser.workspace, async (folder) => {
    // A name that is not UTF-8 cannot be passed to a program.
    const path = join(folder, basename(source.path).toWellFormed());
    await parser.workspace.write(path, Buffer.from(text));
    return parseWith(shell, { path, text }, parser);
  });
}

async function parseWith(shell: string, { path, text }: Source, parser: Parser): Promise<SyntaxCheck> {
  const { workspace, programs, signal } = parser;
  const program = await findShell(workspace, programs, shell);
  if (!program) return { shell, status: "not_installed", output: "" };
  // With -n, the script's own `shopt` never runs.
  const extglob = /\bshopt\s+-s\b.*\bextglob\b/.test(text) ? ["-O", "extglob"] : [];
  const flags = { bash: ["--norc", ...extglob], busybox: ["sh"], zsh: ["-f"] }[shell] ?? [];
  const options = { cwd: "/", env: { ...programs.env, LC_ALL: "C" }, timeoutMs: TIMEOUT_MS, signal };
  const { exitCode, stderr, timedOut } = await workspace.run([program, ...flags, "-n", path], {
    ...options,
    stdin: path === STDIN ? text : undefined,
  });
  const output = plainText(stderr.replaceAll(`${path}:`, "").replaceAll("\r", "\\r"))
    .replace(/^ *(?:line )?(\d+):/gm, "line $1:")
    .trim();
  // Bash reports a broken [[ ]] and still exits with 0. Zsh exits with 1, and no word, after a valid `! command`.
  const failed = exitCode === 0 ? /syntax error|conditional/.test(output) : shell !== "zsh" || output !== "";
  return { shell, status: timedOut ? "timed_out" : failed ? "failed" : "passed", output };
}
