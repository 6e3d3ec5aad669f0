import type { CommandArgument, WordPart } from "unbash";

/** A word of a command, as far as its text tells. */
export interface ShellWord {
  /** Without quotes; expansions stay as written. */
  value: string;
  /** As written. */
  text: string;
  /** Undefined for a word that is all plain text. */
  parts?: readonly WordPart[];
  /** `files` is a glob, `braces` a brace expansion, and `state` a variable or a command's output. */
  dependsOn: "nothing" | "files" | "braces" | "state";
  /** Whether it starts with an unquoted `~`. */
  tilde: boolean;
  /** Whether it is sure to stay one word. */
  single: boolean;
  /** For a word that stands for what xargs or find hands on: any of these names, or none. */
  names?: readonly string[];
}

/** Reads a word, or an assignment in the place of one. */
export function shellWord(node: CommandArgument): ShellWord {
  const inner = node.type === "Word" ? node : node.value;
  const parts = (inner.type === "Word" ? [inner] : inner.elements).flatMap((word) => word.parts ?? []);
  return {
    value: node.type === "Word" ? node.value : node.text,
    text: node.text,
    // An assignment's value is not the whole word.
    parts: node.type === "Word" ? node.parts : undefined,
    dependsOn: dependence(parts),
    tilde: node.text.startsWith("~"),
    single: parts.every((part) =>
      part.type === "DoubleQuoted" ? !part.text.includes("@") : dependence([part]) === "nothing",
    ),
  };
}

/** The path that a word names, with `~` expanded, or undefined when only running it would tell. */
export function pathOf(word: ShellWord, home: string): string | undefined {
  if (word.dependsOn !== "nothing") return undefined;
  if (!word.tilde) return word.value;
  return /^~(\/|$)/.test(word.value) ? home + word.value.slice(1) : undefined;
}

/** Whether expansion could turn the word into options that its text does not show. */
export function mayHideOptions({ value, dependsOn }: ShellWord): boolean {
  return dependsOn === "files" ? !/^[\w./~]/.test(value) : dependsOn !== "nothing";
}

function dependence(parts: readonly WordPart[]): ShellWord["dependsOn"] {
  const found = parts.map((part): ShellWord["dependsOn"] => {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return "nothing";
      case "DoubleQuoted":
        return dependence(part.parts);
      case "Glob":
      case "ExtendedGlob":
        return dependence(part.parts ?? []) === "state" ? "state" : "files";
      case "BraceExpansion":
        return dependence(part.parts ?? []) === "state" ? "state" : "braces";
      default:
        return "state";
    }
  });
  return (["state", "braces", "files"] as const).find((kind) => found.includes(kind)) ?? "nothing";
}
