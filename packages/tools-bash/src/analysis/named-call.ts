import { fallBackTo, type ReadRestriction, typedOnly, writeScope } from "@gaia/core";
import { listed, option, programName } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { DESTRUCTIVE } from "./destructive-rules.ts";
import { expandWords, UNKNOWN } from "./expand-word.ts";
import { leadingOptions } from "./harmless/table.ts";
import { NOT_COVERED_BY_NAME, ruleFor, WITH_OUTPUT, WITH_SUBCOMMANDS } from "./program-rules.ts";
import { allOf, type Restrictions, readingContent } from "./read-paths.ts";
import { pathFrom } from "./shell-paths.ts";
import type { ShellView } from "./shell-view.ts";
import { mayHideOptions } from "./shell-word.ts";

/** These neither show nor copy the files that they are given. */
const READ_NOTHING = "rm rmdir unlink shred chmod chown chgrp";
/** These take whole folders, and their last operand is where those go. */
const COPIERS = "cp mv rsync scp";
const PACKERS = "tar gtar zip";
/** Of the words that name no certain file on Windows, these may still name one. The others are text, such as a URL. */
const MAY_BE_WINDOWS_PATH = /^(?!\/dev\/(null|std\w+)$|-|\w\w+:\/\/)([\\/]|[a-z]:|\.\.|\S+$)/i;

/** What covers a call that the table does not describe: a rule that the user typed for this run, naming the program. */
export interface NamedCall {
  rules: string[];
  /** The private files among its arguments. */
  restrictions: ReadRestriction[];
}

/** Undefined where the arguments make the program run or write other things than the user named it for. */
export async function namedCall(call: Call, view: ShellView): Promise<NamedCall | undefined> {
  const [program, ...given] = call.words;
  // With a space in it, a name would pass for a program and its subcommand.
  if (!program || call.assignments.length > 0 || !/^[^\s%]+$/.test(program.value)) return undefined;
  const name = programName(program.value);
  const all = given.map(({ value }) => value);
  const args = all.slice(leadingOptions(name, all));
  const subcommands = listed(WITH_SUBCOMMANDS, name);
  const guarded = subcommands || NOT_COVERED_BY_NAME.some((rule) => listed(rule.programs, name));
  if (ruleFor(NOT_COVERED_BY_NAME, name, args) || (guarded && given.some(mayHideOptions))) return undefined;
  const unseen = given.some(({ dependsOn }) => dependsOn === "state");
  if ((subcommands || unseen) && ruleFor(DESTRUCTIVE, name, args)) return undefined;

  const rules = [`run:${program.value}`];
  if (subcommands && /^\w[\w:-]*$/.test(args[0] ?? "")) rules.push(`run:${program.value} ${args[0]}`);
  else if (subcommands && !/^(--help)?$/.test(args.join(" "))) return undefined;

  const restrictions: ReadRestriction[] = [];
  for (const folder of call.folders ?? [view.cwd]) {
    const expansions = await Promise.all(given.map((word) => expandWords([word], folder, view)));
    const texts = expansions.flatMap((found, index) => found?.args.map(({ text }) => text) ?? all[index] ?? "");
    if (listed(WITH_OUTPUT, name) && !(await writesInProject(texts, folder, view))) return undefined;
    const among = listed(READ_NOTHING, name) ? [] : await privateAmong(texts, program.value, folder, view);
    const below = listed(`${COPIERS} ${PACKERS}`, name) ? await privateBelow(name, texts, folder, view) : [];
    if (!among || !below) return undefined;
    restrictions.push(...among, ...below);
  }
  return { rules: rules.map(typedOnly), restrictions };
}

async function writesInProject(args: readonly string[], folder: string, view: ShellView): Promise<boolean> {
  const outputs = args.flatMap((arg, index) => {
    const attached = /^(?:-o|--output=)(.+)$/s.exec(arg)?.[1];
    return /^(-[a-zA-Z]*o|--output)$/.test(arg) ? (args[index + 1] ?? []) : (attached ?? []);
  });
  const files = outputs.filter((path) => !/^(-|\/dev\/(null|stdout))$/.test(path));
  const paths = files.map((file) => pathFrom(folder, file, view));
  const scopes = await Promise.all(paths.map((path) => (path === undefined ? [] : writeScope(view.workspace, path))));
  return scopes.every((scope) => scope.length > 0);
}

/**
 * Which arguments are files is not known here, so each is tried, also after `=`, `@` or `:`. A folder may as well be
 * a place to write to, and a script that the user named by its path may be meant for private files, so in those cases
 * only credentials count.
 */
async function privateAmong(
  args: readonly string[],
  program: string,
  folder: string,
  view: ShellView,
): Promise<Restrictions> {
  const ownScript = /^[^/].*\//.test(program);
  const written = new Set(args.flatMap((arg) => [arg, arg.replace(/^.*[=@:]/s, "")]));
  const found = await Promise.all(
    [...written].map(async (text) => {
      if (text === "" || text.includes(UNKNOWN)) return [];
      const path = pathFrom(folder, text, view);
      if (path === undefined) return MAY_BE_WINDOWS_PATH.test(text) ? undefined : [];
      const kind = (await view.workspace.stat(path).catch(fallBackTo(undefined)))?.kind;
      const restriction = kind && (await view.policy.restriction(path));
      if (!restriction) return [];
      return restriction.credentials || (kind === "file" && !ownScript) ? [restriction] : [];
    }),
  );
  return allOf(found);
}

/** For all below the folders that a program copies or packs, since the copy could then be read unasked. */
async function privateBelow(
  name: string,
  args: readonly string[],
  folder: string,
  view: ShellView,
): Promise<Restrictions> {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const lastIsTarget = listed(COPIERS, name) && (name === "rsync" || !option("t", "target-directory")(args));
  const unpacks = listed("tar gtar", name) && (/^-?\w*x/.test(args[0] ?? "") || args.includes("--extract"));
  // Credential files keep their names in a folder that is moved, and links stay links.
  const walk = name === "mv" ? undefined : { followsLinks: true, files: [], notFiles: [], notFolders: [] };
  const found: Restrictions[] = [];
  for (const source of unpacks ? [] : lastIsTarget ? operands.slice(0, -1) : operands) {
    if (source.includes(UNKNOWN)) continue;
    const path = pathFrom(folder, source, view);
    if (path === undefined) return undefined;
    const stat = await view.workspace.stat(path).catch(fallBackTo(undefined));
    if (stat?.kind === "directory") found.push(await readingContent(source, folder, view, walk));
  }
  return allOf(found);
}
