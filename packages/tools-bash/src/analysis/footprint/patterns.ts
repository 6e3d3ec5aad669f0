import type { Changes } from "./changes.ts";
import { ANY_NAME, isKnown, UNKNOWN } from "./markers.ts";
import { absolute, type SimulatedState } from "./shell-state.ts";

/** With more stars, the regular expression could backtrack for a very long time. */
const MAX_STARS = 4;
const MAX_ENTRIES = 20_000;
const TOKEN = /\\.|\*+|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|./gsu;
const CLASSES: Readonly<Record<string, string>> = {
  alpha: "\\p{L}",
  upper: "\\p{Lu}",
  lower: "\\p{Ll}",
  digit: "0-9",
  alnum: "\\p{L}0-9",
  xdigit: "0-9a-fA-F",
  space: "\\s",
  blank: " \\t",
};

/** Text as a shell pattern that matches only itself. */
export function quotePattern(text: string): string {
  return text.replace(/[\\*?[\]!^-]/g, "\\$&");
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[.*\]/s.test(pattern.replace(/\\./gs, "x"));
}

/** A shell pattern as a regular expression for a whole text. Undefined for one that we cannot match. */
export function patternRegExp(pattern: string, ignoreCase: boolean = false): RegExp | undefined {
  const tokens = pattern.match(TOKEN) ?? [];
  if (!isKnown(pattern) || tokens.filter((token) => token.startsWith("*")).length > MAX_STARS) return undefined;
  const literal = (token: string): string => `\\u{${[...token].at(-1)?.codePointAt(0)?.toString(16)}}`;
  const source = tokens.map((token) => {
    if (token.startsWith("*")) return ".*";
    if (token === "?") return ".";
    const [, negated, set] = /^\[([!^]?)(.+)\]$/s.exec(token) ?? [];
    if (set === undefined) return token === "[]" ? "\\[\\]" : literal(token);
    const members = set.replace(/\[:(\w+):\]|\\.|[^-]/gsu, (member, name?: string) =>
      name ? (CLASSES[name] ?? "\\p{unsupported}") : literal(member),
    );
    return `[${negated && "^"}${members}]`;
  });
  try {
    return new RegExp(`^${source.join("")}$`, ignoreCase ? "sui" : "su");
  } catch {
    return undefined;
  }
}

/** The paths that a glob may match by the time that it is expanded, as the program would get them. */
export function glob(pattern: string, state: SimulatedState, changes: Changes): string[] {
  const { cwd, options } = state;
  const hiddenToo = options.includes("dotglob") || state.variables.GLOBIGNORE !== undefined;
  const segments = pattern.split("/");
  let paths = [""];
  for (const [index, segment] of segments.entries()) {
    const end = index === segments.length - 1 ? "" : "/";
    const matcher = patternRegExp(segment, options.includes("nocaseglob"));
    const shown = (name: string): boolean => !name.startsWith(".") || /^\\?\./.test(segment) || hiddenToo;
    if (!hasWildcard(segment)) paths = paths.map((path) => path + segment.replace(/\\(.)/gs, "$1") + end);
    else if (!matcher || !isKnown(absolute(cwd, paths[0] ?? "/").replaceAll(ANY_NAME, ""))) return [UNKNOWN];
    else if (segment === "**" && options.includes("globstar")) {
      paths = paths.flatMap((path) => [
        path,
        ...walk(absolute(cwd, path), changes, { enters: shown })
          .filter(({ kind }) => !end || kind !== "file")
          .map(({ name }) => path + name + end),
      ]);
    } else {
      paths = paths.flatMap((path) =>
        changes
          .list(absolute(cwd, path))
          .filter(
            ({ name, kind }) => name === ANY_NAME || (shown(name) && matcher.test(name) && !(end && kind === "file")),
          )
          .map(({ name }) => path + name + end),
      );
    }
    if (paths.length > MAX_ENTRIES) return [UNKNOWN];
  }
  if (hasWildcard(segments.at(-1) ?? "")) return paths.filter(Boolean);
  return paths.filter((path) => changes.kind(absolute(cwd, path)) || changes.touched(absolute(cwd, path)));
}

/** Every entry that may be below a folder, with paths relative to it. Links are not followed. */
export function walk(
  folder: string,
  changes: Changes,
  { maxDepth = 64, enters = () => true }: { maxDepth?: number; enters?: (name: string) => boolean } = {},
): ReturnType<Changes["list"]> {
  const found: ReturnType<Changes["list"]> = [];
  let level = [""];
  for (let depth = 0; depth < maxDepth && level.length > 0; depth++) {
    const start = found.length;
    for (const prefix of level) {
      for (const { name, kind } of changes.list(`${folder}/${prefix}`)) {
        if (enters(name)) found.push({ name: prefix + name, kind });
      }
      if (found.length > MAX_ENTRIES) return [...found.slice(0, MAX_ENTRIES), { name: ANY_NAME, kind: undefined }];
    }
    level = found
      .slice(start)
      .flatMap(({ name, kind }) => (isKnown(name) && (kind ?? "directory") === "directory" ? `${name}/` : []));
  }
  return found;
}
