import {
  homeFolder,
  type InstalledPrograms,
  installedPrograms,
  isInside,
  plainText,
  type RunResult,
  readBytes,
  type Workspace,
} from "@gaia/core";
import { listed } from "../analysis/argument-tests.ts";
import { dialectNamed, interpreterOf } from "../lint/script-file.ts";

const MAX_PAGE_BYTES = 4 * 1024 * 1024;
const MAN_TIMEOUT_MS = 20_000;
const HELP_TIMEOUT_MS = 5000;
/** Some versions of these act whatever their arguments are. */
const NEVER_RUN = "halt poweroff reboot shutdown init telinit killall5 sulogin";
/** These take `<subcommand> --help` as a request for help. To others, such as npx or make, the word is a job to do. */
const HELP_FOR_SUBCOMMANDS = "docker podman kubectl helm pip pip3 terraform";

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
  workspace: Workspace;
  programs: InstalledPrograms;
  run(argv: string[], timeoutMs: number): Promise<RunResult>;
}

/** What documents a command, best first. `--help` is tried only when there is nothing else. */
export async function* findManuals(workspace: Workspace, topic: Topic, signal: AbortSignal): AsyncIterable<Manual> {
  const programs = await installedPrograms(workspace);
  const { PATH, HOME, MANPATH } = programs.env;
  // Nothing of the user's pager, language or project has a say in what runs or how it reads.
  const layout = { MANWIDTH: "100", MANOPT: "--no-hyphenation --no-justification", MANPAGER: "cat", PAGER: "cat" };
  const env = { PATH, HOME, MANPATH, LC_ALL: "C", NO_COLOR: "1", ...layout };
  const options = { cwd: await workspace.scratch(), env, signal, maxOutputBytes: MAX_PAGE_BYTES };
  const reader: Reader = {
    workspace,
    programs,
    run: (argv, timeoutMs) => workspace.run(argv, { ...options, timeoutMs }),
  };
  const help = topic.section ? undefined : await builtinHelp(topic, reader);
  if (help) yield help;
  const page = await manPage(topic, reader);
  if (page) yield page;
  const usage = help || page || topic.section ? undefined : await usageText(topic, reader);
  if (usage) yield usage;
}

async function builtinHelp({ name }: Topic, { programs, run }: Reader): Promise<Manual | undefined> {
  const bash = await programs.find("bash");
  if (!bash) return undefined;
  // `help` takes a pattern and also matches prefixes, so that `help ex` would describe exec, exit and export.
  const script =
    'case $(type -t -- "$1") in builtin | keyword) help -- "$1" ;; *) [ "$1" = "((" ] && help -- "$1" ;; esac';
  const { exitCode, stdout } = await run([bash, "--norc", "-c", script, "bash", name], HELP_TIMEOUT_MS);
  return exitCode === 0 ? { source: "help", title: `help ${name}`, text: tidy(stdout) } : undefined;
}

async function manPage({ name, subcommand, section }: Topic, { programs, run }: Reader): Promise<Manual | undefined> {
  const man = await programs.find("man");
  if (!man) return undefined;
  for (const page of subcommand ? [`${name}-${subcommand}`, name] : [name]) {
    const args = section ? [section, page] : [page];
    const { exitCode, stdout } = await run([man, ...args], MAN_TIMEOUT_MS);
    const text = tidy(stdout);
    // Minimal images have a `man` that prints an apology and succeeds.
    if (exitCode === 0 && /^[A-Z][A-Z ]+$/m.test(text)) return { source: "man", title: `man ${args.join(" ")}`, text };
  }
  return undefined;
}

async function usageText({ name, subcommand }: Topic, reader: Reader): Promise<Manual | undefined> {
  const program = listed(NEVER_RUN, name) ? undefined : await reader.programs.find(name);
  if (!program || !(await knowsHelp(reader.workspace, program))) return undefined;
  const args = subcommand && listed(HELP_FOR_SUBCOMMANDS, name) ? [subcommand, "--help"] : ["--help"];
  const { stdout, stderr, exitCode, timedOut } = await reader.run([program, ...args], HELP_TIMEOUT_MS);
  const text = tidy(`${stdout}\n${stderr}`);
  const helpful = !timedOut && text !== "" && (exitCode === 0 || /usage/i.test(text));
  return helpful ? { source: "--help", title: [name, ...args].join(" "), text } : undefined;
}

/** A home-made script often ignores its arguments, and would simply do its job. */
async function knowsHelp(workspace: Workspace, program: string): Promise<boolean> {
  const start = await readBytes(workspace, program, 256 * 1024).catch(() => undefined);
  if (!start) return false;
  if (start.bytes.subarray(0, 80).includes(0)) return true;
  const text = start.bytes.toString("latin1");
  if (/--help\b|\bargparse\b/.test(text)) return true;
  const real = await workspace.realPath(program);
  const packaged =
    /\/(node_modules|pipx|uv)\//.test(real) || !(isInside(homeFolder(workspace), real) || /^\/usr\/local\//.test(real));
  return packaged && dialectNamed(interpreterOf(text) ?? "sh") === undefined;
}

function tidy(output: string): string {
  return plainText(output)
    .replace(/(?<=\S) {2,}(?=\S)/g, "  ")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}
