import type { PermissionOption, ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { describeRules, fenced } from "@gaia/bash-agent";
import { type ApprovalRequest, type Decision, fullyVisible, oneLine } from "@gaia/core";
import type { Editor } from "./editor.ts";
import { literal, textContent } from "./markdown.ts";
import type { Modes } from "./modes.ts";

const MAX_RULE_LENGTH = 60;
const MAX_TITLE_LENGTH = 500;
const SPANS = [
  ["session", "For this session"],
  ["project", "Always in this project"],
  ["everywhere", "Always, everywhere"],
] as const;

/** What the user is asked to approve. The danger comes first, in the title too, as some editors show no more than that. */
export function approvalView(
  { intent, savableRules }: ApprovalRequest,
  diffs: ToolCallContent[],
): { title: string; content: ToolCallContent[] } {
  const { summary, command, detail, message, warnings = [], notUndoable, whyNoRule } = intent;
  const prose = (text: string): string => literal(fullyVisible(text));
  const before = [
    ...warnings.map((warning) => `**Warning:** ${prose(warning)}`),
    notUndoable && prose(notUndoable),
    command && fenced(fullyVisible(command), "bash"),
    message && !detail?.includes(message) && fenced(fullyVisible(message)),
    detail && fenced(fullyVisible(detail)),
  ].filter(Boolean);
  const action = oneLine(fullyVisible(command ? `${summary}: ${command}` : summary), MAX_TITLE_LENGTH);
  const dangers = warnings.map((warning) => `Warning: ${oneLine(fullyVisible(warning), MAX_TITLE_LENGTH)}`);
  return {
    title: [...dangers, action].join(" | "),
    content: [
      ...(before.length > 0 ? [textContent(before.join("\n\n"))] : []),
      ...diffs,
      ...(whyNoRule && savableRules.length === 0 ? [textContent(prose(`No rule can be saved. ${whyNoRule}`))] : []),
    ],
  };
}

/** Asks the user about a call. A switch of mode meanwhile answers in their place, if the new mode has an answer. */
export async function askApproval(
  request: ApprovalRequest,
  call: ToolCallUpdate,
  { editor, modes, signal }: { editor: Editor; modes: Modes; signal: AbortSignal },
): Promise<Decision> {
  const rules = describeRules(request.savableRules, MAX_RULE_LENGTH);
  const spans = rules ? SPANS : [];
  const options: PermissionOption[] = [
    { optionId: "once", name: "Allow once", kind: "allow_once" },
    ...spans.map(([span, words]) => ({ optionId: span, name: `${words}: ${rules}`, kind: "allow_always" as const })),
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
    const [span] = spans.find(([each]) => each === picked) ?? [];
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
