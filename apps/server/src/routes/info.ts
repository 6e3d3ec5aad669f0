import { type ChatModel, describeError } from "@gaia/core";
import * as z from "zod";
import { ApiError } from "../errors.ts";
import { jsonRoute, type Route } from "../http/route.ts";
import type { Services } from "../services.ts";

const PROBE_TIMEOUT_MS = 2000;

const health = z.object({
  status: z.literal("ok").describe("This server is up, and its tools work without a model."),
  model: z.string().optional().describe("Left out, like model_error, for a caller who may not use the server."),
  target: z.string().optional().describe("The machine that the tools work on, if not this one. Left out like model."),
  tools: z.int(),
  port: z.int(),
  model_reachable: z.boolean().describe("Whether the model's server answers. Nothing is loaded to find out."),
  model_error: z.string().optional(),
});

const modelEntry = z.object({ id: z.string(), object: z.literal("model"), created: z.int(), owned_by: z.string() });
const modelList = z.object({ object: z.literal("list"), data: z.array(modelEntry) });

export function infoRoutes({ models, tools, port }: Services): Route[] {
  const model = models.configured;
  const created = Math.floor(Date.now() / 1000);
  const entry = (id: string): z.infer<typeof modelEntry> => ({ id, object: "model", created, owned_by: "gaia-bash" });
  let probing: Promise<string | undefined> | undefined;
  return [
    jsonRoute(
      { method: "get", path: "/health", summary: "Check the server and its model.", reply: health },
      async (c) => {
        // This route needs no key, so concurrent requests share one probe and cannot flood the model's server.
        probing ??= probe(model).finally(() => {
          probing = undefined;
        });
        const problem = await probing;
        return {
          status: "ok" as const,
          tools: tools.tools.length,
          port: port(),
          model_reachable: problem === undefined,
          // These can name the owner's files and servers.
          ...(c.get("authorized") && { model: model.id, target: tools.workspace.target, model_error: problem }),
        };
      },
    ),
    jsonRoute(
      { method: "get", path: "/v1/models", summary: "List the models that a chat can name.", reply: modelList },
      async () => ({ object: "list" as const, data: (await models.names()).map(entry) }),
    ),
    jsonRoute(
      { method: "get", path: "/v1/models/{model}", summary: "Get one model.", reply: modelEntry },
      async (c) => {
        const id = c.req.param("model") ?? "";
        if ((await models.names()).includes(id)) return entry(id);
        throw new ApiError(
          404,
          "model_not_found",
          `There is no model ${JSON.stringify(id)}. GET /v1/models lists them.`,
        );
      },
    ),
  ];
}

async function probe(model: ChatModel): Promise<string | undefined> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  try {
    await model.list?.(signal);
    return undefined;
  } catch (error) {
    return signal.aborted ? `The model's server did not answer within ${PROBE_TIMEOUT_MS} ms.` : describeError(error);
  }
}
