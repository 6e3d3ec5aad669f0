/**
 * The kinds of value, from the least to the most affected by word splitting and globbing. `one` is a single thing, such
 * as a path. `words` is text with single spaces. `padded` is a number or field that may have spaces around it.
 */
const KINDS = ["one", "words", "padded", "unknown", "list", "pattern"] as const;
/** Whether a value can be empty. `maybe` is by accident, as with a missing argument, and `meant` is on purpose. */
const EMPTINESS = ["never", "maybe", "meant"] as const;

export interface Shape {
  kind: (typeof KINDS)[number];
  empty: (typeof EMPTINESS)[number];
}

export const ONE: Shape = { kind: "one", empty: "never" };
export const ONE_OR_NONE: Shape = { kind: "one", empty: "maybe" };
export const UNKNOWN: Shape = { kind: "unknown", empty: "maybe" };
export const LIST: Shape = { kind: "list", empty: "meant" };

/** The shape of a value that may be any of these. */
export function either(shapes: readonly Shape[]): Shape {
  return {
    kind: KINDS.findLast((kind) => shapes.some((shape) => shape.kind === kind)) ?? "one",
    empty: EMPTINESS.findLast((empty) => shapes.some((shape) => shape.empty === empty)) ?? "never",
  };
}

/** The shape of these values written one after the other. */
export function joined(shapes: readonly Shape[]): Shape {
  const empty = EMPTINESS.find((each) => shapes.some((shape) => shape.empty === each)) ?? "meant";
  const { kind } = either(shapes);
  return { kind: kind === "padded" && shapes.length > 1 ? "list" : kind, empty };
}

export function shapeOfText(text: string): Shape {
  if (text === "") return { kind: "one", empty: "meant" };
  if (/[*?]|\[.+\]/.test(text)) return { kind: "pattern", empty: "never" };
  if (!/\s/.test(text)) return ONE;
  return { kind: /^\s|\s$|\s\s|[\t\n]|(^| )--?\w/.test(text) ? "list" : "words", empty: "never" };
}

/** What a variable's name says of a value that comes from outside the script. */
export function kindByName(name: string): Shape["kind"] | undefined {
  const last = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[_\d]+$/, "");
  if (/(pattern|glob|mask|wildcard)s?$/.test(last)) return "pattern";
  if (/(opt|option|flag|list|cmd|command|cmdline|argv|extra|editor|pager)$|(?<!s|u|^o|alia)s$/.test(last))
    return "list";
  const single = /(dir|directory|folder|file|filename|path|home|root|prefix|name|user|host|url|version|pid|port|arch)$/;
  return single.test(last) || /^(f|src|dst|dest|pwd|oldpwd|shell|term|e?uid|tmp)$/.test(last) ? "one" : undefined;
}
