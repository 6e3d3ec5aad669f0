import type { Personality } from "./personality.ts";

export const LLAMA_SERVER: Personality = {
  owner: "llamacpp",
  answer(route, _body, { models: [model] }): unknown {
    if (route === "GET /health" || route === "GET /v1/health") return { status: "ok" };
    if (route !== "GET /props") return undefined;
    const tools = !model?.ignoresTools;
    const calls = tools && !model?.dropsCalls;
    const sampling = Object.entries({ temperature: 0.8, top_p: 0.95, top_k: 40, min_p: 0.05, ...model?.sampling });
    const params = Object.fromEntries(sampling.map(([name, value]) => [name, Math.fround(value)]));
    return {
      default_generation_settings: { n_ctx: model?.loadedAt, params },
      chat_template_caps: { supports_tools: tools, supports_tool_calls: calls, supports_parallel_tool_calls: calls },
    };
  },
};
