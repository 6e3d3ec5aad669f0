import { fallBackTo, type Workspace, writeScope } from "@gaia/core";
import { type Coverage, readCoverage, type WholeCommand } from "./call-scope.ts";
import { type Folders, type Opening, possiblePaths, type ShellPlace } from "./command-parts.ts";
import { diskWarning } from "./destructive-rules.ts";
import { expandWords, UNKNOWN } from "./expand-word.ts";
import { ENDLESS } from "./harmless/still-asked.ts";
import { includesStream } from "./looking.ts";
import { allOf, type Restrictions, readingContent, readingNames } from "./read-paths.ts";
import type { ShellView } from "./shell-view.ts";
import type { ShellWord } from "./shell-word.ts";

const NETWORK = /^\/dev\/(tcp|udp)\//;

/** The rules that permit a redirection. */
export async function openingCoverage(opening: Opening, whole: WholeCommand, view: ShellView): Promise<Coverage[]> {
  const { target, folders, mode, readable } = opening;
  const { value } = target;
  if (NETWORK.test(value)) return [{ scope: [], why: `${value} is a network connection.` }];
  const unknown = [{ scope: [], why: `Where ${value} leads is only known when it runs.` }];
  const restrictions = readable ? await reading([target], folders, view, true) : [];
  if (!restrictions) return target.dependsOn === "nothing" && mode === "read" ? [{ scope: whole.exact }] : unknown;
  const reads = readCoverage(restrictions, whole.exact);
  if (mode === "read" && whole.steered) return [{ scope: whole.exact }, ...reads];
  if (mode === "read") {
    const endless = await opensStream(opening, view);
    return endless ? [{ scope: whole.exact, why: ENDLESS, onlyReads: true }, ...reads] : reads;
  }
  const paths = possiblePaths(target, folders, view);
  if (!paths) return unknown;
  // These lead to one place for this process and to another for the shell.
  const perProcess = /^\/+(proc|dev)\//.test(value);
  const writes = paths.map(async (path): Promise<Coverage> => {
    const scope = perProcess ? [] : await writeScope(view.workspace, path);
    if (scope.length === 0) return { scope, why: `${value} is not one of the project's own files.` };
    // Later in the command, a glob would make an option of `-name`, and git a repository of the folder with a HEAD.
    return { scope: /(^|\/)(-|HEAD$)/i.test(value) ? whole.exact : [...scope, ...whole.exact] };
  });
  return [...reads, ...(await Promise.all(writes))];
}

/** The rules that permit the globs in a loop's list, which show the names in folders. */
export async function listCoverage(
  { words, folders }: { words: ShellWord[]; folders: Folders },
  whole: WholeCommand,
  view: ShellView,
): Promise<Coverage[]> {
  const globs = words.filter(({ parts }) => parts?.some(({ type }) => type.endsWith("Glob")));
  const restrictions = await reading(globs, folders, view, false);
  return restrictions ? readCoverage(restrictions, whole.exact) : [{ scope: whole.exact, onlyReads: true }];
}

/** Why a redirection could destroy something. */
export async function overwriteWarnings(opening: Opening, workspace: Workspace, place: ShellPlace): Promise<string[]> {
  const { target, mode, folders } = opening;
  const disk = mode === "read" ? undefined : diskWarning(target.value);
  if (disk) return [disk];
  if (mode !== "overwrite" || target.value.startsWith("/dev/std")) return [];
  const paths = possiblePaths(target, folders, place) ?? [];
  const found = await Promise.all(paths.map((path) => workspace.stat(path).catch(fallBackTo(undefined))));
  const exists = found.some((stat) => stat?.kind === "file" && stat.size > 0);
  return exists ? [`> overwrites ${target.value}, which already exists.`] : [];
}

async function opensStream({ target, folders }: Opening, view: ShellView): Promise<boolean> {
  for (const folder of folders ?? [undefined]) {
    const files = (await expandWords([target], folder, view))?.args.map(({ text }) => text) ?? [];
    if (await includesStream(files, folder, view)) return true;
  }
  return false;
}

async function reading(words: ShellWord[], folders: Folders, view: ShellView, content: boolean): Promise<Restrictions> {
  const found: Restrictions[] = [];
  for (const folder of folders ?? [undefined]) {
    const expansion = await expandWords(words, folder, view);
    // Bash makes a connection of such a name, also when a variable or braces spell it.
    if (!expansion || expansion.args.some(({ text }) => text.includes(UNKNOWN) || NETWORK.test(text))) return undefined;
    for (const path of expansion.listed) found.push(await readingNames(path, folder, view));
    for (const { text } of content ? expansion.args : []) found.push(await readingContent(text, folder, view));
  }
  return allOf(found);
}
