import { tempFolder, testWorkspace } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import * as z from "zod";
import { Conversation, defineTool } from "../src/index.ts";
import { ScriptedModel } from "../src/testing/index.ts";

/** A tool that runs real bash, so that these tests need no other package. */
export const shTool = defineTool({
  name: "sh",
  description: "Runs a command",
  input: z.object({ command: z.string() }),
  policy: "allow",
  run: async ({ command }, { workspace, signal, output }) => {
    const onOutput = (stream, chunk) => output(stream, Buffer.from(chunk).toString());
    const { stdout } = await workspace.run(["bash", "-c", command], { signal, onOutput });
    return { ok: true, data: { stdout }, text: stdout, summary: "ran" };
  },
});

export const run = (...commands) => ({ calls: commands.map((command) => ({ name: "sh", arguments: { command } })) });

export async function agent(script, { contextSize, root = tempFolder(), ...options } = {}) {
  const model = options.model ?? new ScriptedModel(script, { contextSize });
  const workspace = await testWorkspace(root);
  const conversation = new Conversation({ model, tools: [shTool], system: "Be brief.", workspace, ...options });
  onTestFinished(() => conversation.close());
  const turn = async (input, sendOptions, onEvent) => {
    const events = [];
    for await (const event of conversation.send(input, sendOptions)) {
      events.push(event);
      onEvent?.(event);
    }
    return { events, end: events.at(-1) };
  };
  return { model, conversation, root, turn };
}

/** Whether every call is followed by its result, and every result follows its call. */
export function pairsAreValid(messages) {
  let open = [];
  for (const message of messages) {
    if (message.role === "tool") {
      if (open.shift() !== message.callId) return false;
    } else if (open.length > 0) return false;
    else open = (message.toolCalls ?? []).map((call) => call.id);
  }
  return open.length === 0;
}
