import { type ChatRequest, collectReply, type Message, ModelError, ToolRegistry } from "@gaia/core";
import { ScriptedModel } from "@gaia/core/testing";
import { LemonadeModel } from "@gaia/lemonade-client";
import * as z from "zod";
import { parseJson } from "../wire.ts";
import type { Agent, Assignment, Outcome } from "./agent.ts";
import { openBashAgent, sourceDigest } from "./gaia-bash.ts";

/** The prompt and tools of gaia-bash in a plain loop, which shows what the rest of the harness is worth. */
export function bare(): Agent {
  return { name: "bare", version: sourceDigest(), attempt };
}

async function attempt(assignment: Assignment): Promise<Outcome> {
  // Overhearing the product's first request keeps the two agents' prompts the same, whatever becomes of it.
  const listener = new ScriptedModel(["Done."], assignment.settings);
  const product = await openBashAgent(assignment, listener);
  const tools = new ToolRegistry({ tools: product.tools.tools, workspace: product.tools.workspace });
  try {
    await product.conversation.ask(assignment.prompt);
    return await loop(listener.requests[0] as ChatRequest, tools, assignment);
  } catch (error) {
    if (error instanceof ModelError) return { error: error.message };
    throw error;
  } finally {
    await tools.close();
    await product.close();
  }
}

async function loop(opening: ChatRequest, tools: ToolRegistry, assignment: Assignment): Promise<Outcome> {
  const model = new LemonadeModel({ ...assignment.server, contextSize: assignment.settings.contextSize });
  const messages: Message[] = [...opening.messages];
  for (;;) {
    const { text, reasoning, calls } = await collectReply(model.stream({ ...opening, messages }, assignment.signal));
    if (calls.length === 0) return { answer: text };
    const toolCalls = calls.map((call, index) => ({ ...call, id: `${messages.length}c${index}`.padStart(9, "0") }));
    messages.push({ role: "assistant", content: text, reasoning, toolCalls });
    for (const { id, name, arguments: args } of toolCalls) {
      messages.push({ role: "tool", callId: id, name, content: await runExactly(tools, name, args, assignment) });
    }
  }
}

/** The registry would repair a near miss, so only what is right already gets that far. */
async function runExactly(tools: ToolRegistry, name: string, args: string, assignment: Assignment): Promise<string> {
  const tool = tools.tools.find((each) => each.name === name);
  if (!tool) return `Unknown tool: ${name}`;
  const input = tool.input.safeParse(parseJson(args));
  if (!input.success) return `Invalid arguments:\n${z.prettifyError(input.error)}`;
  // About a sixth of the window, as in the product.
  const textLimit = Math.floor(assignment.settings.contextSize / 2);
  return (await tools.call(name, input.data, { approved: true, signal: assignment.signal, textLimit })).text;
}
