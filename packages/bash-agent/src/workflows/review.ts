import {
  type Answer,
  callAside,
  counted,
  estimateTokens,
  printable,
  type Turn,
  TurnError,
  withinTokens,
} from "@gaia/core";
import { checkSyntax, type Diagnostic, type SyntaxCheck } from "@gaia/tools-bash";
import { firstItems } from "../prompts/small-window.ts";
import { fenced, promptTemplates } from "../prompts/templates.ts";
import { describeFindings, fromDiagnostic, mergeFindings, type ReviewFinding } from "./findings.ts";
import { readScript } from "./read-script.ts";
import { readReview } from "./review-reply.ts";
import { type ScriptPart, splitScript } from "./script-parts.ts";
import { askOnce, inform, isModelFailure, isUnusableReply, say, showProgress, warn } from "./steps.ts";

/** In characters. A small model is less careful with a longer part, and it reports only five findings for each. */
const MAX_PART_LENGTH = 6000;
/** This is enough for five findings, and it stops a model that would comment on every line. */
const MAX_REPLY_TOKENS = 500;
const MAX_KNOWN_PER_PART = 12;
/** The shares of a small context window that the whole prompt, and the tools' findings within it, may take. */
const SHARE_FOR_PROMPT = 0.7;
const SHARE_FOR_FINDINGS = 0.1;
/** The ShellCheck codes for things that keep a script from running under sh. */
const NOT_POSIX = /^SC(3\d{3}|2039|2112|2113|2169)$/;

type Template = "review-script" | "posix-check";

/** A review, and what a caller needs for an exit code. */
export interface Review extends Answer {
  /** Whether a tool found an error or a warning. In a POSIX check, it means an error or a bashism. */
  faulty: boolean;
}

interface ReviewedScript {
  path: string;
  template: Template;
  script: string;
  lines: string[];
  confirmed: ReviewFinding[];
}

/**
 * Lists what ShellCheck, the installed shells and the model find in a script. The model reads it in parts. If it fails
 * on a part, the list is still shown, and the turn then fails.
 */
export async function review(turn: Turn, path: string, template: Template): Promise<Review> {
  const posix = template === "posix-check";
  const script = await readScript(turn, path);
  const lint = await callAside(turn, "script_lint", { path, ...(posix && { shell: "sh" }) }, { approved: true });
  if (!lint.ok) throw new TurnError("tool_failed", String(lint.data.error));
  const {
    diagnostics: all,
    notes,
    total,
    shell,
  } = lint.data as { diagnostics: Diagnostic[]; notes: string[]; total: number; shell: string };
  const diagnostics = all.filter(({ code, severity }) => !posix || severity === "error" || NOT_POSIX.test(code));
  const checks = await checkSyntax(turn.tools.workspace, turn.tools.state.resolve(path), turn.signal);
  const syntaxErrors = checks
    .filter((check) => shell !== "bash" || check.shell === "bash")
    .flatMap((check) => syntaxFinding(check, diagnostics));
  const subject = {
    path,
    template,
    script,
    lines: script.split("\n"),
    confirmed: [...diagnostics.map(fromDiagnostic), ...syntaxErrors],
  };

  const unlisted =
    total > all.length ? [`${counted(total - all.length, "lesser finding")} of ShellCheck's are not listed.`] : [];
  const facts = [...notes, ...unlisted, describeSyntax(checks)].join("\n");
  const heading = `## ${posix ? "POSIX check" : "Review"} of ${printable(path)}\n\n${facts}\n\n`;
  say(turn, heading);

  const suggested: ReviewFinding[] = [];
  const gaps = await collectModelFindings(turn, subject, suggested);
  const list = `${describeFindings(mergeFindings(subject.confirmed, suggested), subject.lines)}\n`;
  say(turn, list);
  // The tools alone can tell whether a script is POSIX, but a review fails without the model.
  if (gaps !== undefined && !(posix && lint.data.checker === "shellcheck")) throw new TurnError("tool_failed", gaps);
  if (gaps !== undefined) warn(turn, gaps);
  const faulty =
    syntaxErrors.length > 0 ||
    diagnostics.some(({ severity }) => posix || severity === "error" || severity === "warning");
  return { text: heading + list, faulty };
}

