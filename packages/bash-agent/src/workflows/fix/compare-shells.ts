import { counted, oneLine } from "@gaia/core";
import type { Preview } from "@gaia/sandbox";
import { parametersOf, type Role } from "../../checks/usage.ts";
import { shellWord } from "../../prompts/listing.ts";
import { RUN_TIMEOUT_MS, type SampleFolder } from "./sample-folder.ts";

const SHELLS: Readonly<Record<string, string>> = { dash: "dash", BusyBox: "busybox sh" };
/** For each kind of argument, a plain value and one with a space or a backslash. `SampleFolder` provides the files. */
const VALUES: Readonly<Record<Role, readonly [string, string]>> = {
  folder: ["data", "my data"],
  destination: ["out", "out dir"],
  file: ["notes.txt", "my notes.txt"],
  output: ["result.txt", "my result.txt"],
  number: ["3", "10"],
  extension: ["txt", "log"],
  command: ["true", "false"],
  word: ["apple", "Two words\\there"],
};

/** The script and the files that it sources, by their paths from its folder. */
export type ScriptFiles = ReadonlyMap<string, string | Buffer>;

export interface Comparison {
  differs: boolean;
  /** Sentences for the report on what was compared, and with what result. */
  notes: string[];
}

/** Runs the old script under bash and the new one under dash and BusyBox, on the same arguments, input and files. */
export async function compareShells(
  samples: SampleFolder,
  name: string,
  old: ScriptFiles,
  made: ScriptFiles,
): Promise<Comparison> {
  const none = (why: string): Comparison => ({
    differs: false,
    notes: [`Nothing was compared: ${why.replace(/\.$/, "")}.`],
  });
  const found = await samples.run("command -v dash busybox");
  if (typeof found === "string") return none(found);
  const shells = Object.keys(SHELLS).filter((shell) => found.stdout.includes(`/${shell.toLowerCase()}\n`));
  if (shells.length === 0) return none("neither dash nor BusyBox is installed");
  await samples.fill("old", old);
  await samples.fill("new", made);

  // Both versions run from the same path. Sourced files are also put in the working folder, for `. ./lib.sh`.
  const sourced = [...old.keys()].filter((path) => path !== name);
  const isOurs = (path: string): boolean =>
    path.startsWith("script") || sourced.some((each) => path === `work/${each}`);
  const run = async (version: string, shell: string, args: string): Promise<Preview> => {
    const copy = `cp -Rp ../${version} ../script && cp -Rp ../script/. . && rm ${shellWord(`./${name}`)}`;
    const result = (await samples.run(
      `${copy} && ${shell} ${shellWord(`../script/${name}`)} ${args} <notes.txt`,
    )) as Preview;
    return { ...result, changes: result.changes.filter(({ path }) => !isOurs(path)) };
  };

  const [compared, unusable, differences]: [string[], string[], string[]] = [[], [], []];
  let succeeded = false;
  for (const args of argumentLists(String(old.get(name)))) {
    const label = args === "" ? "no arguments" : `\`${args}\``;
    const expected = await run("old", "bash", args);
    if (expected.timedOut || firstDifference(expected, await run("old", "bash", args))) {
      const why = expected.timedOut ? `ran for over ${RUN_TIMEOUT_MS / 1000} s` : "gave another result each time";
      unusable.push(`With ${label}, the old script ${why}, so that was not compared.`);
      if (expected.timedOut) break;
      continue;
    }
    compared.push(label);
    succeeded ||= expected.exitCode === 0;
    for (const shell of shells) {
      const differing = firstDifference(expected, await run("new", SHELLS[shell] as string, args));
      if (differing) differences.push(`Under ${shell} with ${label}, ${differing}.`);
    }
  }
  if (compared.length === 0)
    return { differs: false, notes: [...none("no run could be repeated").notes, ...unusable.slice(0, 1)] };
  const what = `Compared the output, exit code and files of the old script under bash and the new one under ${shells.join(" and ")}, on made-up files, with ${compared.join("; ")}`;
  const notes = [
    `${what}: ${differences.length === 0 ? "no difference" : counted(differences.length, "difference")}.`,
    ...differences,
    ...unusable,
    ...(succeeded ? [] : ["The old script failed in every run, so little of it was compared."]),
    ...Object.keys(SHELLS).flatMap((shell) =>
      shells.includes(shell) ? [] : `${shell} is not installed, so it was not tried.`,
    ),
  ];
  return { differs: differences.length > 0, notes };
}

function argumentLists(script: string): string[] {
  const roles = parametersOf(script)?.map(({ role }) => role);
  const guesses: Role[][] = roles ? [roles] : [["word"], ["file"], ["folder"]];
  const lists = guesses.flatMap((each) =>
    [0, 1].map((at) => each.map((role) => shellWord(VALUES[role][at] ?? "")).join(" ")),
  );
  return [...new Set(["", ...(script.includes("--help") ? ["--help"] : []), ...lists])];
}

/**
 * Describes the first difference between two runs. Shells word errors differently, so stderr's text is not compared.
 */
function firstDifference(old: Preview, made: Preview): string | undefined {
  const quote = (text: string | undefined): string =>
    text === undefined ? "missing" : JSON.stringify(oneLine(text, 100));
  if (made.timedOut) return "it did not finish";
  const errorText = made.stderr.split("\n").find((line) => line !== "" && !old.stderr.includes(line));
  const said = errorText ? `; it said ${quote(errorText)}` : "";
  if (old.stdout !== made.stdout) {
    const [before, after] = [old.stdout.split("\n"), made.stdout.split("\n")];
    const at = [...before, ""].findIndex((_, line) => before[line] !== after[line]);
    const shown = (line: string | undefined): string =>
      line === undefined ? "missing" : JSON.stringify(line.slice(0, 100));
    return `line ${at + 1} of the output is ${shown(after[at])}, and was ${shown(before[at])}${said}`;
  }
  if (old.exitCode !== made.exitCode) return `the exit code is ${made.exitCode}, and was ${old.exitCode}${said}`;
  const files = ({ changes }: Preview): string[] =>
    changes.map(({ path, change, after }) => `${path}\0${change}${after}`);
  const odd = [...files(old), ...files(made)].find((each) => !files(old).includes(each) || !files(made).includes(each));
  if (odd) return `the file ${quote(odd.split("\0")[0]?.replace(/^work\//, ""))} ends up different`;
  return old.stderr === "" && errorText ? `it says ${quote(errorText)}` : undefined;
}
