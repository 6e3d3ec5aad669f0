import { stepCountIs, ToolLoopAgent } from "ai";
import { MockLanguageModelV3 } from "ai/test";

const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};

/** A model that makes each `[tool, input]` call in a step of its own, and then answers. */
export function modelCalling(...calls) {
  let step = 0;
  return new MockLanguageModelV3({
    doGenerate: async () => {
      const [toolName, input] = calls[step++] ?? [];
      const call = { type: "tool-call", toolCallId: `call-${step}`, toolName, input: JSON.stringify(input) };
      return {
        content: [toolName ? call : { type: "text", text: "Done." }],
        finishReason: { unified: toolName ? "tool-calls" : "stop", raw: undefined },
        usage,
        warnings: [],
      };
    },
  });
}

/** Runs the calls through the SDK's agent loop. Gives each one's output, or `{ error }` with its message. */
export async function runAgent(tools, ...calls) {
  const agent = new ToolLoopAgent({ model: modelCalling(...calls), tools, stopWhen: stepCountIs(20) });
  const { steps } = await agent.generate({ prompt: "Go." });
  return steps
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool-result" || type === "tool-error")
    .map((part) => part.output ?? { error: part.error.message ?? part.error });
}

/** Calls a tool as the SDK would, without a model. */
export function call(tool, input, abortSignal = undefined) {
  return tool.execute(input, { toolCallId: "call", messages: [], abortSignal });
}
