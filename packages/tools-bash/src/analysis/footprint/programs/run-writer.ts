import { posix } from "node:path";
import { isAwkFilter } from "../../harmless/awk-filter.ts";
import { ancestry } from "../changes.ts";
import { isKnown, UNKNOWN } from "../markers.ts";
import { type Options, readOptions } from "../options.ts";
import { type ProgramCall, recordChange } from "./call.ts";
import type { Writer } from "./writers.ts";

const SED_TEXTS =
  /\b[sy]([^\\\n\w])(?:\\.|(?!\1).)*\1(?:\\.|(?!\1).)*\1|\/(?:\\.|[^/\n])*\/|(?<![a-z])[aic](?:\\\n|.)*/g;
const PERL_TEXTS =
  /\b(?:s|tr|y)([^\s\w])(?:\\.|(?!\1).)*\1(?:\\.|(?!\1).)*\1(?![a-z]*e)[a-z]*|\/(?:\\.|[^/\n])*\/(?![a-z]*e)[a-z]*/g;
/** What is left of a one-liner that only filters lines, once its patterns are taken out. */
const PERL_FILTER = /^(?:[\s\d;.!=<>&|()]|\$[._]|\b(?:print|if|unless|next|chomp|and|or|not)\b)*$/;

/** Records what a program in `WRITERS` changes. */
export function runWriter(call: ProgramCall, writer: Writer): undefined {
  const { changes, gnu } = call.shell;
  const { firstIsFileWith, operands: what } = writer;
  const isSed = /^g?sed$/.test(call.name);
  // The sed of macOS and the BSDs always takes the word after -i for the suffix.
  const suffixFollows = call.name === "sed" && !gnu;
  const valued = `${writer.valued ?? ""} ${writer.outputs ?? ""}`;
  const given = readOptions(call.args, suffixFollows ? valued.replace(/(-[iI])\[=\]/g, "$1") : valued);
  const skipped = firstIsFileWith !== undefined && !given.has(firstIsFileWith) ? 1 : 0;
  if (given.has(writer.unknownWith)) changes.unknown();
  if (isSed && !sedOnlyFilters(skipped ? given.operands.slice(0, 1) : given.values("-e --expression")))
    changes.unknown();
  if (/^(perl|ruby)$/.test(call.name) && !perlOnlyFilters(given)) changes.unknown();
  for (const output of given.values(writer.outputs)) recordChange(call, output, { operation: "write" });
  if (!what || (writer.when && !given.has(writer.when))) return;

  const suffix = given.value(writer.backup);
  for (const path of given.operands.slice(skipped)) {
    recordChange(call, path, given.has(writer.recursive) ? { ...what, tree: true } : what);
    if (given.has(writer.parents)) for (const folder of ancestry(path).slice(1, -1)) recordChange(call, folder, what);
    if (!suffix) continue;
    if (/[*/]/.test(suffix) || given.has("--follow-symlinks")) changes.unknown();
    recordChange(call, path + suffix, { operation: "write", noFollow: true });
  }
}

/** sed writes files with `w` and runs commands with `e`. */
function sedOnlyFilters(scripts: readonly string[]): boolean {
  return scripts.every((script) => {
    const commands = script.replace(/(?<![a-z])(?=[sy]\W)/g, " ").replace(SED_TEXTS, " ");
    return isKnown(commands) && !/[wWe]/.test(commands);
  });
}

function perlOnlyFilters(given: Options): boolean {
  const scripts = given.values("-e -E");
  const plain = (script: string): boolean =>
    !/[@$(?]\{[[\\]|\(\?\??\{/.test(script) && PERL_FILTER.test(script.replace(PERL_TEXTS, ""));
  return scripts.length > 0 && !given.has("-M -m") && scripts.every(plain);
}

/** awk, which changes files only through its program or gawk's `-i inplace`. */
export function awk(call: ProgramCall): undefined {
  const given = readOptions(call.args, "-F -v -f -i -e --include --file --source --assign --field-separator", true);
  const [program = UNKNOWN, ...files] = given.operands;
  const inPlace = given.values("-i --include").join() === "inplace";
  const withoutTexts = program.replace(/"(?:\\.|[^"\\/])*"/g, '""');
  const plain = given.only(`-F -v --assign --field-separator ${inPlace ? "-i --include" : ""}`);
  if (!plain || !isKnown(program) || !isAwkFilter(withoutTexts) || /inplace::|INPLACE_/.test(call.args.join()))
    call.shell.changes.unknown();
  for (const file of inPlace ? files : []) recordChange(call, file, { operation: "write" });
}

export function dd(call: ProgramCall): undefined {
  for (const arg of call.args)
    if (arg.startsWith("of=") || arg.startsWith(UNKNOWN))
      recordChange(call, arg.replace(/^of=/, ""), { operation: "write" });
}

/** patch, which changes the files that the patch names. */
export function patch(call: ProgramCall): undefined {
  const { changes } = call.shell;
  const given = readOptions(
    call.args,
    "-p -i -d -o -r -z -B -F -D -V -Y --strip --input --directory --output --reject-file --suffix --prefix --fuzz",
  );
  if (given.has("--dry-run")) return;
  const folder = given.value("-d --directory") ?? ".";
  const within = (path: string): string => (path.startsWith("/") ? path : `${folder}/${path}`);
  const [original, patchFile = given.value("-i --input")] = given.operands;
  const from = patchFile && within(patchFile);
  const text =
    from === undefined ? call.state.input : changes.text(from.startsWith("/") ? from : `${call.state.cwd}/${from}`);
  const named = original === undefined ? patchedFiles(text, given.value("-p --strip")) : [original];
  if (!named) return recordChange(call, folder, { operation: "write", tree: true });
  if (given.has("-B -Y -V --prefix --basename-prefix --version-control")) changes.unknown();
  for (const path of [...named, ...given.values("-o --output -r --reject-file")].map(within)) {
    for (const suffix of ["", ".rej", given.value("-z --suffix") ?? ".orig"])
      recordChange(call, path + suffix, { operation: "write" });
  }
  // patch also removes the folders that deleting a file leaves empty.
  if (text?.includes("+++ /dev/null")) {
    for (const path of named.flatMap((name) => ancestry(name).slice(1, -1)))
      recordChange(call, within(path), { operation: "attributes" });
  }
}

/** The files that a patch names. Undefined if it cannot be read. */
export function patchedFiles(text: string | undefined, strip: string | undefined): string[] | undefined {
  if (text === undefined || !isKnown(text)) return undefined;
  const headers = text.matchAll(/^(?:---|\+\+\+|\*\*\*|Index:) ([^\t\r\n]+)|^diff --git (\S+) (\S+)$/gm);
  const names = [...headers].flatMap((match) => match.slice(1).filter(Boolean)).filter((name) => name !== "/dev/null");
  if (names.length === 0 || names.some((name) => /^"|\s/.test(name) && !/^[\d,]+ [-*]+$/.test(name))) return undefined;
  const stripped = (name: string): string =>
    strip === undefined ? posix.basename(name) : name.split(/\/+/).slice(Number(strip)).join("/");
  return [...new Set(names.map(stripped))].filter(Boolean);
}
