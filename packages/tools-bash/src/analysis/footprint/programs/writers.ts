import type { Change } from "../changes.ts";
import { byName } from "./call.ts";

/** How a program's arguments name the files that it changes. Lists of options have spaces between. */
export interface Writer {
  /** The options that take a value, besides those in `outputs`. */
  valued?: string;
  /** What it does to its operands. */
  operands?: Change;
  /** It does so only with one of these options. */
  when?: string;
  /** The first operand is no file that it changes, unless one of these options is given. */
  firstIsNoFile?: string;
  /** With these options, all that lies below an operand is changed too. */
  recursive?: string;
  /** With these, the empty folders above an operand go too. */
  parents?: string;
  /** The options whose value is the suffix of a backup. */
  backup?: string;
  /** The options whose value is a file that it writes. */
  outputs?: string;
  /** With these options, its arguments do not tell all. */
  unknownWith?: string;
}

const WRITE: Change = { does: "write" };
const REMOVE: Change = { does: "remove", itself: true };
const ATTRIBUTES: Change = { does: "attributes" };
const RECURSIVE = "-R --recursive";

/** The programs whose changes follow from a description. */
export const WRITERS: ReadonlyMap<string, Writer> = byName<Writer>({
  "rm grm unlink": { operands: REMOVE, recursive: "-r -R --recursive" },
  rmdir: { operands: REMOVE, parents: "-p --parents" },
  mkdir: { valued: "-m --mode", operands: { does: "mkdir" } },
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
    firstIsNoFile: "--reference",
    recursive: RECURSIVE,
    unknownWith: "-L",
  },
  // A mode such as `-x` is read as an option here, and then all operands are files.
  chmod: {
    valued: "--reference",
    operands: ATTRIBUTES,
    firstIsNoFile: "--reference -r -w -x -X -s -t -u -g -o",
    recursive: RECURSIVE,
    unknownWith: "-L",
  },
  "sed gsed": {
    valued: "-e -f -l -i[=] -I[=] --expression --file --line-length --in-place[=]",
    operands: WRITE,
    when: "-i -I --in-place",
    firstIsNoFile: "-e -f --expression --file",
    backup: "-i -I --in-place",
    unknownWith: "-f --file",
  },
  "perl ruby": {
    valued: "-e -E -I -i[=] -M[=] -m[=] -F[=] -C[=]",
    operands: WRITE,
    when: "-i",
    firstIsNoFile: "-e -E",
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
  uniq: { valued: "-f -s -w --skip-fields --skip-chars --check-chars", operands: WRITE, firstIsNoFile: "" },
  xxd: { valued: "-c -g -l -o -s -n -p[=]", operands: WRITE, firstIsNoFile: "" },
  yq: { operands: WRITE, when: "-i --inplace --in-place", unknownWith: "-s --split-exp" },
  shfmt: { valued: "-i", operands: { does: "write", tree: true }, when: "-w --write" },
  "vi vim nvim nano ed ex sudoedit": { operands: WRITE, unknownWith: "-c -s -S --cmd" },
});
