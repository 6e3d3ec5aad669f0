import type { Message } from "@gaia/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { ask, connect, tools } from "./ask.ts";

const user = (content: string): Message => ({ role: "user", content });
const calling = (...ids: string[]): Message => ({
  role: "assistant",
  content: "",
  toolCalls: ids.map((id) => ({ id, name: "bash", arguments: '{"command":"ls"}' })),
});
const result = (callId: string): Message => ({ role: "tool", callId, name: "bash", content: "a.txt" });

function llamaServer(template: { strictRoles?: boolean; dropsCalls?: boolean }) {
  return connect({ flavour: "llama-server", models: [{ id: "small", ...template }], replies: () => "ok" });
}

it.for([
  ["at the step limit", [calling("1"), result("1"), calling("2"), result("2")]],
  ["in the middle of a call", [calling("1")]],
  ["with an empty reply", [calling("1"), result("1"), { role: "assistant", content: "" }]],
  ["before any reply", []],
] as [string, Message[]][])("a template whose roles must alternate takes a turn that ended %s", async ([, turn]) => {
  const { server, model } = await llamaServer({ strictRoles: true });
  const reply = await ask(model, { messages: [user("List them"), ...turn, user("carry on")], tools });
  expect(reply.text).toBe("ok");
  expect(server.chats[0].messages.at(-1)).toMatchObject({ role: "user", content: expect.stringMatching(/carry on$/) });
});

it.for([false, true])("such a template takes messages in any order (drops calls: %s)", async (dropsCalls) => {
  const { model } = await llamaServer({ strictRoles: true, dropsCalls });
  const message = fc.constantFrom<Message>(
    { role: "system", content: "Be brief." },
    { role: "assistant", content: "Yes." },
    { role: "assistant", content: "", reasoning: "Hm." },
    ...[user("Go"), calling("1"), calling("1", "2"), result("1"), result("2")],
  );
  await fc.assert(
    fc.asyncProperty(fc.array(message, { maxLength: 8 }), async (messages) => {
      expect((await ask(model, { messages, tools })).text).toBe("ok");
    }),
    { seed: 7, numRuns: 150 },
  );
});

it("a template that drops calls gets them and their results as text, and still gets the tools", async () => {
  const { server, model } = await llamaServer({ dropsCalls: true });
  await ask(model, { messages: [user("List them"), calling("1"), result("1")], tools });
  expect(server.chats[0].tools).toHaveLength(1);
  expect(server.chats[0].messages).toEqual([
    user("List them"),
    { role: "assistant", content: '<tool_call>\n{"name": "bash", "arguments": {"command":"ls"}}\n</tool_call>' },
    user("<tool_response>\na.txt\n</tool_response>"),
  ]);
});
