import ignore, { type Ignore } from "ignore";

/** The ignore rules that hold in one folder, as git applies them. Paths are relative to the top of the repository. */
export class IgnoreRules {
  readonly #ignoreCase: boolean;
  readonly #matcher: Ignore;
  /**
   * One cheap test for each ignore file, which matches all that the file ignores and a little more. Most paths match
   * none, and so skip the full matcher.
   */
  #prefilters: readonly RegExp[] = [];

  constructor(ignoreCase = false) {
    this.#ignoreCase = ignoreCase;
    this.#matcher = ignore({ ignoreCase, allowRelativePaths: true });
  }

  /** These rules, overridden by those of an ignore file in `folder`, which is empty or ends with a slash. */
  with(folder: string, fileText: string): IgnoreRules {
    const lines = bytewise(fileText).split(/\r?\n/);
    const patterns = lines.flatMap((line) => fromTop(bytewise(folder), line) ?? []);
    if (patterns.length === 0) return this;
    const rules = new IgnoreRules(this.#ignoreCase);
    // One matcher for all files, since a deeper file can take back a folder that a higher one ignores.
    rules.#matcher.add(this.#matcher).add(patterns);
    const sources = patterns.filter((pattern) => !pattern.startsWith("!")).map(prefilterFor);
    const prefilter = sources.length === 0 ? [] : new RegExp(sources.join("|"), this.#ignoreCase ? "si" : "s");
    rules.#prefilters = this.#prefilters.concat(prefilter);
    return rules;
  }

  /** Whether an entry of a folder that is not ignored is ignored itself. A folder's path ends with a slash. */
  ignores(path: string): boolean {
    if (this.#prefilters.length === 0) return false;
    const bytes = bytewise(path);
    return this.#prefilters.some((prefilter) => prefilter.test(bytes)) && this.#matcher.ignores(bytes);
  }
}

/**
 * A regular expression that matches every path that the ignore pattern does, and perhaps others. It cannot backtrack.
 */
function prefilterFor(pattern: string): string {
  const shape = pattern
    .replace(/\/? *$/, "")
    .replace(/\[[!^]?[\w.,~-]+\]/g, "?")
    .replaceAll("\\#", "#");
  // From an escape or an unusual bracket on, anything may follow.
  const names = shape.replace(/[\\[].*/s, "*").split("/");
  const pieces = names.findLast((name) => /[^*]/.test(name))?.split("*") ?? [""];
  const piece = pieces.reduce((longest, each) => (each.length > longest.length ? each : longest));
  const source = piece.replace(/[$()+.\]^{|}]/g, "\\$&").replaceAll("?", ".");
  return piece !== "" && pieces.at(-1) === piece ? `${source}(?![^/])` : source;
}

/** Rewrites a line of the ignore file in `folder` to mean the same at the top. */
function fromTop(folder: string, line: string): string | undefined {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  if (line.startsWith("#") || /^\/? *$/.test(pattern)) return undefined;
  if (folder === "") return line;
  const anchored = /\/ *[^ ]/.test(pattern);
  const base = folder.replace(/[\\*?[]/g, "\\$&");
  return `${negation}/${base}${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}

/** To git, `?` and `[...]` match one byte, not one character. */
function bytewise(text: string): string {
  return /[^\0-\x7f]/.test(text) ? Buffer.from(text).toString("latin1") : text;
}