/** Adds the model's findings to `found`. If some lines were not reviewed, returns a message that names them. */
async function collectModelFindings(
  turn: Turn,
  subject: ReviewedScript,
  found: ReviewFinding[],
): Promise<string | undefined> {
  const unreviewed: string[] = [];
  let from = 1;
  let misplaced = 0;
  try {
    const parts = await partsToReview(turn, subject);
    for (const [index, part] of parts.entries()) {
      from = part.first;
      const range = `lines ${part.first} to ${part.last}`;
      // The script's length bounds this loop, so the step limit applies to each part separately.
      turn.steps = 0;
      showProgress(turn, "Reviewing", subject.path, index, parts.length);
      const limits = turn.sampling.thinking ? {} : { maxTokens: MAX_REPLY_TOKENS };
      const what = parts.length > 1 ? `the review of ${range} (${index + 1} of ${parts.length})` : "the review";
      const reply = await askOnce(turn, requestFor(turn, subject, part), what, limits).catch((error: unknown) => {
        // If the model fails on one part, the other parts are still reviewed.
        if (!isUnusableReply(error)) throw error;
        warn(turn, `The review of ${range} failed. ${error.message}`);
        unreviewed.push(range);
      });
      if (!reply) continue;
      if (reply.truncated) warn(turn, `The review of ${range} was cut off; only its complete findings are listed.`);
      const read = readReview(reply.truncated ? reply.text.replace(/[^\n]*$/, "") : reply.text, part, subject.lines);
      found.push(...read.findings);
      misplaced += read.misplaced;
      if (read.findings.length + read.misplaced === 0 && reply.text.length > 200 && !reply.truncated) {
        warn(turn, `The model's review of ${range} names no line, and was left out.`);
      }
    }
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    const lines = [...unreviewed, from === 1 ? subject.path : `the lines from ${from} on`].join(", ");
    return `The model gave no review of ${lines}; what the tools found is listed. ${error.message}`;
  } finally {
    if (misplaced > 0)
      inform(turn, `Left out ${counted(misplaced, "finding")} from the model about code that is not in the script.`);
  }
  return unreviewed.length > 0 ? `The model gave no review of ${unreviewed.join(", ")}.` : undefined;
}

async function partsToReview(turn: Turn, { path, template, script }: ReviewedScript): Promise<ScriptPart[]> {
  const { contextSize } = await turn.prepare();
  const { small, window } = turn.budget;
  if (!small) return splitScript(script, Math.min(contextSize, MAX_PART_LENGTH));
  const frame = turn.budget.estimate({
    messages: [{ role: "user", content: promptTemplates[template].render(path, fenced("Lines 1 to 1000 of it:")) }],
  });
  return splitScript(script, window * (SHARE_FOR_PROMPT - SHARE_FOR_FINDINGS) - frame, estimateTokens);
}

/** The model is told what the tools found, so that it spends its tokens on what they cannot. */
function requestFor({ budget }: Turn, { path, template, confirmed, lines }: ReviewedScript, part: ScriptPart): string {
  const here = confirmed.filter(({ lines: [line = 0] }) => line >= part.first && line <= part.last);
  const known = mergeFindings(here, [])
    .slice(0, MAX_KNOWN_PER_PART)
    .map((each) => `- ${each.text.split(/(?<=\.)\s/, 1)[0]} (line ${each.lines.slice(0, 8).join(", ")})`);
  const told = known.length > 0 ? `Known already, so leave these out:\n${known.join("\n")}` : "";
  const fitted = budget.small
    ? withinTokens(told, budget.window * SHARE_FOR_FINDINGS, firstItems("\n", "\n- and more"))
    : told;
  const isWhole = part.first === 1 && part.last >= lines.length - 1;
  const code = `${isWhole ? "" : `Lines ${part.first} to ${part.last} of it:\n`}${fenced(part.numbered)}`;
  return promptTemplates[template].render(path, [code, fitted].filter(Boolean).join("\n\n"));
}

/** Turns a shell's syntax error into a finding, unless script_lint already has one that explains it. */
function syntaxFinding({ shell, status, output }: SyntaxCheck, diagnostics: readonly Diagnostic[]): ReviewFinding[] {
  const [, line = "1", text = output.split("\n", 1)[0] ?? ""] = /line (\d+): *(.*)/.exec(output) ?? [];
  const explains = ({ severity, code, line: at }: Diagnostic): boolean =>
    (severity === "error" && !/^SC[23]/.test(code)) || (at === Number(line) && NOT_POSIX.test(code));
  if (status !== "failed" || diagnostics.some(explains)) return [];
  return [{ lines: [Number(line)], severity: "high", text, confirmedBy: `${shell} -n` }];
}

function describeSyntax(checks: readonly SyntaxCheck[]): string {
  const verdicts = { passed: "parses", not_installed: "not installed, so not checked", timed_out: "timed out" };
  const facts = checks.map(
    ({ shell, status, output }) =>
      `- ${shell}: ${status === "failed" ? output.trim().split("\n")[0] : verdicts[status]}`,
  );
  return `Syntax checks:\n${facts.join("\n")}`;
}
