import type { CarefulFiles, Content } from "./careful-files.ts";

/**
 * What is remembered of each path: `owned` is the user's own version, if there is one, and `seen` the version that the
 * last sweep left.
 */
export type Records = Record<string, { owned?: Content; seen: Content }>;

/** Something that was taken out. */
export interface Removal {
  path: string;
  /** Whole sentences, for the user and the model. */
  note: string;
}

/**
 * Splits a text that the user did not write into what may stay, and the names of the parts that may not. Undefined if
 * nothing may stay.
 */
export type Filter = (text: string, ownedText: string) => { kept: string; dropped: string[] } | undefined;

export interface Check {
  /** The folder into which a removed file is moved. */
  quarantine: string;
  filter?: Filter;
  /** Whether this content does no harm, whoever wrote it. */
  harmless?: (content: Content) => boolean;
  /** The same path in other work trees. If this one has no version of the user's, theirs counts. */
  twins?: (path: string) => string[];
}

export interface Ledger {
  /** Removes what is unsafe at a path, and returns what is there afterwards. */
  check(path: string, how: Check): Content | undefined;
  /** Resolves a path as the kernel would, checking each link on the way. */
  follow(path: string, how: Check): string;
  readonly records: Records;
  readonly removals: Removal[];
}

/** One pass over the files that git runs or obeys. Self-contained: see crash-watch.ts. */
export function openLedger(
  files: CarefulFiles,
  earlier: Records,
  root: string,
  /** Who could have changed a path since the earlier pass. */
  writerOf: (path: string) => "sandbox" | "user" | "out of reach",
): Ledger {
  const { isAbsolute, join, relative } = process.getBuiltinModule("node:path");
  const MAX_LINKS = 40;
  const records: Records = {};
  const removals: Removal[] = [];
  const same = (a: Content, b: Content | undefined): boolean =>
    a.kind === b?.kind && a.text === b.text && (a.mode & 0o111) === (b.mode & 0o111);
  const readable = (text: string): string =>
    Buffer.from(text.slice(0, 400), "latin1")
      .toString()
      .replace(/[\p{Cc}\p{Cf}]/gu, "?");
  const nameOf = (path: string): string => readable(relative(root, path));

  const takeOut = (path: string, found: Content, owned: Content | undefined, { quarantine, filter }: Check): void => {
    const ownedText = owned?.kind === "file" ? owned.text : "";
    const parts = found.kind === "file" ? filter?.(found.text, ownedText) : undefined;
    if (parts?.dropped.length === 0) return;
    const replacement = parts ? { ...found, text: parts.kept } : owned;
    const what = parts ? `${readable([...new Set(parts.dropped)].join(", "))} in ${nameOf(path)}` : nameOf(path);
    const why = "it could make a program run outside the sandbox";
    let note = `The sandbox took out ${what}: ${why}.`;
    let aside: string | undefined;
    try {
      aside = files.setAside(path, quarantine);
      note += ` The file as it was written is kept as ${nameOf(aside)}.`;
      if (replacement) files.create(path, replacement);
      if (!parts && owned && owned.kind !== "opaque") note += " The earlier version is back in its place.";
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code ?? (error as Error).message;
      if (aside) note += ` What should have taken its place could not be written (${cause}).`;
      else note = `The sandbox could not take out ${what} (${cause}). Look at it before you run git there: ${why}.`;
    }
    removals.push({ path, note });
  };

  const check: Ledger["check"] = (path, how) => {
    const writer = writerOf(path);
    let found = files.look(path);
    if (found === undefined || writer === "out of reach") return found;
    const known = records[path] ?? earlier[path];
    let owned = known?.owned;
    if (writer === "user") owned = same(found, known?.seen) ? owned : found;
    else {
      owned ??= how
        .twins?.(path)
        .map((twin) => earlier[twin]?.owned)
        .find(Boolean);
      if (!same(found, owned) && !how.harmless?.(found)) {
        const count = removals.length;
        takeOut(path, found, owned, how);
        if (removals.length > count) found = files.look(path);
      }
    }
    if (found) records[path] = { owned, seen: found };
    return found;
  };

  const follow: Ledger["follow"] = (path, { quarantine, twins }) => {
    const ahead = path.split("/");
    let end = "/";
    for (let links = 0, name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      const next = join(end, name);
      const link = files.look(next)?.kind === "link" ? check(next, { quarantine, twins }) : undefined;
      if (link?.kind !== "link" || ++links > MAX_LINKS) end = next;
      else {
        if (isAbsolute(link.text)) end = "/";
        ahead.unshift(...link.text.split("/"));
      }
    }
    return end;
  };
  return { check, follow, records, removals };
}
