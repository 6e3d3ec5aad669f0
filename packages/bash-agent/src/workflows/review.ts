import { type Answer, callAside, clipToTokens, estimateTokens, type Turn, TurnError, withinTokens } from "@gaia/core";
import { checkSyntax, type Diagnostic } from "@gaia/tools-bash";
import { firstItems } from "../prompts/small-window.ts";
import { fenced, promptTemplates } from "../prompts/templates.ts";
import { readScript } from "./read-script.ts";
import { askOnce, isUnusableReply, say, warn } from "./steps.ts";

const MAX_FINDINGS_PER_PART = 20;
const MAX_LINE_LENGTH = 400;
/** Of a small window. Five passes need a long reply. */
const SHARE_FOR_PROMPT = 0.7;
const SHARE_FOR_FINDINGS = 0.1;
const PASSES = ["correctness", "security", "portability", "performance", "style"];

interface Finding {
  line: number;
  text: string;
}

interface Part {
  first: number;
  last: number;
  numbered: string;
}

/**
 * Shows what ShellCheck and the installed shells say of a script, then has the model go through it with that
 * evidence, in as many parts as its window needs. Gives the whole report.
 */
export async function review(turn: Turn, path: string, template: "review-script" | "posix-check"): Promise<Answer> {
  const script = await readScript(turn, path);
  const args = { path, ...(template === "posix-check" && { shell: "sh" }) };
  const lint = await callAside(turn, "script_lint", args, { approved: true });
  if (!lint.ok) throw new TurnError("tool_failed", String(lint.data.error));
  const diagnostics = lint.data.diagnostics as Diagnostic[];
  const findings = diagnostics.map(({ line, severity, code, message }) => ({
    line,
    text: `Line ${line}: ${severity} ${code}: ${message}`,
  }));
  const syntax = await syntaxFacts(turn, path);

  const title = `${template === "posix-check" ? "POSIX check" : "Review"} of ${path}`;
  let report = `## ${title}\n\n${fenced(lint.text)}\n\n${syntax}\n\n`;
  say(turn, report);
  const { contextSize } = await turn.prepare();
  const { small, window } = turn.budget;
  const within = (text: string, share: number): string =>
    small ? withinTokens(text, window * share, firstItems("\n", "\n- and more")) : text;
  const checks = small ? clipToTokens(syntax, window / 16) : syntax;
  const frame = turn.budget.estimate({
    messages: [{ role: "user", content: promptTemplates[template].render(path, checks) }],
  });
  // In a large window, about a character to a token: a third of it, with the rest for the findings and the reply.
  const parts = small
    ? split(script, window * (SHARE_FOR_PROMPT - SHARE_FOR_FINDINGS) - frame, estimateTokens)
    : split(script, contextSize);
  const unreviewed: string[] = [];
  let truncated = false;
  for (const part of parts) {
    const range = `Lines ${part.first} to ${part.last}`;
    const heading = parts.length > 1 ? `## ${range}\n\n` : "";
    const scope = parts.length > 1 ? `${range} of it, one of ${parts.length} parts` : "The script, with line numbers";
    const evidence = [
      `${scope}:\n${fenced(part.numbered)}`,
      within(lintFacts(findings, part, lint.text), SHARE_FOR_FINDINGS),
      checks,
    ].join("\n\n");
    say(turn, heading);
    const reply = await askOnce(turn, promptTemplates[template].render(path, evidence)).catch((error: unknown) => {
      // One part that defeats the model is no reason to go without the others.
      if (parts.length === 1 || !isUnusableReply(error)) throw error;
      warn(turn, `${range}: ${error.message}`);
      unreviewed.push(range.toLowerCase());
    });
    if (!reply) continue;
    say(turn, "\n\n");
    truncated ||= reply.truncated === true;
    const skipped =
      template === "review-script" ? PASSES.filter((pass) => !reply.text.toLowerCase().includes(pass)) : [];
    if (skipped.length > 0)
      warn(turn, `The model's review of ${range.toLowerCase()} says nothing of ${skipped.join(", ")}.`);
    if (reply.truncated && parts.length > 1) warn(turn, `The review of ${range.toLowerCase()} was cut off.`);
    report += `${heading}${reply.text.trim()}\n\n`;
  }
  if (unreviewed.length > 0)
    throw new TurnError("tool_failed", `The model gave no review of ${unreviewed.join(", ")}.`);
  return { text: report, truncated };
}

async function syntaxFacts({ tools, signal }: Turn, path: string): Promise<string> {
  const checks = await checkSyntax(tools.workspace, tools.state.resolve(path), signal);
  const verdicts = { passed: "parses", not_installed: "not installed, so not checked", timed_out: "timed out" };
  const facts = checks.map(
    ({ shell, status, output }) =>
      `- ${shell}: ${status === "failed" ? output.trim().split("\n")[0] : verdicts[status]}`,
  );
  return `Syntax checks:\n${facts.join("\n")}`;
}

function lintFacts(findings: readonly Finding[], { first, last }: Part, verdict: string): string {
  // With no findings, the tool's own words tell a clean script from a check that could not run.
  if (findings.length === 0) return `script_lint says: ${verdict}`;
  const here = findings.filter(({ line }) => line >= first && line <= last).slice(0, MAX_FINDINGS_PER_PART);
  return `script_lint found here:\n${here.map(({ text }) => `- ${text}`).join("\n") || "nothing"}`;
}

/**
 * Cuts a script into numbered parts of about `room` characters, at a blank line where one is near. With `tokensOf`, the
 * room is in tokens and is never passed.
 */
function split(script: string, room: number, tokensOf?: (text: string) => number): Part[] {
  const lines = script.replace(/\n$/, "").split("\n");
  const shorten = (line: string, length: number): string => `${line.slice(0, length)} [...]`;
  const numbered = lines
    .map((line, index) => `${index + 1}| ${line.length > MAX_LINE_LENGTH ? shorten(line, MAX_LINE_LENGTH) : line}`)
    .map((line) => (tokensOf ? withinTokens(line, room - 1, shorten).toWellFormed() : line));
  const sizes = numbered.map((line) => (tokensOf?.(line) ?? line.length) + 1);
  const fits = (size: number, next: number): boolean => (tokensOf ? size + (sizes[next] ?? 0) <= room : size < room);
  const parts: Part[] = [];
  for (let start = 0; start < lines.length; ) {
    let end = start;
    let blank = 0;
    for (let size = 0; end < lines.length && (fits(size, end) || end === start); end++) {
      size += sizes[end] ?? 0;
      if (lines[end]?.trim() === "" && size > room * 0.7) blank = end + 1;
    }
    if (end < lines.length && blank > 0) end = blank;
    parts.push({ first: start + 1, last: end, numbered: numbered.slice(start, end).join("\n") });
    start = end;
  }
  return parts;
}
