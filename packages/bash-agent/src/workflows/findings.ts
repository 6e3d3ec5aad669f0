import { counted } from "@gaia/core";
import type { Diagnostic } from "@gaia/tools-bash";
import { codeSpan } from "../prompts/templates.ts";

export const SEVERITIES = ["high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

const OF_DIAGNOSTIC = { error: "high", warning: "medium", info: "low", style: "low" } as const;
/** These are always rated high, because they can remove the wrong files or run in the wrong folder. */
const DESTRUCTIVE = /^SC(2114|2115|2164)$/;
/** Topics by which a finding of the model's is recognised as a repeat of a tool's in other words. */
const TOPICS = [
  /quot|word.?split|globb|spaces/i,
  /\bcd\b.*(fail|exit|check)|(fail|check).*\bcd\b/i,
  /backtick|backquote/i,
  /unused|never used/i,
  /(not|never) (assigned|defined|set)|undefined variable|unassigned/i,
  /posix|bashism|portab/i,
  /\bls\b/,
  /backslash|read -r/i,
  /useless cat|needless cat|unnecessary cat/i,
  /expands? to \/|\bempty\b|\bunset\b/i,
  /syntax error|parse/i,
];
const COMMON_WORD =
  /^(this|that|with|should|could|will|which|when|from|script|line|instead|variable|command|using|used|before|does|have)$/;

/** One problem, with every line that has it. */
export interface ReviewFinding {
  lines: number[];
  severity: Severity;
  text: string;
  /** The tool that confirmed it, such as "ShellCheck SC2086". It is undefined if only the model reports it. */
  confirmedBy?: string;
}

export function fromDiagnostic({ line, severity, code, message }: Diagnostic): ReviewFinding {
  const confirmedBy = code.startsWith("SC")
    ? `ShellCheck ${code}`
    : code === "syntax"
      ? "the syntax check"
      : "the file's bytes";
  return {
    lines: [line],
    severity: DESTRUCTIVE.test(code) ? "high" : OF_DIAGNOSTIC[severity],
    text: message,
    confirmedBy,
  };
}

/**
 * Merges findings into one list without repeats. Those that a tool confirmed come first, because the model's may be
 * wrong, and each group is ordered worst first. Where the model repeats a tool, the tool's words and rating are kept.
 */
export function mergeFindings(
  confirmed: readonly ReviewFinding[],
  suggested: readonly ReviewFinding[],
): ReviewFinding[] {
  const rank = ({ severity }: ReviewFinding): number => SEVERITIES.indexOf(severity);
  const byTool = new Map<string, ReviewFinding>();
  for (const finding of confirmed) {
    const key = `${finding.confirmedBy} ${finding.text}`;
    if (byTool.has(key)) byTool.get(key)?.lines.push(...finding.lines);
    else byTool.set(key, { ...finding, lines: [...finding.lines] });
  }
  const merged = [...byTool.values()];
  for (const finding of suggested) {
    const same = merged.find((other) =>
      other.lines.some((line) => finding.lines.includes(line))
        ? hasSameTopic(finding, other) || wordOverlap(finding.text, other.text) >= 0.5
        : !other.confirmedBy && wordOverlap(finding.text, other.text) >= 0.85,
    );
    if (!same) merged.push({ ...finding, lines: [...finding.lines] });
    else if (!same.confirmedBy) {
      same.lines.push(...finding.lines);
      if (rank(finding) < rank(same)) same.severity = finding.severity;
    }
  }
  return merged
    .map((finding) => ({ ...finding, lines: [...new Set(finding.lines)].sort((a, b) => a - b) }))
    .sort(
      (a, b) =>
        Number(!a.confirmedBy) - Number(!b.confirmedBy) || rank(a) - rank(b) || (a.lines[0] ?? 0) - (b.lines[0] ?? 0),
    );
}

/** The list in Markdown, each finding with the code of its first line. */
export function describeFindings(findings: readonly ReviewFinding[], source: readonly string[]): string {
  if (findings.length === 0) return "No findings.";
  const rows = findings.map(({ lines, severity, text, confirmedBy }, index) => {
    const code = source[(lines[0] ?? 0) - 1]?.trim().slice(0, 100).toWellFormed();
    const number = `${index + 1}. `;
    const basis = confirmedBy ? `confirmed by ${confirmedBy}` : "the model's, unconfirmed";
    const row = `${number}${severity}, ${lines.length > 1 ? "lines" : "line"} ${lines.join(", ")}: ${text} [${basis}]`;
    return code ? `${row}\n${" ".repeat(number.length)}${codeSpan(code)}` : row;
  });
  const confirmed = findings.filter(({ confirmedBy }) => confirmedBy).length;
  return `${counted(findings.length, "finding")}, confirmed ones first; a tool confirmed ${confirmed}.\n\n${rows.join("\n")}`;
}

function hasSameTopic(one: ReviewFinding, other: ReviewFinding): boolean {
  const code = /SC\d{4}/.exec(one.text)?.[0];
  if (code && other.confirmedBy?.endsWith(code)) return true;
  // Only the first sentence states the problem. The advice after it may say "and quote it" about any other problem.
  const [problem = ""] = one.text.split(/\.\s/, 1);
  return TOPICS.some((topic) => topic.test(problem) && topic.test(other.text));
}

/** How similar the words of two texts are, from 0 to 1 (the Dice coefficient). */
function wordOverlap(one: string, other: string): number {
  const [some, more] = [significantWords(one), significantWords(other)];
  if (some.size === 0 || more.size === 0) return Number(one === other);
  return (2 * [...some].filter((word) => more.has(word)).length) / (some.size + more.size);
}

function significantWords(text: string): Set<string> {
  return new Set(
    text
      .toLowerCase()
      .match(/\w{4,}/g)
      ?.filter((word) => !COMMON_WORD.test(word)),
  );
}
