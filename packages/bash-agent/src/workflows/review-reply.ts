import type { ReviewFinding, Severity } from "./findings.ts";
import type { ScriptPart } from "./script-parts.ts";

const MAX_TEXT_LENGTH = 400;
const RATING = "critical|severe|high|error|major|medium|moderate|warning|low|minor|info|style";
const LIST_MARK =
  /^\s*(?:[-*•#>]+\s*|\|\s*)*(?:\d+[.)]\s+(?=(?:\*\*|\[|\()?(?:lines?\b|L\d|\d+\s*[|:]|`|(?:high|medium|low)\b)))?/i;
const NUMBERS = String.raw`(\d+(?:\s*(?:,|-|–|to|and|&)\s*\d+)*)`;
const LEADING_LINES = new RegExp(
  String.raw`^(?:[[(]?(?:${RATING})[\])]?[\s|:,-]+)?(?:lines?\s*|L)?${NUMBERS}(?:\s*[|:,(\[\`–-]|\s+(?=(?:${RATING})\b))`,
  "i",
);
const NAMED_LINES = new RegExp(String.raw`\blines?:?\s*${NUMBERS}`, "i");
const LEADING_RATING = new RegExp(String.raw`^[[(]?(?:severity:?\s*)?(${RATING})(?:[\])]|\s*(?=[|:,\`–]|-\s|$))`, "i");
const NOTHING = /^(?:none|n\/a|ok|fine|no (?:other |further |new )?(?:findings?|problems?|issues?|bugs?|bashisms?))\b/i;

/** The findings in a reply, and the number of others that match no line of the part. */
export interface ParsedReview {
  findings: ReviewFinding[];
  misplaced: number;
}

/**
 * Parses a review in the requested format or in a small model's variant of it: bullets, bold, tables or "Line 4:". Each
 * line number is checked against the code that the finding quotes.
 */
export function readReview(reply: string, part: ScriptPart, source: readonly string[]): ParsedReview {
  const findings: ReviewFinding[] = [];
  let misplaced = 0;
  for (const entry of entriesOf(reply)) {
    const claim = parseEntry(entry, source);
    if (!claim) continue;
    const lines = claim.lines.flatMap((line) => locateFinding(line, claim.quotes, part, source) ?? []);
    if (lines.length === 0) misplaced++;
    else findings.push({ lines, severity: claim.severity, text: claim.text });
  }
  return { findings, misplaced };
}

/** Splits a reply into one text for each finding. Indented or labelled lines belong to the finding above them. */
function entriesOf(reply: string): string[] {
  const entries: string[] = [];
  let open = false;
  for (const raw of reply.split("\n")) {
    const line = raw
      .replace(LIST_MARK, "")
      .replace(/\*\*(?=\S)([^*]+)\*\*/g, "$1")
      .trim();
    if (line === "" || line.startsWith("```")) continue;
    const continues = open && (/^\s+/.test(raw) || /^(problem|issue|fix|solution|severity|code)\s*:/i.test(line));
    if (LEADING_LINES.test(line) || (NAMED_LINES.test(line) && !continues)) {
      entries.push(line);
      open = true;
    } else if (continues) entries.push(`${entries.pop()} | ${line.replace(/^(problem|issue|code)\s*:\s*/i, "")}`);
    else open = false;
  }
  return entries;
}

interface Claim {
  lines: number[];
  severity: Severity;
  text: string;
  /**
   * The code that the finding quotes. `exact` is from the field meant for it, and `others` are from its description.
   */
  quotes: { exact: string | undefined; others: string[] };
}

function parseEntry(entry: string, source: readonly string[]): Claim | undefined {
  const leading = LEADING_LINES.exec(entry);
  const numbers = (leading ?? NAMED_LINES.exec(entry))?.[1] ?? "";
  // A range of lines is reduced to its first line.
  const lines =
    numbers
      .replace(/\s*(?:-|–|to)\s*\d+/g, "")
      .match(/\d+/g)
      ?.map(Number) ?? [];
  let rating =
    LEADING_RATING.exec(entry)?.[1] ??
    new RegExp(`\\|\\s*(?:severity:\\s*)?(${RATING})\\s*(?:\\||$)`, "i").exec(entry)?.[1];
  let rest = leading ? entry.slice(entry.indexOf(numbers) + numbers.length) : entry;
  let exact: string | undefined;
  for (let before = ""; before !== rest; ) {
    before = rest;
    rest = rest.replace(/^(?:[\s|:,–]|-\s)+/, "");
    const rated = LEADING_RATING.exec(rest) ?? /^(high|medium|low)\s/i.exec(rest);
    const [quoted, code] = /^`([^`]+)`(?=\s*(?:[|:–]|-\s|$))/.exec(rest) ?? [];
    const copied = source[(lines[0] ?? 0) - 1]?.trim();
    if (rated) [rating, rest] = [rated[1], rest.slice(rated[0].length)];
    else if (quoted && exact === undefined) [exact, rest] = [code, rest.slice(quoted.length)];
    else if (copied && rest.startsWith(copied) && /^\s*(?:[|:]|-\s|$)/.test(rest.slice(copied.length)))
      [exact, rest] = [copied, rest.slice(copied.length)];
  }
  const text = rest
    .replace(new RegExp(`\\|\\s*(?:severity:\\s*)?(?:${RATING})\\s*(?=\\||$)`, "i"), "")
    .replace(/\s*\|\s*$/, "")
    .replace(/(`[^`]*`)|\.?\s+\|\s+/g, (_, code?: string) => code ?? ". ")
    .slice(0, MAX_TEXT_LENGTH)
    .toWellFormed();
  if (!/\p{L}/u.test(text) || NOTHING.test(text)) return undefined;
  const others = [...text.matchAll(/`([^`]{3,})`/g)].map(([, code = ""]) => code);
  return { lines, severity: severityOf(rating), text, quotes: { exact, others } };
}

function severityOf(rating = "medium"): Severity {
  if (/critical|severe|high|error|major/i.test(rating)) return "high";
  return /low|minor|info|style/i.test(rating) ? "low" : "medium";
}

/**
 * The line that a finding is really about: the nearest one with the quoted code, or else the claimed one if it is code.
 */
function locateFinding(
  claimed: number,
  { exact, others }: Claim["quotes"],
  { first, last }: ScriptPart,
  source: readonly string[],
): number | undefined {
  const squeeze = (code: string): string => code.replace(/[\s"'{}]|\.\.\.$/g, "");
  const isCode = (line: number): boolean => /^\s*[^\s#]|^#!/.test(source[line - 1] ?? "");
  const nearestFirst = Array.from({ length: last - first + 1 }, (_, index) => first + index)
    .filter(isCode)
    .sort((a, b) => Math.abs(a - claimed) - Math.abs(b - claimed));
  const holds = (line: number, code: string): boolean =>
    squeeze(code) !== "" && squeeze(source[line - 1] ?? "").includes(squeeze(code));
  if (exact !== undefined) {
    // A quote of several lines matches the line that it starts with.
    const starts = (line: number): boolean =>
      squeeze(source[line - 1] ?? "").length > 5 && squeeze(exact).startsWith(squeeze(source[line - 1] ?? ""));
    return nearestFirst.find((line) => holds(line, exact) || starts(line));
  }
  const own = nearestFirst[0] === claimed ? claimed : undefined;
  if (own !== undefined && others.some((code) => holds(own, code))) return own;
  // Only the first quote is used. Later ones usually show the fix, which another line may happen to contain.
  return nearestFirst.find((line) => others[0] !== undefined && holds(line, others[0])) ?? own;
}
