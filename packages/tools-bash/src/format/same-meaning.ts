import { type ParsedScript, parse } from "unbash";

/** Where a node is and how it was spelled, which formatting may change. */
const LAYOUT = /^(pos|end|\w+(Pos|End)|source|closing|errors)$/;
const BATS_TEST = /^([ \t]*)@test\s+(.*?)\s+\{(?=\s|$)/gm;

/** One fact about a script, and the index in its text of the statement that holds it. */
interface Fact {
  value: string;
  at: number;
}

/**
 * Why a formatted script might not do what the original does, as a clause; undefined if it does the same. The two are
 * compared by a parser other than shfmt's, so that a mistake of that one shows.
 */
export function meaningChange(original: string, formatted: string): string | undefined {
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
  const [was, is] = [factsOf(old, isKey), factsOf(fresh, isKey)];
  const changed = was.find((fact, index) => fact.value !== is[index]?.value) ?? (is.length > was.length && was.at(-1));
  if (!changed) return undefined;
  const advice = changed.value.startsWith("key ") ? "; put the array's key in quotes" : "";
  return `shfmt would change what line ${lineAt(changed.at)} does${advice}`;
}

/** A self-extracting script finds its data by a line number or a marker, and the data may happen to parse. */
function dataAfterExit({ commands }: ParsedScript, text: string): number | undefined {
  const exit = commands.slice(0, -1).find(({ command }) => {
    if (command.type !== "Command") return false;
    return command.name?.text === "exit" || (command.name?.text === "exec" && command.args.length > 0);
  });
  return exit && /\$\{?(0|BASH_SOURCE)/.test(text.slice(0, exit.end)) ? exit.pos : undefined;
}

/** shfmt takes every subscript for arithmetic, and turns `a[x-y]` into `a[x - y]`: another key, if the array has keys. */
function keyTest(text: string): (array: string, subscript: string) => boolean {
  const declarations = [...text.matchAll(/\b(?:declare|typeset|local|readonly)\s+(?:-\w+\s+)*-\w*A.*/g)];
  const keyed = new Set(declarations.flatMap(([line]) => line.match(/\w+/g) ?? []));
  // The array may be declared in another file. Words that are joined by - or / are seldom a sum.
  return (array, subscript) => keyed.has(array) || /^[a-z_]\w+([-/+:][a-z_]\w+)+$/i.test(subscript.replace(/\s/g, ""));
}

/** A script's syntax tree as a list, without its layout. */
function factsOf(script: ParsedScript, isKey: (array: string, subscript: string) => boolean): Fact[] {
  const facts: Fact[] = [];
  let at = 0;
  let depth = 0;
  const add = (value: string): void => void facts.push({ value, at });
  const subscript = (array: string, text: string): void =>
    add(isKey(array, text) ? `key ${text}` : text.replace(/\s/g, "").replace(/`(.*?)`/g, "$$($1)"));

  const visit = (value: unknown, tabsIgnored = false): void => {
    if (typeof value !== "object" || value === null) return void add(String(value));
    if (Array.isArray(value)) {
      for (const item of value) visit(item, tabsIgnored);
      return void add("end");
    }
    // Some of a node's fields are worked out on demand, and only its JSON form lists them.
    const node: Record<string, unknown> =
      "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
    const { type, text, parts } = node;
    if (type === "Statement" && depth === 0) at = Number(node.pos);
    if (type === "Literal" || (!parts && (type === "Word" || type === "HereDocBody"))) {
      return void add(
        tabsIgnored ? String(text).replace(/^\t+/gm, "") : type === "HereDocBody" ? String(text) : joined(String(text)),
      );
    }
    add(String(type));
    if (type === "Word" || type === "HereDocBody") return void visit(parts, tabsIgnored);
    // Positions within backticks count from their own start.
    if (node.source !== undefined) depth += 1;
    for (const [key, child] of Object.entries(node)) {
      if (LAYOUT.test(key) || child === undefined || isRespelled(node, key)) continue;
      if (key === "index") subscript(String(node.parameter ?? node.name), (child as { text: string }).text);
      else if (key === "offset" || key === "length") subscript("", (child as { text: string }).text);
      else if (key === "shebang") add(String(child).trimEnd());
      else if (key === "value" && (child as { type?: string }).type === "ArrayValue") {
        for (const element of (child as { elements: { text: string }[] }).elements) {
          const [, name, rest] = /^\[([^\]]*)\](=.*)$/s.exec(element.text) ?? [];
          if (name === undefined) visit(element);
          else {
            subscript(String(node.name), name);
            visit(parse(`x${rest}`));
          }
        }
      } else visit(child, node.operator === "<<-");
    }
    if (node.source !== undefined) depth -= 1;
  };
  visit(script);
  return facts;
}

/** Whether a field only repeats the node's other fields, or is one that has two spellings. */
function isRespelled({ type, ...node }: Record<string, unknown>, key: string): boolean {
  if (key === "text")
    return ["script", "expression", "parts", "parameter", "name"].some((field) => node[field] !== undefined);
  if (key === "value") return type === "ArithmeticWord" && node.parts !== undefined;
  if (key === "terminator") return node.terminator === ";;";
  return key === "body" && type === "ArithmeticCommand" && node.expression !== undefined;
}

/** A word without the backslashes that continue it on the next line. */
function joined(text: string): string {
  return text.replace(/\\./gs, (pair) => (pair === "\\\n" ? "" : pair));
}
