import { type ParsedScript, parse } from "unbash";

/** `sed`, `head`, `tail` or `awk` on the script's own file, with the arguments in between. */
const READS_ITSELF = /\b(?:sed|head|tail|awk)\s([^\n|]*?)["<\s]\$\{?(?:0|BASH_SOURCE)\b/g;
/** The fields that hold a node's position and spelling, which formatting may change. */
const LAYOUT = /^(pos|end|\w+(Pos|End)|source|closing|errors)$/;
const BATS_TEST = /^([ \t]*)@test\s+(.*?)\s+\{(?=\s|$)/gm;

/** One item of a flattened syntax tree, with the offset of the statement that holds it. */
interface TreeItem {
  value: string;
  at: number;
}

type Node = Record<string, unknown>;

/** The context in which a node is visited. */
interface VisitContext {
  at: number;
  /** Whether it was parsed from a separate text, as within backticks, so that its position is not one in the script. */
  isNested: boolean;
  /** The operator of the here-document whose text it is. */
  hereDoc: string | undefined;
}

/**
 * Says why a formatted script might behave differently from the original, or returns undefined if it does not. The two
 * are compared with a parser other than shfmt's, so that mistakes in shfmt's parser are caught.
 */
export function meaningChange(original: string, formatted: string, isPosix = false): string | undefined {
  const [before, after] = [original, formatted].map((text) => text.replace(BATS_TEST, "$1t() { : $2\n")) as [
    string,
    string,
  ];
  const lineAt = (at: number): number => {
    const start = before.slice(0, at);
    return (
      start.split("\n").length - (before === original ? 0 : (start.match(/^[ \t]*t\(\) \{ : .*\n/gm)?.length ?? 0))
    );
  };
  const [old, fresh] = [parse(before), parse(after)];
  const [error] = old.errors ?? [];
  if (error)
    return `line ${lineAt(error.pos)} does not parse as bash (${error.message}), so no change can be shown to be safe`;
  const data = dataAfterExit(old, before);
  if (data !== undefined) {
    return `what follows the exit in line ${lineAt(data)} may be data that it reads from its own file`;
  }
  if (fresh.errors?.length) return "shfmt's result does not parse";
  const isKey = keyTest(original);
  const [was, is] = [flattenTree(old, isKey, isPosix), flattenTree(fresh, isKey, isPosix)];
  const changed = was.find((item, index) => item.value !== is[index]?.value) ?? (is.length > was.length && was.at(-1));
  if (!changed) return undefined;
  const inBackticks = /^[^\n]*`[^`]*\\/.test(before.slice(changed.at)) ? "; write its backticks as $(...)" : "";
  const advice = changed.value.startsWith("key ") ? "; put the array's key in quotes" : inBackticks;
  return `shfmt would change what line ${lineAt(changed.at)} does${advice}`;
}

/**
 * The offset of an `exit` that may be followed by data, as in a self-extracting script. Such data may happen to parse.
 */
export function dataAfterExit({ commands }: ParsedScript, text: string): number | undefined {
  const exit = commands.slice(0, -1).find(({ command }) => {
    if (command.type !== "Command") return false;
    return command.name?.text === "exit" || (command.name?.text === "exec" && command.args.length > 0);
  });
  return exit && /\$\{?(0|BASH_SOURCE)/.test(text.slice(0, exit.end)) ? exit.pos : undefined;
}

/**
 * Makes a test for whether a subscript is an associative array's key. shfmt treats every subscript as arithmetic, and
 * turns `a[x-y]` into `a[x - y]`, which is a different key.
 */
function keyTest(text: string): (array: string, subscript: string) => boolean {
  const declarations = [...text.matchAll(/\b(?:declare|typeset|local|readonly)\s+(?:-\w+\s+)*-\w*A.*/g)];
  const keyed = new Set(declarations.flatMap(([line]) => line.match(/\w+/g) ?? []));
  // The array may be declared in another file, so words joined by - or / also count as a key. They are seldom
  // arithmetic.
  return (array, subscript) => keyed.has(array) || /^[a-z_]\w+([-/+:][a-z_]\w+)+$/i.test(subscript.replace(/\s/g, ""));
}

/** A script's syntax tree as a list, without its layout. */
function flattenTree(
  script: ParsedScript,
  isKey: (array: string, subscript: string) => boolean,
  isPosix: boolean,
): TreeItem[] {
  const items: TreeItem[] = [];
  const add = (value: string, { at }: VisitContext): void => void items.push({ value, at });
  const addSubscript = (array: unknown, text: string, context: VisitContext): void =>
    add(isKey(String(array), text) ? `key ${text}` : text.replace(/\s/g, "").replace(/`(.*?)`/g, "$$($1)"), context);

  const visitField = (node: Node, key: string, child: unknown, context: VisitContext): void => {
    const { type, text, elements } = Object(child) as Node;
    if (key === "index") addSubscript(node.parameter ?? node.name, String(text), context);
    else if (key === "offset" || key === "length") addSubscript("", String(text), context);
    else if (key === "shebang") add(String(child).trimEnd(), context);
    else if (key === "suffix") {
      // The order of the arguments matters, as does that of the redirections, but not how the two are interleaved.
      const isArgument = (item: Node): number => Number(item.operator === undefined);
      visit(
        (child as Node[]).toSorted((a, b) => isArgument(a) - isArgument(b)),
        context,
      );
    } else if (type === "ArrayValue") {
      for (const element of elements as Node[]) {
        const [, subscript, rest] = /^\[([^\]]*)\](=.*)$/s.exec(String(element.text)) ?? [];
        if (subscript !== undefined) addSubscript(node.name, subscript, context);
        visit(subscript === undefined ? element : parse(`x${rest}`), { ...context, isNested: true });
      }
      add("end", context);
    } else visit(child, context);
  };

  const visit = (value: unknown, outer: VisitContext): void => {
    if (typeof value !== "object" || value === null) return void add(String(value), outer);
    if (Array.isArray(value)) {
      for (const item of value) visit(item, outer);
      return void add("end", outer);
    }
    // Some of a node's fields are worked out on demand, and only its JSON form lists them.
    const node: Node = "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
    const { type, parts } = node;
    const isText = type === "Word" || type === "HereDocBody";
    const context: VisitContext = {
      at: type === "Statement" && !outer.isNested ? Number(node.pos) : outer.at,
      isNested: outer.isNested || node.source !== undefined,
      hereDoc: type === "HereDoc" ? String(node.operator) : type === "Statement" ? undefined : outer.hereDoc,
    };
    if (type === "Literal" || (isText && !parts)) {
      const text = String(node.text);
      if (context.hereDoc !== "<<-") return void add(context.hereDoc ? text : withoutContinuations(text), context);
      // Leading tabs are dropped only at the start of a line. A tab that follows an expansion is part of the text.
      const startsBody = type === "HereDocBody" || items.at(-1)?.value === "HereDocBody";
      return void add(text.replace(startsBody ? /^\t+/gm : /(?<=\n)\t+/g, ""), context);
    }
    add(String(type), context);
    // To dash, `((cd /tmp))` is a command in two subshells, which would break if it were formatted as arithmetic.
    if (isPosix && type === "ArithmeticCommand") add(String(node.body).trim(), context);
    // With `<<-`, a body that starts with an expansion has a part for its tabs only if it is indented.
    const isIndent = (part: Node, index: number): boolean =>
      index === 0 && context.hereDoc === "<<-" && /^\t+$/.test(String(part.text));
    if (isText)
      return void visit(
        (parts as Node[]).filter((part, index) => !isIndent(part, index)),
        context,
      );
    for (const [key, child] of Object.entries(node)) {
      if (!LAYOUT.test(key) && child !== undefined && !isRespelled(node, key)) visitField(node, key, child, context);
    }
  };
  visit(script, { at: 0, isNested: false, hereDoc: undefined });
  return items;
}

/** Whether a field only repeats the node's other fields, or is one that has two spellings. */
function isRespelled({ type, ...node }: Node, key: string): boolean {
  if (key === "text")
    return ["script", "expression", "parts", "parameter", "name"].some((field) => node[field] !== undefined);
  if (key === "value") return type === "ArithmeticWord" && node.parts !== undefined;
  if (key === "terminator") return node.terminator === ";;";
  return key === "body" && type === "ArithmeticCommand" && node.expression !== undefined;
}

/** A word without the backslashes that continue it on the next line. */
function withoutContinuations(text: string): string {
  return text.replace(/\\./gs, (pair) => (pair === "\\\n" ? "" : pair));
}

/**
 * Many scripts print their help by line number, as with `sed -n 2,9p "$0"`. Returns a reason if that help would change.
 */
export function movesOwnLines(before: string, after: string): string | undefined {
  const numbers = [...before.matchAll(READS_ITSELF)].flatMap(
    ([, options = ""]) => options.match(/(?<![\\$\d])\d+/g) ?? [],
  );
  const last = Math.max(0, ...numbers.map(Number));
  const comments = (text: string): string =>
    text
      .split("\n", last)
      .map((line) => /^\s*(#(?!!).*)/.exec(line)?.[1]?.trimEnd() ?? "")
      .join("\n")
      .trimEnd();
  return comments(before) === comments(after)
    ? undefined
    : "the script reads lines of its own file by their numbers, which would change";
}
