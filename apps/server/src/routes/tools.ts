import { inputSchema, type JsonSchema, type Tool } from "@gaia/core";
import * as z from "zod";
import { ApiError } from "../errors.ts";
import { readJson } from "../http/body.ts";
import { jsonRoute, type Route } from "../http/route.ts";
import { ConcurrencyLimit, LIMITS } from "../limits.ts";
import { SESSION_HEADER, type Services } from "../services.ts";

const listedTool = z.object({
  name: z.string(),
  description: z.string(),
  policy: z.enum(["allow", "confirm"]).describe("Whether the model's calls need approval. A direct call never does."),
  parameters: z.array(z.object({ name: z.string(), type: z.string(), required: z.boolean(), description: z.string() })),
});

export function toolRoutes({ tools, conversations, bodyBudget }: Services): Route[] {
  const limit = new ConcurrencyLimit(LIMITS.toolCalls, "tool calls");
  const list = jsonRoute(
    { method: "get", path: "/v1/tools", summary: "List the tools.", reply: z.object({ tools: z.array(listedTool) }) },
    () => ({
      tools: tools.tools.map(describe).sort(byName),
    }),
  );

  const call = jsonRoute(
    {
      method: "post",
      path: "/v1/tools/{name}",
      summary: "Run a tool, with no model. A tool's failure is a 200 whose result has an error.",
      body: z.looseObject({}),
      reply: z.object({ tool: z.string(), result: z.looseObject({ error: z.string().optional() }) }),
      session: true,
    },
    async (c) => {
      const { signal } = c.req.raw;
      const asked = c.req.param("name") ?? "";
      const tool = tools.find(asked);
      if (!tool)
        throw new ApiError(404, "unknown_tool", `There is no tool ${JSON.stringify(asked)}. GET /v1/tools lists them.`);
      const args = await readJson(c.env, bodyBudget);
      const session = c.req.header(SESSION_HEADER);
      const release = limit.acquire();
      try {
        const result = await (session === undefined
          ? tools.call(tool.name, args, { approved: true, signal })
          : conversations.call(session, tool.name, args, signal));
        return { tool: tool.name, result: result.data };
      } finally {
        release();
      }
    },
  );
  return [list, call];
}

function describe(tool: Tool): z.input<typeof listedTool> {
  const { properties = {}, required = [] } = inputSchema(tool) as {
    properties?: Record<string, JsonSchema>;
    required?: string[];
  };
  const parameters = Object.entries(properties).map(([name, { type, description = "" }]) => ({
    name,
    type: String(type),
    required: required.includes(name),
    description: String(description),
  }));
  return { name: tool.name, description: tool.description, policy: tool.policy, parameters };
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}
