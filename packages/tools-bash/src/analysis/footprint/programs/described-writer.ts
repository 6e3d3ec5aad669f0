import { posix } from "node:path";
import { isAwkFilter } from "../../harmless/awk-filter.ts";
import { ancestry } from "../changes.ts";
import { isKnown, UNKNOWN } from "../markers.ts";
import { type Options, readOptions } from "../options.ts";
import { type Call, change } from "./call.ts";
import type { Writer } from "./writers.ts";

const SED_TEXTS =
  /\b[sy]([^\\\n\w])(?:\\.|(?!\1).)*\1(?:\\.|(?!\1).)*\1|\/(?:\\.|[^/\n])*\/|(?<![a-z])[aic](?:\\\n|.)*/g;
const PERL_TEXTS =
  /\b(?:s|tr|y)([^\s\w])(?:\\.|(?!\1).)*\1(?:\\.|(?!\1).)*\1(?![a-z]*e)[a-z]*|\/(?:\\.|[^/\n])*\/(?![a-z]*e)[a-z]*/g;
/** What is left of a one-liner that only filters lines, once its patterns are taken out. */
const PERL_FILTER = /^(?:[\s\d;.!=<>&|()]|\$[._]|\b(?:print|if|unless|next|chomp|and|or|not)\b)*$/;

/** Notes what a program of the table changes. */
export function runWriter(call: Call, writer: Writer): undefined {
  const { changes, gnu } = call.shell;
  const { firstIsNoFile, operands: what } = writer;
  const isSed = /^g?sed$/.test(call.name);
  // The sed of macOS and the BSDs always takes the word after -i for the suffix.
  const suffixFollows = call.name === "sed" && !gnu;
  const valued = `${writer.valued ?? ""} ${writer.outputs ?? ""}`;
  const given = readOptions(call.args, suffixFollows ? valued.replace(/(-[iI])\[=\]/g, "$1") : valued);
  const skipped = firstIsNoFile !== undefined && !given.has(firstIsNoFile) ? 1 : 0;
  if (given.has(writer.unknownWith)) changes.unknown();
  if (isSed && !sedOnlyFilters(skipped ? given.operands.slice(0, 1) : given.values("-e --expression")))
    changes.unknown();
  if (/^(perl|ruby)$/.test(call.name) && !perlOnlyFilters(given)) changes.unknown();
  for (const output of given.values(writer.outputs)) change(call, output, { does: "write" });
  if (!what || (writer.when && !given.has(writer.when))) return;

  const suffix = given.value(writer.backup);
  for (const path of given.operands.slice(skipped)) {
    change(call, path, given.has(writer.recursive) ? { ...what, tree: true } : what);
    if (given.has(writer.parents)) for (const folder of ancestry(path).slice(1, -1)) change(call, folder, what);
    if (!suffix) continue;
    if (/[*/]/.test(suffix) || given.has("--follow-symlinks")) changes.unknown();
    change(call, path + suffix, { does: "write", itself: true });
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
export function awk(call: Call): undefined {
  const given = readOptions(call.args, "-F -v -f -i -e --include --file --source --assign --field-separator", true);
  const [program = UNKNOWN, ...files] = given.operands;
  const inPlace = given.values("-i --include").join() === "inplace";
  const withoutTexts = program.replace(/"(?:\\.|[^"\\/])*"/g, '""');
  const plain = given.only(`-F -v --assign --field-separator ${inPlace ? "-i --include" : ""}`);
  if (!plain || !isKnown(program) || !isAwkFilter(withoutTexts) || /inplace::|INPLACE_/.test(call.args.join()))
    call.shell.changes.unknown();
  for (const file of inPlace ? files : []) change(call, file, { does: "write" });
}

export function dd(call: Call): undefined {
  for (const arg of call.args)
    if (arg.startsWith("of=") || arg.startsWith(UNKNOWN)) change(call, arg.replace(/^of=/, ""), { does: "write" });
}

/** patch, which changes the files that the patch names. */
export function patch(call: Call): undefined {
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
  if (!named) return change(call, folder, { does: "write", tree: true });
  if (given.has("-B -Y -V --prefix --basename-prefix --version-control")) changes.unknown();
  for (const path of [...named, ...given.values("-o --output -r --reject-file")].map(within)) {
    for (const suffix of ["", ".rej", given.value("-z --suffix") ?? ".orig"])
      change(call, path + suffix, { does: "write" });
  }
  // The folders that a removed file leaves empty go too.
  if (text?.includes("+++ /dev/null")) {
    for (const path of named.flatMap((name) => ancestry(name).slice(1, -1)))
      change(call, within(path), { does: "attributes" });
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
