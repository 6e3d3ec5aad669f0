import { type Command, type ParsedScript, parse, type SyntaxNode, type Word, type WordPart } from "unbash";

export type NodeOf<Type extends SyntaxNode["type"]> = Extract<SyntaxNode, { type: Type }>;

/** The fields that hold a node's children. The parser computes some of them lazily, so they cannot be enumerated. */
const CHILD_FIELDS = `commands command prefixes name prefix suffix redirects target body parts script clause then elif
  else wordlist word items pattern value elements index operation operand operands expression left right replacement
  offset length initialize test update consequent alternate`.split(/\s+/);

/** A parsed script that can be searched by position and walked upwards. */
export class Tree {
  readonly text: string;
  readonly root: ParsedScript;
  /** Parents come before their children, and siblings in the order of the text. */
  readonly nodes: SyntaxNode[] = [];
  /** Whether the parser read the whole script without an error. */
  readonly parses: boolean;
  readonly #parents = new Map<SyntaxNode, SyntaxNode>();
  readonly #calls = new Map<string, Command[]>();
  readonly #byType = new Map<string, SyntaxNode[]>();

  constructor(text: string) {
    this.text = text;
    // A BATS test is read as a function. The padding keeps every position as it is.
    this.root = parse(text.replace(/(?<=^[ \t]*)@test\s.*\s(?=\{(\s|$))/gm, (head) => "t()".padEnd(head.length)));
    this.#add(this.root);
    this.parses = this.all("Script").every((script) => !script.errors?.length);
  }

  all<Type extends SyntaxNode["type"]>(type: Type, within?: SyntaxNode): NodeOf<Type>[] {
    const nodes = (this.#byType.get(type) ?? []) as NodeOf<Type>[];
    return within ? nodes.filter((node) => this.contains(within, node)) : nodes;
  }

  /** The simple commands with one of these names. */
  calls(...names: string[]): Command[] {
    return names.flatMap((name) => this.#calls.get(name) ?? []);
  }

  /** The innermost node of one of these types that covers an offset. */
  at<Type extends SyntaxNode["type"]>(offset: number, ...types: Type[]): NodeOf<Type> | undefined {
    const covering = types.flatMap((type) => this.all(type).filter(({ pos, end }) => pos <= offset && offset < end));
    return covering.sort((a, b) => a.end - a.pos - (b.end - b.pos))[0];
  }

  /** Whether an offset is inside backticks with escapes. The tree has no nodes for such text. */
  isOpaque(offset: number): boolean {
    return this.all("CommandExpansion").some(
      ({ pos, end, script }) => script?.source !== undefined && pos < offset && offset < end,
    );
  }

  parent(node: SyntaxNode): SyntaxNode | undefined {
    return this.#parents.get(node);
  }

  /** The nearest ancestor of one of these types. */
  above<Type extends SyntaxNode["type"]>(node: SyntaxNode, ...types: Type[]): NodeOf<Type> | undefined {
    let parent = this.parent(node);
    while (parent && !(types as string[]).includes(parent.type)) parent = this.parent(parent);
    return parent as NodeOf<Type> | undefined;
  }

  /** Whether `inner` is `outer` or one of its descendants. */
  contains(outer: SyntaxNode, inner: SyntaxNode): boolean {
    let node: SyntaxNode | undefined = inner;
    if (inner.end < outer.pos) return false;
    while (node && node !== outer) node = this.parent(node);
    return node !== undefined;
  }

  source({ pos, end }: { pos: number; end: number }): string {
    return this.text.slice(pos, end);
  }

  /**
   * The separator for adding a statement beside `node`: a new line with its indentation if it starts a line, or else `;
   * `.
   */
  separator(node: SyntaxNode): string {
    const before = this.text.slice(this.text.lastIndexOf("\n", node.pos - 1) + 1, node.pos);
    const startsHereDoc = /<<(?!<)/.test(this.text.slice(node.pos).split("\n", 1)[0] ?? "");
    return node.pos === 0 || (/^[ \t]*$/.test(before) && !startsHereDoc) ? `\n${node.pos === 0 ? "" : before}` : "; ";
  }

  #add(node: SyntaxNode): void {
    this.nodes.push(node);
    if (node.type === "Command") this.#calls.set(nameOf(node), [...this.calls(nameOf(node)), node]);
    if (!this.#byType.has(node.type)) this.#byType.set(node.type, []);
    this.#byType.get(node.type)?.push(node);
    for (const child of childrenOf(node)) {
      this.#parents.set(child, node);
      this.#add(child);
    }
  }
}

/** Leaves out what is inside backticks with escapes, where positions refer to another text. */
function childrenOf(node: SyntaxNode): SyntaxNode[] {
  if (node.type === "Script" && node.source !== undefined) return [];
  const values = CHILD_FIELDS.flatMap((field) => (node as unknown as Record<string, unknown>)[field]);
  const children = values.filter((value): value is SyntaxNode => typeof value === "object" && value !== null);
  return [...new Set(children)].sort((a, b) => a.pos - b.pos);
}

/** A command's name, or nothing for one that only assigns or redirects. */
export function nameOf(command: Command): string {
  return command.name?.value ?? "";
}

/** A command's arguments, without the assignments that `local` and its like take. */
export function wordsOf(command: Command): Word[] {
  return command.args.filter((arg) => arg.type === "Word");
}

/** A word's parts. The parser gives none for a plain word. */
export function partsOf(word: Word): readonly WordPart[] {
  const { pos, end, text, value } = word;
  return word.parts ?? (text === "" ? [] : [{ type: "Literal", pos, end, text, value }]);
}

export function isExpansion(node: SyntaxNode): boolean {
  return /^(Simple|Parameter|Command|Arithmetic)Expansion$/.test(node.type);
}

/** Whether a word is the same text whenever it runs: no expansion and no glob. */
export function isConstant(word: Word): boolean {
  const constant = (part: WordPart): boolean =>
    part.type === "DoubleQuoted" ? part.parts.every(constant) : /^(Literal|SingleQuoted|AnsiCQuoted)$/.test(part.type);
  return !word.text.startsWith("~") && partsOf(word).every(constant);
}

/** The parameter that an expansion reads. */
export function parameterOf(node: SyntaxNode): string | undefined {
  if (node.type === "SimpleExpansion") return node.text.slice(1);
  return node.type === "ParameterExpansion" ? node.parameter : undefined;
}

/** Quotes a word so that it is neither split nor globbed. Returns undefined if quotes are not enough. */
export function asOneWord(word: Word): string | undefined {
  const parts = partsOf(word);
  if (parts.some(({ type }) => /Glob|Brace|Process/.test(type)) || /\$\{?@|\[@\]/.test(word.text)) return undefined;
  if (parts.length === 0) return "''";
  const isPlain = (part: WordPart): boolean => isExpansion(part) || /^[\w/.,:=+@%-]+$/.test(part.text);
  if (parts.some(isExpansion) && parts.every(isPlain)) return `"${word.text}"`;
  return parts.map((part) => (isExpansion(part) ? `"${part.text}"` : part.text)).join("");
}
