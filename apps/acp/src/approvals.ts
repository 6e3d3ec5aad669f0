import type { PermissionOption, ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { describeRules, fenced } from "@gaia/bash-agent";
import { type ApprovalRequest, type Decision, fullyVisible, oneLine } from "@gaia/core";
import { escapeMarkdown, textContent } from "./display/markdown.ts";
import type { Editor } from "./editor.ts";
import type { Modes } from "./modes.ts";

const MAX_RULE_LENGTH = 60;
const MAX_TITLE_LENGTH = 500;
const RULE_LIFETIMES = [
  ["session", "For this session"],
  ["project", "Always in this project"],
  ["everywhere", "Always, everywhere"],
] as const;

/** The title and content of an approval. Warnings come first in both, because some editors show only the title. */
export function approvalView(
  { intent, savableRules }: ApprovalRequest,
  diffs: ToolCallContent[],
): { title: string; content: ToolCallContent[] } {
  const { summary, command, detail, message, warnings = [], notUndoable, whyNoRule } = intent;
  const prose = (text: string): string => escapeMarkdown(fullyVisible(text));
  const before = [
    ...warnings.map((warning) => `**Warning:** ${prose(warning)}`),
    notUndoable && prose(notUndoable),
    command && fenced(fullyVisible(command), "bash"),
    message && !detail?.includes(message) && fenced(fullyVisible(message)),
    detail && fenced(fullyVisible(detail)),
  ].filter(Boolean);
  const action = oneLine(fullyVisible(command ? `${summary}: ${command}` : summary), MAX_TITLE_LENGTH);
  const titleWarnings = warnings.map((warning) => `Warning: ${oneLine(fullyVisible(warning), MAX_TITLE_LENGTH)}`);
  return {
    title: [...titleWarnings, action].join(" | "),
    content: [
      ...(before.length > 0 ? [textContent(before.join("\n\n"))] : []),
      ...diffs,
      ...(whyNoRule && savableRules.length === 0 ? [textContent(prose(`No rule can be saved. ${whyNoRule}`))] : []),
    ],
  };
}

/** Asks the user to approve a call. If they switch to a mode that decides the call, the question is withdrawn. */
export async function askApproval(
  request: ApprovalRequest,
  call: ToolCallUpdate,
  { editor, modes, signal }: { editor: Editor; modes: Modes; signal: AbortSignal },
): Promise<Decision> {
  const rules = describeRules(request.savableRules, MAX_RULE_LENGTH);
  const lifetimes = rules ? RULE_LIFETIMES : [];
  const options: PermissionOption[] = [
    { optionId: "once", name: "Allow once", kind: "allow_once" },
    ...lifetimes.map(([span, label]) => ({
      optionId: span,
      name: `${label}: ${rules}`,
      kind: "allow_always" as const,
    })),
    { optionId: "reject", name: "Reject", kind: "reject_once" },
  ];
  const withdrawn = new AbortController();
  let decided: Decision | undefined;
  const consultMode = (): void => {
    decided = modes.decide(request);
    if (decided) withdrawn.abort();
    else modes.switched.addEventListener("abort", consultMode, { once: true, signal: withdrawn.signal });
  };
  consultMode();
  try {
    const picked = await editor.ask(call, options, AbortSignal.any([signal, withdrawn.signal]));
    const [span] = lifetimes.find(([each]) => each === picked) ?? [];
    return span ? { allow: true, always: true, span } : { allow: picked === "once" };
  } catch {
    signal.throwIfAborted();
    return (
      decided ?? { allow: false, reason: "The editor could not ask the user. Do not try it again; tell the user." }
    );
  } finally {
    withdrawn.abort();
  }
}
