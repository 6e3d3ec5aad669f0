import { withoutSecrets } from "@gaia/core";
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { safeCommandLine } from "../jobs/safe-command-line.ts";
import { PS_COLUMN } from "./harmless/system-uses.ts";
import { shellWord } from "./shell-word.ts";

/** A part of a command that prints the arguments of processes, and how to take the secrets out of what it prints. */
export interface Listing {
  /** The text of its first call. */
  call: string;
  /** Where it stands in the command, with the filters that follow it. */
  start: number;
  end: number;
  mask(output: string): string;
}

/** How many columns of ps stand before and after the arguments. */
interface Columns {
  before: number;
  after: number;
  /** How a row starts if ps has heeded its options. That of BusyBox ignores them. */
  shape?: RegExp;
}

const FEWEST_COLUMNS = 3;
const TWO_NUMBERS = /^\s*\S+ +\d+ +[\d.,]+ +[\d.,]+ /;
const ARGUMENTS_COLUMN = /^(args|cmd|command)(:\d+)?=?$/;
const OTHER_COLUMN = new RegExp(`^${PS_COLUMN}(:\\d+)?=?$`);
/** The options of ps that choose or order rows, and leave the columns alone. */
const PS_ROWS = /(^| )(--sort[= ][-+%\w,]+|--forest|--no-head(ers?|ing)|--p?pid[= ][\d,]+|--user[= ][\w,.-]+)(?= |$)/g;
/** The branches that `ps f` draws before a program. */
const BRANCHES = /^[\s|]*(\\_ )?/;
/** Filters that pass whole lines on, or count them. They see the real arguments, so that a search finds them. */
const LINE_FILTERS: readonly RegExp[] = [
  /^[ef]?grep(\0-[cEFiqvw]+|\0--color=never)*(\0[^-\0][^\0]*|(\0-e\0[^\0]+)+)(\0-[cEFiqvw]+)*$/,
  /^(head|tail)(\0-\d+|\0-n\0?\+?\d+)?$/,
  /^sort(\0-[bghnr]*(k\0?[\d,.bghnr]+)?)*$/,
];

/** The calls of `ps`, `pgrep -a` and `systemctl status` in a command whose output can be masked before anything else reads it. */
export function processListings(command: string): Listing[] {
  // In backquotes and here-documents other quoting holds. After a `sleep`, a listing that was taken first is stale.
  if (!/\b(ps|pgrep|systemctl)\b/.test(command) || /`|<<|\bsleep\b/.test(command)) return [];
  const listings = new Map<number, Listing>();
  const visit = (node: SyntaxNode): void => {
    const stages = node.type === "Pipeline" ? node.commands : [node];
    for (const [index, stage] of stages.entries()) {
      const mask = stage.type === "Command" && !listings.has(stage.pos) && maskFor(plainWords(stage) ?? []);
      if (!mask) continue;
      const later = mask === maskStatus ? [] : stages.slice(index + 1);
      const count = later.findIndex((each) => !isLineFilter(each));
      const last = later.slice(0, count < 0 ? undefined : count).at(-1) ?? stage;
      listings.set(stage.pos, { call: command.slice(stage.pos, stage.end), start: stage.pos, end: last.end, mask });
    }
    forEachChild(node, visit);
  };
  visit(parse(command));
  return [...listings.values()].sort((a, b) => a.start - b.start);
}

/** The places in a command where a log goes on to a stage that may cut a secret from the name that marks it. */
export function logCuts(command: string): number[] {
  const places: number[] = [];
  const visit = (node: SyntaxNode): void => {
    // Within these, positions are not those of the command's text.
    if (node.type === "HereDocBody" || (node.type === "CommandExpansion" && node.text.startsWith("`"))) return;
    const stages = node.type === "Pipeline" ? node.commands : [];
    const first = stages.findIndex((stage) => stage.type === "Command" && showsLog(stage));
    const cutter = first < 0 ? undefined : stages.slice(first + 1).find((stage) => !isLineFilter(stage));
    if (cutter) places.push(cutter.pos);
    forEachChild(node, visit);
  };
  visit(parse(command));
  return places;
}

function showsLog({ name, args }: Command): boolean {
  const words = name ? [name, ...args].map((word) => shellWord(word).value) : [];
  return /^(\S*\/)?(journalctl|(docker|podman)( container)? logs)( |$)/.test(words.join(" "));
}

/** The words of a call that is the same wherever it runs, and sends its output nowhere else. */
function plainWords({ name, args, prefix, redirects }: Command): string[] | undefined {
  const words = name ? [name, ...args].map(shellWord) : [];
  const onlyErrors = redirects.every(
    (each) =>
      each.type === "Redirect" &&
      each.descriptor?.type === "FileDescriptor" &&
      /^(>\/dev\/null|>&1)$/.test(`${each.operator}${each.target?.text}`) &&
      each.descriptor.value === 2,
  );
  const plain = prefix.length === 0 && onlyErrors && words.every(({ dependsOn }) => dependsOn === "nothing");
  return plain ? words.map(({ value }) => value) : undefined;
}

