import {
  type InstalledPrograms,
  installedPrograms,
  plainText,
  type RunResult,
  SYSTEM_PATH,
  type Workspace,
} from "@gaia/core";
import { delimiterOf, dirname, join } from "@gaia/core/path";
import { findSystemProgram, helpArguments } from "./system-programs.ts";

const MAX_PAGE_BYTES = 4 * 1024 * 1024;
const MAN_TIMEOUT_MS = 20_000;
const HELP_TIMEOUT_MS = 5000;

export interface Topic {
  name: string;
  subcommand?: string;
  section?: string;
}

export interface Manual {
  source: "help" | "man" | "--help";
  /** How a user would ask for it: `man git-commit`. */
  title: string;
  text: string;
}

interface Reader {
  programs: InstalledPrograms;
  find(name: string): Promise<string | undefined>;
  run(argv: string[], timeoutMs: number): Promise<RunResult>;
}

/** What documents a command, best first. `--help` is tried only when there is nothing else. */
export async function* findManuals(workspace: Workspace, topic: Topic, signal: AbortSignal): AsyncIterable<Manual> {
  const programs = await installedPrograms(workspace);
  // The user's settings must not choose what runs. ~/.manpath, for one, can name the programs that man starts.
  const searchPaths = {
    PATH: SYSTEM_PATH,
    HOME: "/nonexistent",
    MANPATH: await manualFolders(programs, delimiterOf(workspace)),
  };
  const layout = { MANWIDTH: "100", MANOPT: "--no-hyphenation --no-justification", MANPAGER: "cat", PAGER: "cat" };
  const env = { ...searchPaths, LC_ALL: "C", NO_COLOR: "1", ...layout };
  const options = { cwd: "/", env, signal, maxOutputBytes: MAX_PAGE_BYTES };
  const reader: Reader = {
    programs,
    find: (name) => findSystemProgram(workspace, programs, name),
    run: (argv, timeoutMs) => workspace.run(argv, { ...options, timeoutMs }),
  };
  const help = topic.section ? undefined : await builtinHelp(topic, reader);
  if (help) yield help;
  const page = await manPage(topic, reader);
  if (page) yield page;
  const usage = help || page || topic.section ? undefined : await usageText(topic, reader);
  if (usage) yield usage;
}

/** The user's MANPATH, the system's folders (the empty entry), and those beside the PATH's, all outside the project. */
async function manualFolders({ env, trusts }: InstalledPrograms, delimiter: string): Promise<string> {
  const prefixes = (env.PATH ?? "").split(delimiter).map(dirname);
  const beside = prefixes.flatMap((prefix) => [join(prefix, "share/man"), join(prefix, "man")]);
  const folders = [...(env.MANPATH ?? "").split(delimiter).filter(Boolean), "", ...new Set(beside)];
  const verdicts = await Promise.all(folders.map((folder) => folder === "" || trusts(folder)));
  return folders.filter((_, index) => verdicts[index]).join(delimiter);
}

async function builtinHelp({ name }: Topic, { find, run }: Reader): Promise<Manual | undefined> {
  const bash = await find("bash");
  if (!bash) return undefined;
  // `help` takes a pattern and also matches prefixes, so that `help ex` would describe exec, exit and export.
  const script =
    'case $(type -t -- "$1") in builtin | keyword) help -- "$1" ;; *) [ "$1" = "((" ] && help -- "$1" ;; esac';
  const { exitCode, stdout } = await run([bash, "--norc", "-c", script, "bash", name], HELP_TIMEOUT_MS);
  return exitCode === 0 ? { source: "help", title: `help ${name}`, text: tidy(stdout) } : undefined;
}

async function manPage(
  { name, subcommand, section }: Topic,
  { programs, find, run }: Reader,
): Promise<Manual | undefined> {
  const man = await find("man");
  if (!man) return undefined;
  for (const page of subcommand ? [`${name}-${subcommand}`, name] : [name]) {
    const args = section ? [section, page] : [page];
    // `npm link` puts links to a project's pages among the system's, and a page can include any file.
    const [file = ""] = (await run([man, "-w", ...args], MAN_TIMEOUT_MS)).stdout.split("\n");
    if (!(await programs.trusts(file))) continue;
    const { exitCode, stdout } = await run([man, ...args], MAN_TIMEOUT_MS);
    const text = tidy(stdout);
    // Minimal images have a `man` that prints an apology and succeeds.
    if (exitCode === 0 && /^[A-Z][A-Z ]+$/m.test(text)) return { source: "man", title: `man ${args.join(" ")}`, text };
  }
  return undefined;
}

async function usageText({ name, subcommand }: Topic, reader: Reader): Promise<Manual | undefined> {
  const args = helpArguments(name, subcommand);
  const program = args && (await reader.find(name));
  if (!args || !program) return undefined;
  const { stdout, stderr, exitCode, timedOut } = await reader.run([program, ...args], HELP_TIMEOUT_MS);
  const text = tidy(`${stdout}\n${stderr}`);
  const helpful = !timedOut && text !== "" && (exitCode === 0 || /usage/i.test(text));
  return helpful ? { source: "--help", title: [name, ...args].join(" "), text } : undefined;
}

function tidy(output: string): string {
  return plainText(output)
    .replace(/(?<=\S) {2,}(?=\S)/g, "  ")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}
