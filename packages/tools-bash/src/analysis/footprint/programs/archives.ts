import { posix } from "node:path";
import type { Change } from "../changes.ts";
import { readOptions } from "../options.ts";
import { absolute } from "../shell-state.ts";
import { byName, type Program, type ProgramCall, recordChange } from "./call.ts";

const WRITE: Change = { operation: "write" };
const WRITE_TREE: Change = { operation: "write", tree: true };
const REMOVE: Change = { operation: "remove", noFollow: true, tree: true };
const TAR_VALUED = `-f -C -T -X -b -g -I -H -K -L -N -V -F --file --directory --files-from --exclude --exclude-from
  --strip-components --transform --xform --owner --group --mode --mtime --format --listed-incremental --index-file
  --use-compress-program --to-command --newer --label --suffix --sort --list[=] --one-top-level[=]`;

function compressor(suffix: string, valued: string = ""): Program {
  return (call) => {
    const given = readOptions(call.args, `-S --suffix ${valued}`);
    if (given.has("-c -t -l --stdout --to-stdout --test --list")) return;
    if (given.has("-N --name --files --files0 --filelist --format -F --output-dir-flat --output-dir-mirror"))
      call.shell.changes.unknown();
    const reverses = /^.?un/.test(call.name) || given.has("-d --decompress --uncompress");
    const own = given.value("-S --suffix") ?? suffix;
    const output = given.value("-o");
    if (output) recordChange(call, output, WRITE);
    for (const path of given.operands.filter((operand) => operand !== "-")) {
      const isFolder = call.shell.changes.isFolder(absolute(call.state.cwd, path));
      if (given.has("-r --recursive") && isFolder !== false) recordChange(call, path, WRITE_TREE);
      if (isFolder) continue;
      const stem = path.endsWith(own) ? path.slice(0, -own.length) : path.replace(/[-._][^-._/]+$/, "");
      // Given a name without the suffix, gunzip adds it.
      const others = path.endsWith(own) ? [stem] : [stem, `${stem}.tar`, path + own, `${path}.out`];
      for (const made of reverses ? others : [path + own]) recordChange(call, made, WRITE);
      recordChange(call, path, WRITE);
    }
  };
}

function tar(call: ProgramCall): undefined {
  const { changes } = call.shell;
  const [first = "", ...rest] = call.args;
  // In the old style, as in `tar xfC a.tar dir`, the options' values follow the letters in order.
  const letters = first.startsWith("-")
    ? [first]
    : [...first].flatMap((letter) =>
        /[fCTXbgIHKLNVF]/.test(letter) ? [`-${letter}`, rest.shift() ?? ""] : `-${letter}`,
      );
  const given = readOptions([...letters, ...rest], TAR_VALUED);
  const folders = [call.state.cwd];
  for (const folder of given.values("-C --directory")) folders.push(absolute(folders.at(-1) ?? "", folder));
  if (given.has("--to-command -F --info-script --checkpoint-action")) changes.unknown();
  for (const file of given.values("-g --listed-incremental --index-file")) recordChange(call, file, WRITE);
  if (given.has("-x --extract --get")) {
    if (given.has("-P --absolute-names")) changes.unknown();
    // A member that is named before a -C is extracted into the previous folder.
    const targets = given.operands.length > 0 || folders.length === 1 ? folders : folders.slice(-1);
    if (!given.has("-O --to-stdout")) for (const folder of targets) changes.add(folder, WRITE_TREE);
  } else if (given.has("-c -r -u -A --create --append --update --concatenate --catenate --delete")) {
    for (const file of given.values("-f --file")) if (file !== "-") recordChange(call, file, WRITE);
    if (!given.has("--remove-files")) return;
    if (given.has("-T --files-from -h --dereference")) changes.unknown();
    for (const folder of folders) for (const member of given.operands) changes.add(absolute(folder, member), REMOVE);
  }
}

function unzip(call: ProgramCall): undefined {
  const given = readOptions(call.args, "-d -P");
  if (given.has("-:")) call.shell.changes.unknown();
  if (!given.has("-l -t -p -c -v -z -Z")) recordChange(call, given.value("-d") ?? ".", WRITE_TREE);
}

function zip(call: ProgramCall): undefined {
  const given = readOptions(call.args, "-b -n -t -P -O -Z -s --out --output-file --password");
  const [archive = "-", ...members] = given.operands;
  const names = archive === "-" ? [] : posix.basename(archive).includes(".") ? [archive] : [archive, `${archive}.zip`];
  for (const name of [...names, ...given.values("-O --out --output-file")]) recordChange(call, name, WRITE);
  if (given.has("-s") || (given.has("-m --move") && given.has("-@ -R"))) call.shell.changes.unknown();
  if (given.has("-m --move")) for (const member of members) recordChange(call, member, REMOVE);
}

/** The programs that pack and unpack. */
export const ARCHIVERS: ReadonlyMap<string, Program> = byName<Program>({
  "gzip gunzip pigz unpigz": compressor(".gz", "-p -b --processes"),
  "bzip2 bunzip2 pbzip2": compressor(".bz2"),
  "xz unxz": compressor(".xz", "-T -M -C -F --threads --format"),
  "lzma unlzma": compressor(".lzma"),
  "zstd unzstd": compressor(".zst", "-o -D -T[=]"),
  "compress uncompress": compressor(".Z", "-b"),
  "tar gtar bsdtar": tar,
  unzip,
  zip,
});
