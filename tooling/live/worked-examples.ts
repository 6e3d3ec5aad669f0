/** A past turn: a question and its answer, with one tool call between them if `call` is given. */
export interface Example {
  question: string;
  call?: { name: string; args: Record<string, string>; result: string };
  answer: string;
}

export const SESSION_ID = "examples";

/** The files of a home folder that holds the examples as a session to resume, in the C++ agent's format. */
export function homeWithSession(examples: Example[]): Record<string, string> {
  const messages = examples.flatMap(({ question, call, answer }, index) => [
    { role: "user", content: question },
    ...(call ? callAndResult(`call_${index}`, call) : []),
    { role: "assistant", content: answer },
  ]);
  const session = { version: 1, id: SESSION_ID, timestamp: "2026-01-01T00:00:00Z", messages };
  return { [`.gaia/sessions/${SESSION_ID}.json`]: JSON.stringify(session) };
}

function callAndResult(id: string, { name, args, result }: NonNullable<Example["call"]>): object[] {
  const call = { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
  return [
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", name, tool_call_id: id, content: result },
  ];
}
