import { type ChatModel, describeError } from "@gaia/core";
import * as z from "zod";
import type { Services } from "../services.ts";
import { jsonRoute, type Route } from "./route.ts";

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

const models = z.object({
  object: z.literal("list"),
  data: z.array(z.object({ id: z.string(), object: z.literal("model"), created: z.int(), owned_by: z.string() })),
});

export function infoRoutes({ model, tools, port }: Services): Route[] {
  const created = Math.floor(Date.now() / 1000);
  let probing: Promise<string | undefined> | undefined;
  return [
    jsonRoute(
      { method: "get", path: "/health", summary: "Check the server and its model.", reply: health },
      async (c) => {
        // Anyone may ask, so many requests at once make only one to the model's server.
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
          ...(c.get("admitted") && { model: model.id, target: tools.workspace.target, model_error: problem }),
        };
      },
    ),
    jsonRoute(
      { method: "get", path: "/v1/models", summary: "List the one model that answers.", reply: models },
      () => ({
        object: "list" as const,
        data: [{ id: model.id, object: "model" as const, created, owned_by: "gaia-bash" }],
      }),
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
