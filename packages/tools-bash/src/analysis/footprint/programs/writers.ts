import type { Change } from "../changes.ts";
import { byName } from "./call.ts";

/** How a program's arguments name the files that it changes. Lists of options are space-separated. */
export interface Writer {
  /** The options that take a value, besides those in `outputs`. */
  valued?: string;
  /** What it does to its operands. */
  operands?: Change;
  /** It changes its operands only when given one of these options. */
  when?: string;
  /** The first operand is not a file, as with chmod's mode, unless one of these options is given. */
  firstIsFileWith?: string;
  /** With these options, all that lies below an operand is changed too. */
  recursive?: string;
  /** With these options, it also removes the empty folders above an operand. */
  parents?: string;
  /** The options whose value is the suffix of a backup. */
  backup?: string;
  /** The options whose value is a file that it writes. */
  outputs?: string;
  /** With these options, it changes files that its arguments do not name. */
  unknownWith?: string;
}

const WRITE: Change = { operation: "write" };
const REMOVE: Change = { operation: "remove", noFollow: true };
const ATTRIBUTES: Change = { operation: "attributes" };
const RECURSIVE = "-R --recursive";

/** The programs that are simple enough for a `Writer` to describe. */
export const WRITERS: ReadonlyMap<string, Writer> = byName<Writer>({
  "rm grm unlink": { operands: REMOVE, recursive: "-r -R --recursive" },
  rmdir: { operands: REMOVE, parents: "-p --parents" },
  mkdir: { valued: "-m --mode", operands: { operation: "mkdir" } },
  mkfifo: { valued: "-m --mode", operands: WRITE },
  touch: { valued: "-d -r -t --date --reference --time", operands: WRITE },
  truncate: { valued: "-r -s --reference --size", operands: WRITE },
  fallocate: { valued: "-l -o --length --offset", operands: WRITE },
  shred: { valued: "-n -s --iterations --size --random-source", operands: WRITE },
  "tee sponge": { operands: WRITE },
  "dos2unix unix2dos mac2unix unix2mac": { valued: "-c --convmode", operands: WRITE },
  "chown chgrp": {
    valued: "--from --reference",
    operands: ATTRIBUTES,
    firstIsFileWith: "--reference",
    recursive: RECURSIVE,
    unknownWith: "-L",
  },
  // A mode such as `-x` is read as an option here, and then all operands are files.
  chmod: {
    valued: "--reference",
    operands: ATTRIBUTES,
    firstIsFileWith: "--reference -r -w -x -X -s -t -u -g -o",
    recursive: RECURSIVE,
    unknownWith: "-L",
  },
  "sed gsed": {
    valued: "-e -f -l -i[=] -I[=] --expression --file --line-length --in-place[=]",
    operands: WRITE,
    when: "-i -I --in-place",
    firstIsFileWith: "-e -f --expression --file",
    backup: "-i -I --in-place",
    unknownWith: "-f --file",
  },
  "perl ruby": {
    valued: "-e -E -I -i[=] -M[=] -m[=] -F[=] -C[=]",
    operands: WRITE,
    when: "-i",
    firstIsFileWith: "-e -E",
    backup: "-i",
  },
  sort: {
    valued: "-k -t -S -T --key --field-separator --buffer-size --temporary-directory",
    outputs: "-o --output",
    unknownWith: "--compress-program",
  },
  shuf: { valued: "-i -n", outputs: "-o --output" },
  iconv: { valued: "-f -t", outputs: "-o --output" },
  "base64 tree": { outputs: "-o --output" },
  uniq: { valued: "-f -s -w --skip-fields --skip-chars --check-chars", operands: WRITE, firstIsFileWith: "" },
  xxd: { valued: "-c -g -l -o -s -n -p[=]", operands: WRITE, firstIsFileWith: "" },
  yq: { operands: WRITE, when: "-i --inplace --in-place", unknownWith: "-s --split-exp" },
  shfmt: { valued: "-i", operands: { operation: "write", tree: true }, when: "-w --write" },
  "vi vim nvim nano ed ex sudoedit": { operands: WRITE, unknownWith: "-c -s -S --cmd" },
});
