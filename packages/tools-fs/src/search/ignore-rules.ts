import ignore, { type Ignore } from "ignore";

/** The ignore rules that hold in one folder, as git applies them. Paths are relative to the top of the repository. */
export class IgnoreRules {
  readonly #ignoreCase: boolean;
  /** Undefined while there is no rule, which spares the matching. */
  readonly #matcher: Ignore | undefined;

  constructor(ignoreCase = false, matcher?: Ignore) {
    this.#ignoreCase = ignoreCase;
    this.#matcher = matcher;
  }

  /** These rules, overridden by those of an ignore file in `folder`, which is empty or ends with a slash. */
  with(folder: string, fileText: string): IgnoreRules {
    const patterns = fileText.split(/\r?\n/).flatMap((line) => fromTop(folder, line) ?? []);
    if (patterns.length === 0) return this;
    // One matcher for all files, since a deeper file can take back a folder that a higher one ignores.
    const matcher = ignore({ ignoreCase: this.#ignoreCase, allowRelativePaths: true });
    return new IgnoreRules(this.#ignoreCase, matcher.add(this.#matcher ?? []).add(patterns));
  }

  /** A folder's path ends with a slash. */
  ignores(path: string): boolean {
    return this.#matcher?.ignores(path) ?? false;
  }
}

/** Rewrites a line of the ignore file in `folder` to mean the same at the top. */
function fromTop(folder: string, line: string): string | undefined {
  const [, negation = "", pattern = ""] = /^(!?)((?:\\.|[^\\])*?) *$/s.exec(line) ?? [];
  if (line.startsWith("#") || pattern === "" || pattern === "/") return undefined;
  const anchored = pattern.slice(0, -1).includes("/");
  const base = folder.replace(/[\\*?[]/g, "\\$&");
  return `${negation}/${base}${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}
