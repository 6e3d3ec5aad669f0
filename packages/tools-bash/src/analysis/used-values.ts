import { type Command, forEachChild, type SyntaxNode } from "unbash";

/** Variables that hold no secret. */
const PUBLIC =
  /^([\d?#$!@*-]+|HOME|PWD|OLDPWD|PATH|USER|LOGNAME|E?UID|HOSTNAME|SHELL|LANG|TERM|TMPDIR|OSTYPE|BASH_VERSION|RANDOM|SECONDS|PIPESTATUS)$/;
/** Those that mean the same each time that a command runs in one folder. */
const STEADY = /^([?#]|HOME|PWD|USER|LOGNAME|E?UID|HOSTNAME)$/;

/** The values in a command that its text does not show. */
export class UsedValues {
  /** The variables that it uses without having set them, and that may hold secrets. */
  readonly foreign: Set<string> = new Set();
  /** Whether the same text could do something else another time: it uses a variable, an output or its input. */
  varies: boolean = false;

  /** `own` are the variables that are sure to have been set before this node. It gains those that the node sets. */
  read(node: SyntaxNode, own: Set<string> = new Set()): void {
    const inTurn = (shared: Set<string>): void => forEachChild(node, (child) => this.read(child, shared));
    const apart = (): void => forEachChild(node, (child) => this.read(child, new Set(own)));
    if (node.type === "SimpleExpansion") this.#use(node.text.slice(1), own);
    if (node.type === "ParameterExpansion") this.#use(node.parameter, own);
    if (node.type === "CommandExpansion") this.varies = true;

    if (node.type === "Script" || node.type === "CompoundList" || (node.type === "Statement" && !node.background)) {
      inTurn(own);
    } else if (node.type === "While") {
      inTurn(new Set(own));
    } else if (node.type === "For") {
      for (const word of node.wordlist ?? []) this.read(word, new Set(own));
      this.varies ||= !node.wordlist;
      this.read(node.body, new Set([...own, node.name.value]));
    } else if (node.type === "AndOr") {
      for (const [index, step] of node.commands.entries()) this.read(step, index === 0 ? own : new Set(own));
    } else {
      apart();
    }
    if (node.type === "Command") this.#afterCall(node, own);
  }

  #afterCall({ name, args, prefix, redirects }: Command, own: Set<string>): void {
    const call = [name?.value, ...args.map(({ text }) => text)].join(" ");
    this.varies ||= /^(read|popd)\b|^cd ~?-$/.test(call);
    // When a redirection fails, nothing is set.
    if (redirects.length > 0) return;
    for (const read of /^read(?: -r)? (\w[\w ]*)$/.exec(call)?.[1]?.split(" ") ?? []) own.add(read);
    for (const part of name ? [] : prefix) {
      if (part.type === "Assignment" && part.text.startsWith(`${part.name}=`)) own.add(part.name);
    }
  }

  #use(name: string, own: ReadonlySet<string>): void {
    if (own.has(name)) return;
    this.varies ||= !STEADY.test(name);
    if (!PUBLIC.test(name)) this.foreign.add(name);
  }
}
