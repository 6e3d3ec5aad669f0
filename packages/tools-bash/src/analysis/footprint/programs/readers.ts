import { posix } from "node:path";
import { listed } from "../../argument-tests.ts";
import { matchUse } from "../../harmless/match-use.ts";
import { described, leadingOptions } from "../../harmless/table.ts";
import { range } from "../braces.ts";
import { isKnown, SOME_LINES, UNKNOWN } from "../markers.ts";
import { readOptions } from "../options.ts";
import { walk } from "../patterns.ts";
import { absolute } from "../shell-state.ts";
import { byName, type Program, type ProgramCall } from "./call.ts";

/** These change no file, whatever their arguments are. */
const READERS = `cat tac nl head tail wc grep egrep fgrep zgrep zcat bzcat xzcat zstdcat cut paste tr rev fold fmt column comm join
  expand unexpand od hexdump strings cmp diff jq ls du df stat readlink realpath basename dirname file md5sum sha1sum
  sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum echo printf true false test [ expr seq yes bc numfmt sleep wait
  jobs disown pwd dirs type which whereis hash help umask ulimit times printenv envsubst id whoami groups who w uname
  uptime free ps pgrep pidof top lsof netstat nproc getent getconf getfacl lsattr tput clear sync less more man ping dig host
  nslookup traceroute shellcheck zipinfo lsblk lscpu locate`;

/** Whether a call is known to change nothing. */
export function onlyReads(name: string, args: readonly string[]): boolean {
  if (listed(READERS, name) || /^--(version|help)$/.test(args.join(" "))) return true;
  const rest = args.slice(leadingOptions(name, args));
  const { subcommand = [], uses = [] } = described([name, ...rest]) ?? {};
  const words = rest.slice(subcommand.length).map((text) => ({ text, globbed: false }));
  return uses.some((use) => use.effect === "reads" && matchUse(use, words));
}

function lines(items: readonly string[], end: string = "\n"): string {
  return items.map((item) => item + end).join("");
}

/** A filter that passes some of its lines on unchanged, as long as it has only these options. */
function filter(allowed: string, valued: string = ""): Program {
  return ({ args, state }) => {
    const given = readOptions(
      args.filter((arg) => !/^-\d+$/.test(arg)),
      valued,
    );
    return given.only(`${allowed} ${valued}`) && given.operands.length === 0 ? SOME_LINES + state.input : undefined;
  };
}

function grep({ args, state, shell }: ProgramCall): string | undefined {
  const given = readOptions(args, "-e --include --exclude --exclude-dir");
  const files = given.operands.slice(given.has("-e") ? 0 : 1);
  const matching = "-e -v -i -E -F -P -w -x -s -I";
  if (given.only(matching) && files.length === 0) return SOME_LINES + state.input;
  if (!given.has("-l -L") || !given.only(`${matching} -l -L -r -Z --null --include --exclude --exclude-dir`))
    return undefined;
  if (state.output === undefined) return undefined;
  const skipped = given.values("--exclude-dir");
  const below = (root: string, prefix: string): string[] =>
    walk(absolute(state.cwd, root), shell.changes, { enters: (name) => !skipped.includes(name) }).flatMap(
      ({ name, kind }) => ((kind ?? "file") === "file" ? prefix + name : []),
    );
  const expanded = (file: string): string[] => [
    ...(shell.changes.isFolder(absolute(state.cwd, file)) ? [] : [file]),
    ...(given.has("-r") ? below(file, `${file.replace(/\/+$/, "")}/`) : []),
  ];
  return (
    SOME_LINES +
    lines(files.length > 0 ? files.flatMap(expanded) : below(".", ""), given.has("-Z --null") ? "\0" : "\n")
  );
}

function ls({ args, state, shell }: ProgramCall): string | undefined {
  const given = readOptions(args);
  if (state.output === undefined || !given.only("-1 -t -r -S -d -A")) return undefined;
  const names = (given.operands.length > 0 ? given.operands : ["."]).flatMap((operand) => {
    const path = absolute(state.cwd, operand);
    const isFolder = given.has("-d") ? false : shell.changes.isFolder(path);
    const inside = isFolder === false ? [] : shell.changes.list(path).map(({ name }) => name);
    return [...(isFolder ? [] : [operand]), ...inside.filter((name) => given.has("-A") || !name.startsWith("."))];
  });
  return SOME_LINES + lines(names);
}

/** Predicts the output of the programs that commands often take file names from. */
export const PRINTERS: ReadonlyMap<string, Program> = byName<Program>({
  echo: ({ args }) =>
    args[0] === "-n" ? args.slice(1).join(" ") : /^-[neE]+$/.test(args[0] ?? "") ? undefined : lines([args.join(" ")]),
  pwd: ({ args, state, shell }) => lines([args.includes("-P") ? shell.changes.realPath(state.cwd) : state.cwd]),
  dirname: ({ args }) => (args.every(isKnown) ? lines(readOptions(args).operands.map(posix.dirname)) : undefined),
  basename({ args }) {
    const given = readOptions(args);
    const [path = "", suffix = ""] = given.operands;
    const name = posix.basename(path);
    if (!given.only("") || !args.every(isKnown)) return undefined;
    return lines([suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name]);
  },
  "realpath readlink"({ name, args, state, shell }) {
    const given = readOptions(args);
    if (!given.only("-f -e -m") || (name === "readlink" && given.only(""))) return undefined;
    return lines(given.operands.map((path) => shell.changes.realPath(absolute(state.cwd, path))));
  },
  seq({ args }) {
    const [from = 1, to = 0] = (args.length === 1 ? ["1", ...args] : args).map(Number);
    const numbers =
      args.length <= 2 && args.every((arg) => /^\d+$/.test(arg)) && from <= to ? range(from, to) : undefined;
    return numbers && lines(numbers.map(String));
  },
  cat({ args, state, shell }) {
    if (state.output === undefined || args.length === 0) return state.input;
    return args.map((file) => shell.changes.text(absolute(state.cwd, file)) ?? UNKNOWN).join("");
  },
  mktemp({ args, shell }) {
    const given = readOptions(args, "-p --suffix --tmpdir[=]");
    const elsewhere = given.operands.some((template) => !template.startsWith("/tmp/") && !given.has("-t --tmpdir"));
    if (elsewhere || given.value("-p --tmpdir")) return void shell.changes.unknown();
    return lines([shell.changes.temporary()]);
  },
  "head tail": filter("", "-n"),
  sort: filter("-r -u -n -V -z -f -h", "-k -t"),
  "uniq tac": filter(""),
  "grep egrep fgrep": grep,
  ls,
});
