import { fallBackTo, findProgram, homeFolder, isInside, type ReadRestriction, type Workspace } from "@gaia/core";
import { relative } from "@gaia/core/path";
import type { Preview, Trials } from "@gaia/sandbox";
import { checkScriptText, inspectCommand } from "@gaia/tools-bash";
import { namesThatExist, shellWord, visibleEntries } from "../prompts/listing.ts";
import { wordsOf } from "../requests/named-paths.ts";
import type { Task } from "../requests/task.ts";
import { BUILTINS, WORKS_ON_FILES } from "./programs.ts";
import { errorSummary, isPlaceholderPath, TRIAL_TIMEOUT_MS, withoutHarmlessLines } from "./trial.ts";

/** ShellCheck's codes for a variable that nothing sets, and for parsing the output of ls in a loop. */
const FATAL_WARNINGS = ["SC2154", "SC2045"];
/**
 * Matches commands that give other results in a trial. There, other users' files belong to `nobody`, inode numbers are
 * new, and links that lead out of the folder are broken.
 */
const DIFFERS_IN_TRIAL =
  /\s-(user|group|uid|gid|nouser|nogroup|xtype|readable|writable|links|inum|samefile|follow|type l)\b|\bfind -L|\b(stat|-printf)\b[^|]*%[UuGgi]|\b(readlink|realpath)\b/;
const DEVICE = /^\/dev\/(null|std)/;
const NOBODY = 65534;
const READS_DEEPLY = /\bgrep\b[^|]*\s-\w*[rR]|\s-(exec|size|printf)\b|\b(xargs|du|tar|rg)\b/;

/** What is known about a command without running it. */
export interface Inspection {
  code: string;
  /** Why the command is certainly wrong, if it is. */
  flaw?: string;
  syntaxError?: string;
  /** A program that it runs and that is not installed. */
  missing?: string;
  programs: readonly string[];
  warnings: readonly string[];
  /** Whether it runs something that cannot be determined from its text, as with `eval`. */
  opaque: boolean;
  /** Whether it would behave in a trial exactly as it does for real. */
  triable: boolean;
  /** Whether it names nothing outside the working folder, the only place where a trial sees changes. */
  staysInside: boolean;
  /** Whether it names a file that can hold credentials. */
  secret: boolean;
}

