import {
  type ChatModel,
  collectReply,
  describeError,
  isSmallWindow,
  ModelError,
  type ModelInfo,
  type Reply,
  type ToolSpec,
} from "@gaia/core";
import type { Config } from "./config.ts";
import { profileOf } from "./profiles/profile.ts";

/** One part of the set-up. `failed` stops the agent from working; `warning` costs a feature. */
export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  /** What to do about it. */
  fix?: string;
}

/** Below this, the instructions and tools leave a task next to no room. */
const MIN_WINDOW = 2048;
const LIST_TIMEOUT_MS = 10_000;
/** Enough for a model that is made to think first. */
const MAX_TOKENS = 512;
/** A reply that arrives faster than this came in one piece, so its duration says nothing about the speed. */
const MIN_SPAN_MS = 50;
const TOOL: ToolSpec = {
  name: "bash_execute",
  description: "Run a bash command",
  parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
};
const REQUEST = "Run this command with your tool: echo ready";

/** Loads the model if it is on disk, and has it make one call, which is not run. */
export async function* checkModel(model: ChatModel, config: Config): AsyncIterable<Check> {
  let info: ModelInfo;
  try {
    info = await model.prepare();
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return yield* notReady(model, error);
  }
  const { engine, backend = "not told by the server", device } = info;
  yield { name: "Server", status: "ok", detail: engine };
  yield { name: "Model", status: "ok", detail: model.id };
  yield { name: "Backend", status: "ok", detail: backend };
  yield { name: "Device", status: "ok", detail: device ?? "not told by the server" };
  yield checkWindow(info);
  yield* checkCall(model, info, config);
}

function checkWindow({ contextSize, contextAssumed }: ModelInfo): Check {
  const [name, size] = ["Context", `${contextSize} tokens`];
  if (contextAssumed) {
    const fix = "If you know the size, set GAIA_CONTEXT_SIZE to it.";
    return { name, status: "warning", detail: `${size} are assumed, as the server does not tell`, fix };
  }
  if (contextSize < MIN_WINDOW) {
    const fix = `Give it at least ${MIN_WINDOW}, with GAIA_CONTEXT_SIZE or in the server, or choose another model.`;
    return { name, status: "warning", detail: `${size} are too few for most requests`, fix };
  }
  const detail = isSmallWindow(contextSize) ? `${size}, so prompts and results are kept short` : size;
  return { name, status: "ok", detail };
}

async function* checkCall(model: ChatModel, info: ModelInfo, config: Config): AsyncIterable<Check> {
  const name = "Tool call";
  const profile = profileOf(model.id, info);
  const messages = [{ role: "user" as const, content: REQUEST }];
  const maxTokens = Math.min(MAX_TOKENS, Math.floor(info.contextSize / 4));
  const started = performance.now();
  let first: number | undefined;
  let reply: Reply;
  try {
    reply = await collectReply(
      model.stream({ ...profile.sampling, messages, tools: [TOOL], maxTokens }),
      ({ type }) => {
        if (type === "text" || type === "reasoning" || type === "call_delta") first ??= performance.now();
      },
    );
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return yield { name, status: "failed", detail: "the model gave no reply", fix: error.message };
  }
  const speed = speedOf(reply, started, first, performance.now());

  const guided = (config.acting ?? profile.acting) === "guided";
  if (reply.calls.some((call) => call.name === TOOL.name && /"command"\s*:\s*"echo\b/.test(call.arguments))) {
    yield { name, status: "ok", detail: `the model made one${guided ? ", though guided mode needs none" : ""}` };
  } else if (reply.calls.length === 0 && `${reply.text}${reply.reasoning}`.trim() === "") {
    yield { name, status: "failed", detail: "the model's reply was empty", fix: "Choose another model." };
  } else if (guided) {
    yield { name, status: "ok", detail: "the model replied without one, and guided mode needs none" };
  } else {
    const fix = "Set GAIA_ACTING=guided, or choose another from gaia-bash --list-models.";
    yield { name, status: "warning", detail: "the model did not make the call that it was asked for", fix };
  }
  yield { name: "Speed", status: "ok", detail: speed };
}

/** The speed that the server reports, or else its token count divided by the time that was measured here. */
function speedOf({ usage }: Reply, started: number, first: number | undefined, ended: number): string {
  const rate = (perSecond: number): string => `${perSecond.toFixed(1)} tokens a second`;
  if (usage?.tokensPerSecond) return rate(usage.tokensPerSecond);
  if (!usage?.completionTokens)
    return `a short reply took ${((ended - started) / 1000).toFixed(1)} s; the server counts no tokens`;
  const streamed = first !== undefined && usage.completionTokens > 1 && ended - first >= MIN_SPAN_MS;
  if (streamed) return rate(((usage.completionTokens - 1) * 1000) / (ended - first));
  return `${rate((usage.completionTokens * 1000) / (ended - started))}, with the wait for the first`;
}

async function* notReady(model: ChatModel, error: ModelError): AsyncIterable<Check> {
  const problem = await model.list?.(AbortSignal.timeout(LIST_TIMEOUT_MS)).then(() => undefined, describeError);
  const down = problem !== undefined || error.code === "unreachable";
  yield down
    ? { name: "Server", status: "failed", detail: "not usable", fix: problem ?? error.message }
    : { name: "Server", status: "ok", detail: "answers" };
  const fix =
    error.code === "download_declined"
      ? `${error.message} gaia-bash offers the download with your first message.`
      : error.message;
  yield {
    name: "Model",
    status: "failed",
    detail: `${model.id} is not ready`,
    ...(error.code !== "unreachable" && fix !== problem && { fix }),
  };
  yield {
    name: "Context",
    status: "warning",
    detail: "not known until the model loads",
  };
}
