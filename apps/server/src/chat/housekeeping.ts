/** Only this much of a text is looked at: a client states its request before it quotes the chat. */
const OPENING_LENGTH = 400;

/** Requests that a chat client makes for itself, recognised by their first words. */
const OPENINGS = [
  // A title, tags or follow-ups for "this conversation", in the words of any client.
  /^(?:### Task:\s*)?(?:please )?(?:generate|provide|create|write|suggest)\b[^\n.]{0,60}\b(?:title|tags|follow-up questions)\b[^\n.]{0,60}\b(?:this|the|our|following|above) (?:conversation|chat)(?: history)?(?:[,:;\n]|\.(?!\w)|\s+(?:that|using|in \d)\b|$)/i,
  /^You are a title generator\b/i,
  // Open WebUI: an emoji for a message, a choice among its own tools, and a merge of several models' answers.
  /^Your task is to reflect the speaker's likely facial expression\b/,
  /^Available Tools: \[/,
  /^You have been provided with a set of responses from various models\b/,
];

/**
 * Whether a request is a client's housekeeping, such as naming the chat. It quotes what the user said, so an agent
 * would take it for work to do, and run the user's commands a second time.
 */
export function isHousekeeping(instructions: string | undefined, message: string): boolean {
  // Open WebUI wraps the user's own question under the same heading when it adds documents, but with <context>.
  if (/^\s*### Task:/.test(message) && /^<chat_history>$/m.test(message.split(/^<context>$/m, 1)[0] ?? "")) return true;
  const openings = [instructions ?? "", message].map((text) => text.trimStart().slice(0, OPENING_LENGTH));
  return openings.some((opening) => OPENINGS.some((pattern) => pattern.test(opening)));
}