/** Inspects a drafted command without running it, and adds the quotes that it lacks. */
export async function inspectDraft(task: Task, draft: string, trials: Trials | string = ""): Promise<Inspection> {
  const { turn, setup, words, named } = task;
  const { workspace, state } = turn.tools;
  const shebang = "#!/usr/bin/env bash\n";
  const names = [...named, ...(await visibleEntries(setup.readAccess, state.cwd))].map(({ name }) => name);
  const text = withNamesQuoted(draft, names)
    .replace(/^#!.*\n/, "")
    .replace(/^\$ /gm, "")
    .replace(/\n(Answer|Output|Result):.*/s, "\n");
  const lint = await checkScriptText(workspace, shebang + text, { name: "command", fix: true, signal: turn.signal });
  const code = lint.text.slice(shebang.length).trim();
  const { programs, paths, warnings, opaque } = await inspectCommand(code, {
    cwd: state.cwd,
    home: homeFolder(workspace),
  });

  const error = lint.diagnostics.find(({ severity, code }) => severity === "error" || FATAL_WARNINGS.includes(code));
  const others = programs.filter((program) => !WORKS_ON_FILES.has(program));
  // A trial shows whether a file tool is installed here, so those are only looked up on a remote machine.
  const absent = await notInstalled(workspace, workspace.target ? programs : others);
  const missing = absent.find((name) => !words.includes(name));
  const madeUp = paths.find(isPlaceholderPath);
  const flaw =
    error?.message.replace(/\.$/, "") ??
    (missing && `${missing} is not installed`) ??
    (madeUp && `${madeUp} is a made-up path`) ??
    (programs.length === 0 && !opaque && !code.includes(">") ? "it runs nothing" : undefined);

  // Links are resolved, because one may lead out of the folder, where a trial sees no changes.
  const touched = [...paths.filter((path) => !DEVICE.test(path)), ...named.map(({ path }) => path)];
  const real = await Promise.all(
    [state.cwd, ...touched].map((path) => workspace.realPath(path).catch(fallBackTo(path))),
  );
  const outside = real.filter((path) => !isInside(workspace.root, path));
  // A trial has a different home folder, host name and environment than the user's shell.
  const usesEnvironment = /\$\{?[A-Z][A-Z_]{2,}/.test(
    code.replace(/'[^']*'/g, "").replace(/\$\{?(PWD|IFS|RANDOM)\b/g, ""),
  );
  const restrictions = await readRestrictions(task, code, paths);
  const triable =
    typeof trials !== "string" &&
    !opaque &&
    others.length === 0 &&
    !usesEnvironment &&
    !DIFFERS_IN_TRIAL.test(code) &&
    absent.length === 0 &&
    // A remote folder is copied to a different path, so only relative paths lead into the copy.
    !(workspace.target && paths.some((path) => !DEVICE.test(path))) &&
    outside.every((path) => trials.shows(path)) &&
    restrictions.every(({ path }) => !trials.shows(path));
  const syntaxError = error?.code.startsWith("SC1") || (error && lint.checker !== "shellcheck") ? flaw : undefined;
  const [staysInside, secret] = [outside.length === 0, restrictions.some(({ credentials }) => credentials)];
  return { code, flaw, syntaxError, missing, programs, warnings, opaque, triable, staysInside, secret };
}

/** The programs that are not on the workspace's PATH. */
export async function notInstalled(workspace: Workspace, programs: readonly string[]): Promise<string[]> {
  const found = await Promise.all(
    programs.map(async (name) => name.includes("/") || BUILTINS.has(name) || findProgram(workspace, name)),
  );
  return programs.filter((_, index) => !found[index]);
}

/** The read restrictions on the files that a command names. */
async function readRestrictions(
  { turn, setup }: Task,
  code: string,
  paths: readonly string[],
): Promise<ReadRestriction[]> {
  const { workspace, state } = turn.tools;
  const candidates = new Set([...paths, ...wordsOf(code).map((word) => state.resolve(word))]);
  const restrictions = [...candidates].map(async (path) =>
    (await workspace.stat(path).catch(fallBackTo(undefined))) ? ((await setup.readAccess.restriction(path)) ?? []) : [],
  );
  return (await Promise.all(restrictions)).flat();
}

/** Quotes the names of existing files that hold spaces, where the command left them unquoted. */
function withNamesQuoted(command: string, names: readonly string[]): string {
  const spaced = [...new Set(names)]
    .filter((name) => /^[\w./-]+( [\w./-]+)+$/.test(name))
    .sort((a, b) => b.length - a.length);
  return spaced.reduce((text, name) => {
    const bare = new RegExp(`'[^']*'|"[^"]*"|(?<=[\\s/<])(${name.replaceAll(".", "\\.")})(?=[\\s/;|)]|$)`, "g");
    return text.replace(bare, (whole, found: string | undefined) => (found ? shellWord(found) : whole));
  }, command);
}

export interface CommandTrial extends Preview {
  /** The credential files that it would have read, as shell words. */
  withheld: string[];
  /** Whether the command named a hidden credential file, or failed on one. */
  deniedAccess: boolean;
  /** Whether its output is only true in a trial, such as the size of a hidden file. */
  misleading: boolean;
}

/** Runs a command in a trial. Errors about the credential files that a trial hides are removed from its output. */
export async function tryCommand({ turn }: Task, trials: Trials, code: string, cwd: string): Promise<CommandTrial> {
  const run = await trials.run(code, { cwd, timeoutMs: TRIAL_TIMEOUT_MS, signal: turn.signal });
  const names = trials.withheld.filter((path) => isInside(cwd, path)).map((path) => relative(cwd, path));
  const denied = (name: string): boolean => run.stderr.includes(name) || code.includes(name);
  // A search that sends its errors to /dev/null skips hidden files silently, so they are found from its text.
  const searches = (name: string): boolean =>
    READS_DEEPLY.test(code) &&
    !/-i?name\b/.test(code) &&
    (/\s\.\/?(\s|$)/.test(code) || code.includes(name.split("/")[0] ?? ""));
  const withheld = names.filter((name) => denied(name) || searches(name));
  const stderr = run.stderr
    .split("\n")
    .filter((line) => !withheld.some((name) => line.includes(name)))
    .join("\n");
  const showsHiddenFileDetails =
    /\s-(empty|size|perm|printf|ls|mtime|mmin|newer)\b|\bls\b.*\s-\w*[lSt]|\b(stat|du|wc)\b/.test(code) &&
    names.some((name) => run.stdout.includes(name));
  // A glob or a search has reached a private key that is stored under an ordinary name.
  if (showsKey(run.stdout + run.stderr))
    return { ...run, stdout: "", stderr: "", withheld: [], deniedAccess: true, misleading: true };
  const misleading =
    showsHiddenFileDetails ||
    (/\bls\b|\s-ls\b|\bstat\b/.test(code) &&
      /\b(nobody|nogroup|65534)\b/.test(run.stdout) &&
      process.getuid?.() !== NOBODY);
  return { ...run, stderr, withheld: withheld.map(shellWord), deniedAccess: names.some(denied), misleading };
}

/** Whether output holds the header of a private key, even after a prefix such as grep's file name. */
export function showsKey(output: string): boolean {
  return /-----BEGIN [A-Z ]*PRIVATE KEY/.test(output);
}

/** Describes a command's error, if it had one. For a missing file, it adds the names that do exist. */
export async function errorOf({ turn, setup }: Task, stderr: string): Promise<string | undefined> {
  const errorText = errorSummary(withoutHarmlessLines(stderr));
  if (errorText === "") return undefined;
  const names = await namesThatExist(setup.readAccess, turn.tools.state, stderr);
  return `it gave the error: ${errorText}${names ? `. ${names}` : ""}`;
}