function isLineFilter(node: SyntaxNode): boolean {
  const words = node.type === "Command" ? plainWords(node) : undefined;
  return words !== undefined && LINE_FILTERS.some((filter) => filter.test(words.join("\0")));
}

function maskFor([program = "", ...args]: readonly string[]): Listing["mask"] | undefined {
  const name = program.replace(/^(\/usr)?\/bin\//, "");
  if (name === "systemctl") return args.find((arg) => !arg.startsWith("-")) === "status" ? maskStatus : undefined;
  const isPs = name === "ps" && args.every((arg) => /^\S+$/.test(arg));
  const columns = isPs ? psColumns(args.join(" ")) : name === "pgrep" ? pgrepColumns(args) : undefined;
  return columns && ((output) => output.replace(/^.+$/gm, (row) => maskRow(row, columns)));
}

function pgrepColumns(args: readonly string[]): Columns | undefined {
  const options = args.filter((arg) => arg.startsWith("-"));
  const known = options.every((option) => /^-[afilx]+$/.test(option));
  return known && /a|f.*l|l.*f/.test(options.join("")) ? { before: 1, after: 0 } : undefined;
}

/** Undefined for a form of ps that is not known here. */
function psColumns(args: string): Columns | undefined {
  const form = args.replace(PS_ROWS, "").trim();
  if (/^(-aux|[axwf]*u[axwf]*)w*$/.test(form)) return { before: 10, after: 0, shape: TWO_NUMBERS };
  if (/^[axwf]+$/.test(form)) return { before: 4, after: 0, shape: /^\s*\d+ +\S+ +[A-Za-z]\S* +\d+:\d/ };
  if (/^(-[Aew]+|-[uU] [a-z_][\w,-]{2,})?$/.test(form)) return { before: FEWEST_COLUMNS, after: 0 };
  const lists: string[] = [];
  const flags = form.replace(
    /(?<=^| )(?:-([Aefw]*)([opuUC]) ?|(?:ax|xa)w* ?-?(o) )(\S+)/g,
    (_, before = "", option, bsd, value) => {
      if ((option ?? bsd) === "o") lists.push(value);
      return /^[\w%][\w%,.:=-]*$/.test(value) ? `-${before}` : "?";
    },
  );
  if (!/^(-[AefwH]*( |$))+$/.test(flags)) return undefined;
  if (flags.includes("f")) return lists.length === 0 ? { before: 7, after: 0, shape: TWO_NUMBERS } : undefined;
  const columns = lists.join(",").split(",");
  const at = columns.findIndex((column) => ARGUMENTS_COLUMN.test(column));
  const known = at >= 0 && columns.every((column, index) => index === at || OTHER_COLUMN.test(column));
  return known ? { before: at, after: columns.length - at - 1 } : undefined;
}

/** A column with a space in it makes more of the row count as arguments, and so never less. */
function maskRow(row: string, { after, shape, ...columns }: Columns): string {
  const before = shape?.test(row) === false ? FEWEST_COLUMNS : columns.before;
  if (/^[\sA-Z%]+$/.test(row) && /\b(COMMAND|CMD)\b/.test(row)) return row;
  const fields = [...row.matchAll(/\S+/g)];
  const [first, next] = [fields[before], fields[Math.max(before + 1, fields.length - after)]];
  if (!first) return row;
  const rest = next ? ` ${row.slice(next.index)}` : "";
  return row.slice(0, first.index) + maskCommand(row.slice(first.index, next?.index)) + rest;
}

/** The status of a service has its processes in a tree, and the commands that it has run. */
function maskStatus(output: string): string {
  return withoutSecrets(maskLoggedCommands(output))
    .replace(
      /^( *Process: \d+ \w+=)(.*?)( \(code=[^()]*\))?$/gm,
      (_, label, line, end = "") => label + maskCommand(line) + end,
    )
    .replace(/^([ │├└─|`-]*[─-] *\d+ )(.*)$/gm, (_, label, line) => label + maskCommand(line.replaceAll('"', "")));
}

function maskCommand(line: string): string {
  const branches = BRANCHES.exec(line)?.[0] ?? "";
  // The name of a kernel thread has no arguments, but colons.
  if (/^\[[\w/:.+-]+\]\s*$/.test(line.slice(branches.length))) return line;
  return branches + safeCommandLine([line.slice(branches.length)]);
}

/** A log without the arguments of the commands that sudo and cron note in it. */
export function maskLoggedCommands(log: string): string {
  return log.replace(/(; COMMAND=|\) CMD \()(.*)$/gm, (_, label: string, line: string) =>
    label.endsWith("(") ? `${label}${maskCommand(line.replace(/\)$/, ""))})` : label + maskCommand(line),
  );
}
