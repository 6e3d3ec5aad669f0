import type { Command, ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import { assignmentsReaching, mayBeSetOutside, setsVariable } from "./assignments.ts";
import { isCheckedBefore } from "./empty-checks.ts";
import { outputShape } from "./outputs.ts";
import type { Script } from "./script.ts";
import { either, joined, kindByName, LIST, ONE, ONE_OR_NONE, type Shape, shapeOfText, UNKNOWN } from "./shape.ts";
import { isExpansion, type NodeOf, nameOf, parameterOf, partsOf, wordsOf } from "./tree.ts";
import { filledBy, type Mention } from "./variables.ts";

const MAX_STEPS = 200;
/** Variables that the shell or the login always sets to one word. */
const ALWAYS_SET = /^([0#?$!]|HOME|PWD|USER|LOGNAME|E?UID|PPID|RANDOM|SECONDS|LINENO|OPTIND|HOSTNAME|BASH_SOURCE)$/;

/** Works out the shape of a value from the places where the script may have assigned it. */
export class Values {
  readonly #script: Script;
  readonly #known = new Map<string, Shape>();
  readonly #open = new Set<string>();
  #steps = 0;
  /** Counts the times that tracing was cut short. A result that depends on that is not cached for other questions. */
  #shortcuts = 0;

  constructor(script: Script) {
    this.#script = script;
  }

  ofWord(word: Word): Shape {
    return joined(partsOf(word).map((part) => this.of(part)));
  }

  of(part: WordPart): Shape {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return shapeOfText(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        return joined(part.parts.map((child) => this.of(child)));
      case "Glob":
      case "ExtendedGlob":
        return shapeOfText("*");
      case "ArithmeticExpansion":
        return ONE;
      case "CommandExpansion":
        return this.#shapeOfOutput(part.script);
      case "SimpleExpansion":
        return this.#parameter(part.text.slice(1), part);
      case "ParameterExpansion":
        return this.#expansion(part);
      default:
        return UNKNOWN;
    }
  }

  /** The shape of each single argument that a script or function gets: what `"$@"` is made of. */
  ofArguments(use: SyntaxNode, position?: number): Shape {
    const definition = this.#script.above(use, "Function");
    const setters = this.#script.calls("set").filter((set) => this.#script.above(set, "Function") === definition);
    const assigned = this.#cached(`set ${definition?.pos}`, () =>
      either(setters.flatMap(wordsOf).map((word) => this.ofEach(word))),
    );
    if (!definition) return assigned;
    return this.#cached(`${definition.pos} ${position}`, () => {
      const given = this.#script.callsOf(definition).flatMap((call) => {
        const words = wordsOf(call);
        const isCertain =
          position !== undefined && !shifts(this.#script, definition) && !words.slice(0, position).some(maySplit);
        // An unquoted value that is empty leaves the function an argument short.
        const mayLack =
          position !== undefined &&
          words.slice(0, position).some((word) => maySplit(word) && this.ofWord(word).empty !== "never");
        if (!isCertain) return [...words.map((word) => this.ofEach(word)), mayLack ? ONE_OR_NONE : ONE];
        const word = words[position - 1];
        return [word ? this.ofEach(word) : shapeOfText("")];
      });
      return either([assigned, ...given]);
    });
  }

  /** The shape of each argument that a word expands to. */
  ofEach(word: Word): Shape {
    if (/^"\$\{?(@|\w+\[@\])\}?"$/.test(word.text)) return word.text.includes("[") ? UNKNOWN : this.ofArguments(word);
    // An unquoted expansion or a glob has already been split, so each argument from it is a single word.
    const isSplit = (part: WordPart): boolean => isExpansion(part) || /Glob|Brace/.test(part.type);
    return joined(partsOf(word).map((part) => (isSplit(part) ? ONE : this.of(part))));
  }

  #expansion(part: NodeOf<"ParameterExpansion">): Shape {
    const { parameter, prefix, index, operation } = part;
    if (prefix === "#") return ONE;
    if (prefix === "!" || (index && parameter !== "BASH_SOURCE"))
      return /^[@*]$/.test(index?.text ?? "") ? LIST : UNKNOWN;
    const value = this.#parameter(parameter, part);
    if (!operation) return value;
    if (operation.type === "Default") {
      const operand = this.ofWord(operation.operand);
      if (operation.operator.endsWith("?")) return { ...value, empty: "never" };
      if (operation.operator.endsWith("+")) return { ...operand, empty: "meant" };
      // A setting from the environment is taken to be like its default, unless its name says otherwise.
      const assignments = this.#script.mentions(parameter).filter(setsVariable);
      const isNeverAssigned = assignments.every(({ node }) => this.#script.contains(node, part));
      const isSetting = value.kind === "unknown" && isNeverAssigned && /^[\d/.~]/.test(operation.operand.value);
      return either([{ kind: isSetting ? "one" : value.kind, empty: "never" }, operand]);
    }
    if (operation.type === "Replace") return either([value, { ...this.ofWord(operation.replacement), empty: "maybe" }]);
    return operation.type === "Transform" || operation.type === "Unknown" ? UNKNOWN : either([value, ONE_OR_NONE]);
  }

  #parameter(name: string, use: SyntaxNode): Shape {
    if (name === "@" || name === "*") return LIST;
    if (ALWAYS_SET.test(name) && !this.#isAssigned(name)) return ONE;
    const isPositional = /^\d+$/.test(name);
    const script = this.#script;
    const scope = script.above(use, "Function");
    const isOptional =
      isPositional &&
      (!scope || script.callsOf(scope).length === 0 || shifts(script, scope)) &&
      !script.hasOption("u", "nounset");
    const shape = isPositional
      ? either([this.ofArguments(use, Number(name)), isOptional ? ONE_OR_NONE : ONE])
      : this.#variable(name, use);
    const uses = script.mentions(name).filter(({ node }) => !isPositional || script.above(node, "Function") === scope);
    const kind = uses.some(({ node }) => this.#isListed(node)) ? either([shape, LIST]).kind : shape.kind;
    const isChecked = shape.empty !== "never" && /^\w+$/.test(name) && isCheckedBefore(script, name, use);
    return { kind, empty: isChecked ? "never" : shape.empty };
  }

  #variable(name: string, use: SyntaxNode): Shape {
    const script = this.#script;
    const hint = kindByName(name);
    if (!this.#isAssigned(name)) return name === "OPTARG" ? ONE_OR_NONE : { kind: hint ?? "unknown", empty: "meant" };
    const { assignments, isCertain } = assignmentsReaching(script, name, use);
    const shape = either([
      ...assignments.map((mention) => this.#cached(`${name} ${mention.pos}`, () => this.#made(mention))),
      mayBeSetOutside(script, name, use) ? { kind: hint ?? "unknown", empty: "never" } : ONE,
    ]);
    const isOutside = ({ role, node }: Mention): boolean =>
      role === "input" || (role === "assigned" && /[$`]/.test(script.source(node)));
    if (hint && hint !== "one" && assignments.some(isOutside)) return either([shape, { kind: hint, empty: "never" }]);
    const isRead = assignments.every(({ role }) => role === "input");
    const kind = shape.kind === "unknown" && hint === "one" && isRead ? "one" : shape.kind;
    if (isCertain) return { kind, empty: shape.empty };
    // `[ "$loud" ] && v=-v` leaves the variable unset on purpose.
    const isOption = assignments.some(({ node }) => node.type === "Assignment" && /^\w+=["']?-/.test(node.text));
    return either([
      { kind, empty: shape.empty },
      { kind, empty: isOption ? "meant" : "maybe" },
    ]);
  }

  #made({ node }: Mention): Shape {
    if (node.type === "Assignment") {
      if (node.value.type === "ArrayValue") return LIST;
      return node.append ? either([this.ofWord(node.value), ONE_OR_NONE]) : this.ofWord(node.value);
    }
    if (node.type === "For" || node.type === "Select") {
      return node.wordlist ? either(node.wordlist.map((word) => this.ofEach(word))) : this.ofArguments(node);
    }
    const command = this.#script.above(node, "Command") as Command;
    // Each variable of `read` gets one field, except the last, which gets the rest of the line.
    const isField = nameOf(command) === "read" && command.prefix.length === 0 && filledBy(command).at(-1) !== node;
    return isField || nameOf(command) === "getopts" ? ONE_OR_NONE : UNKNOWN;
  }

  #shapeOfOutput(inner: ParsedScript | undefined): Shape {
    const commands = (inner?.commands ?? []).flatMap(({ command }) =>
      command.type === "AndOr" ? command.commands : command,
    );
    const printing = commands.filter((each) => each.type !== "Command" || !/^(cd|exit|return)$/.test(nameOf(each)));
    const [only] = printing;
    const last = only?.type === "Pipeline" ? only.commands.at(-1) : only;
    if (printing.length !== 1 || last?.type !== "Command" || !last.name) return UNKNOWN;
    if (this.#script.all("Function").some(({ name }) => name.value === nameOf(last))) return UNKNOWN;
    const words = [last.name, ...wordsOf(last)];
    const shape = outputShape(words.map(wordForMatching));
    // `basename "$x"` prints a part of its argument, which may itself be a list or a pattern.
    const inputs = /^(dirname|basename)$/.test(nameOf(last)) ? wordsOf(last).map((word) => this.ofWord(word)) : [];
    const several = inputs.filter(({ kind }) => kind === "list" || kind === "pattern");
    return { kind: either([shape, ...several]).kind, empty: shape.empty };
  }

  #isAssigned(name: string): boolean {
    return this.#script.mentions(name).some(setsVariable);
  }

  /** Whether an unquoted expansion is used where only a list makes sense, as in `for x in $list`. */
  #isListed(node: SyntaxNode): boolean {
    const word = this.#script.parent(node);
    if (word?.type !== "Word" || parameterOf(node) === undefined || partsOf(word).length > 1) return false;
    const owner = this.#script.parent(word);
    if (owner?.type === "Command") return nameOf(owner) === "set";
    return owner?.type === "For" || owner?.type === "Select" || owner?.type === "ArrayValue";
  }

  /**
   * Caches `work`. A value that depends on itself adds nothing to its shape, and one too deep to trace counts as a
   * list.
   */
  #cached(key: string, work: () => Shape): Shape {
    const known = this.#known.get(key);
    if (known) return known;
    if (this.#open.size === 0) this.#steps = 0;
    if (this.#open.has(key) || ++this.#steps > MAX_STEPS) {
      this.#shortcuts += 1;
      return this.#open.has(key) ? ONE : LIST;
    }
    const shortcuts = this.#shortcuts;
    this.#open.add(key);
    const shape = work();
    this.#open.delete(key);
    if (this.#open.size === 0 || shortcuts === this.#shortcuts) this.#known.set(key, shape);
    return shape;
  }
}

function shifts(script: Script, definition: SyntaxNode): boolean {
  return script.calls("shift", "set").some((command) => script.contains(definition, command));
}

/** Whether a word may become more or fewer arguments than one. */
function maySplit(word: Word): boolean {
  return (
    /\$\{?@|\[@\]/.test(word.text) || partsOf(word).some((part) => isExpansion(part) || /Glob|Brace/.test(part.type))
  );
}

function wordForMatching(word: Word): string {
  const text = (part: WordPart): string =>
    part.type === "DoubleQuoted" ? part.parts.map(text).join("") : "value" in part ? part.value : "_";
  const isSeveral = /\$\{?[@*]|\[[@*]\]/.test(word.text) || partsOf(word).some(({ type }) => type === "Glob");
  return isSeveral ? "_ _ _" : partsOf(word).map(text).join("").replace(/\s/g, "_");
}
