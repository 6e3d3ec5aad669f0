const MAX_TERMS = 12;
const FILLER = /^(the|and|for|how|what|does|with|use|flag|flags|option|options|to|of|in|a|an|do|i|is)$/i;

/** The parts of a manual that are about a query, best first: a flag's own entry, a section, or paragraphs. */
export function pickPassages(manual: string, query: string): string[] {
  const lines = manual.split("\n");
  const words = query
    .trim()
    .split(/[\s,]+/)
    .filter(Boolean)
    .slice(0, MAX_TERMS);
  const flags = words.filter((word) => /^--?\w/.test(word)).map((flag) => flag.replace(/=.*/, ""));
  const entries = flags.flatMap((flag) => flagEntries(lines, flag));
  if (entries.length > 0) return [...new Set(entries)];

  const phrase = words.join(" ");
  const heading = new RegExp(`^ {0,4}${literally(phrase)}:?$`, "i");
  const sections = blocks(lines, (line) => heading.test(line));
  if (sections.length > 0) return sections;
  const named = words.length === 1 && flags.length === 0 ? wordEntries(lines, phrase) : [];
  const terms = words.length > 1 ? words.filter((word) => !FILLER.test(word)) : words;
  const others = paragraphsWith(lines, phrase, terms).filter((text) => !named.some((entry) => overlap(entry, text)));
  return [...named, ...others];
}

function overlap(first: string, second: string): boolean {
  const [a, b] = [first.replace(/\s+/g, " "), second.replace(/\s+/g, " ")];
  return a.includes(b) || b.includes(a);
}

function flagEntries(lines: readonly string[], flag: string): string[] {
  // The flag opens its line, or follows other spellings of itself: "-f FILE, --file=FILE".
  const name = literally(flag).replace(/^--/, String.raw`--(?:\[no-\])?`);
  const opens = new RegExp(
    String.raw`^\s*(?:[A-Z]+\d )?(?:-[^\s,]+(?: [^\s,]+)?(?:,| or| \|) +|-\S+ (?=-))*${name}(?![\w-])`,
  );
  const found = blocks(lines, (line) => opens.test(line));
  if (found.length > 0 || !/^-[a-z]{2,8}$/i.test(flag)) return found;
  // `-nt` is a word of test's manual, not -n and -t.
  const word = new RegExp(String.raw`\s${flag}\b`);
  if (lines.some((line) => word.test(line))) return [];
  const letters = [...flag.slice(1)].map((letter) => flagEntries(lines, `-${letter}`));
  return letters.every((each) => each.length > 0) ? letters.flat() : [];
}

/** Entries such as `pipefail` or `IFS`, and the option that a bare `recursive` means. */
function wordEntries(lines: readonly string[], word: string): string[] {
  const opens = new RegExp(String.raw`^\s+${literally(word)}(?:$| {2}|\t| [[<-])`);
  const options = [`--${word}`, `-${word}`].flatMap((flag) =>
    word.length > 1 ? exactFlag(lines, flag) : flagEntries(lines, flag),
  );
  return [...new Set([...blocks(lines, (line) => opens.test(line)), ...options])];
}

function exactFlag(lines: readonly string[], flag: string): string[] {
  return flagEntries(lines, flag).filter((entry) => entry.split("\n", 1)[0]?.includes(flag));
}

/** Each line that opens an entry, with the more deeply indented lines after it. */
function blocks(lines: readonly string[], opens: (line: string) => boolean): string[] {
  const found = lines.flatMap((line, start) => {
    if (!opens(line)) return [];
    const depth = indent(line);
    let end = start + 1;
    // Spellings of one option may stand on lines of their own, above a shared description.
    while (
      /^\s*-\S+( \S+)?$/.test(lines[end - 1] ?? "") &&
      /^\s*-/.test(lines[end] ?? "") &&
      indent(lines[end] ?? "") === depth
    )
      end++;
    while (end < lines.length && belongs(lines[end] ?? "", depth)) end++;
    const before = lines[start - 1] ?? "";
    // Wrapped prose can also start a line with a flag. A real one-line entry has a gap after the flag, and no prose
    // just above it.
    const follows = before.trim() !== "" && indent(before) === depth && !/^\s*(-|[A-Z]+\d )|\S( {2}|\t)/.test(before);
    const prose =
      lines
        .slice(start + 1, end)
        .join("")
        .trim() === "" &&
      (follows || !/\S( {2}|\t)/.test(line));
    return prose ? [] : [{ text: outdent(lines.slice(start, end)), depth }];
  });
  return found.toSorted((a, b) => a.depth - b.depth).map(({ text }) => text);
}

/** `--help` sets long-only options a little deeper than short ones; they are entries of their own. */
function belongs(line: string, depth: number): boolean {
  return line.trim() === "" || (indent(line) > depth && !(depth > 0 && depth < 4 && /^\s{1,8}--\w/.test(line)));
}

function paragraphsWith(lines: readonly string[], phrase: string, terms: readonly string[]): string[] {
  const patterns = terms.map(
    (term) => new RegExp(`(?<![\\w-])${literally(term)}|--${literally(term)}`, /^[-%]/.test(term) ? "" : "i"),
  );
  // Some pages leave a line free between an option and its description, which is no use without it.
  const joined = lines.join("\n").replace(/^(( *)-\S.{0,60})\n\n(?=\2 )/gm, "$1\n");
  const paragraphs = joined.split(/\n\s*\n|\n(?= {1,8}-{1,2}\w)/);
  const scored = paragraphs.map((paragraph) => {
    const flat = paragraph.replace(/\s+/g, " ");
    const hits = patterns.filter((pattern) => pattern.test(flat)).length;
    const whole = hits > 0 && flat.toLowerCase().includes(phrase.toLowerCase());
    return { paragraph, score: hits + Number(whole) };
  });
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1);
  return scored
    .filter(({ score }) => score >= Math.max(1, best - 1))
    .toSorted((a, b) => b.score - a.score)
    .map(({ paragraph }) => outdent(paragraph.split("\n")));
}

function indent(line: string): number {
  return (/^\s*/.exec(line)?.[0] ?? "").replaceAll("\t", "        ").length;
}

function outdent(lines: readonly string[]): string {
  const margin = new RegExp(`^ {0,${indent(lines[0] ?? "")}}`);
  return lines
    .map((line) => line.replace(margin, ""))
    .join("\n")
    .trimEnd();
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
