import { inputSchema, type JsonSchema, outputSchema, type Tool } from "@gaia/core";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { reportFields } from "../chat/turn-report.ts";
import type { Route } from "./route.ts";

const errorSchema = z.object({
  error: z.object({
    message: z.string(),
    type: z.string(),
    code: z.string(),
    status: z.int(),
    gaia_denied: reportFields.shape.gaia_denied,
  }),
});

const SESSION_PARAMETER = {
  name: "X-Gaia-Session",
  in: "header",
  description: "The id of a saved session with its own shell. A new id starts one.",
  schema: { type: "string", pattern: "^[A-Za-z0-9_-]{1,100}$" },
};

/**
 * The OpenAPI 3.1 document, from the schemas that the routes and tools use. @hono/zod-openapi would not be shorter: the
 * tools' schemas are JSON Schema, and its validator would read each body without our limits.
 */
export function openApiDocument(routes: readonly Route[], tools: readonly Tool[]): Record<string, unknown> {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) {
    const { method, path, body, reply } = route;
    const described = operation({ ...route, body: body && toSchema(body), reply: toSchema(reply) });
    paths[path] = { ...paths[path], [method]: described };
  }
  for (const tool of tools) {
    const failure = { type: "object", properties: { error: { type: "string" } }, required: ["error"] };
    const result = { anyOf: [outputSchema(tool) ?? { type: "object" }, failure] };
    const reply = { type: "object", properties: { tool: { const: tool.name }, result }, required: ["tool", "result"] };
    const path = `/v1/tools/${tool.name}`;
    const summary = tool.description;
    paths[path] = { post: operation({ method: "post", path, summary, body: inputSchema(tool), reply, session: true }) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "gaia-bash", version: manifest.version },
    paths,
    security: [{}, { bearer: [] }],
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      schemas: { Error: toSchema(errorSchema) },
    },
  };
}

type Operation = Omit<Route, "body" | "reply" | "handle"> & { body?: JsonSchema; reply: JsonSchema };

function operation({ method, path, summary, body, reply, streams, session }: Operation): object {
  const json = (schema: JsonSchema): object => ({ "application/json": { schema } });
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const events = streams && { "text/event-stream": { schema: { type: "string" } } };
  return {
    operationId: `${method}${path.replace(/\W+/g, "_").replace(/_$/, "")}`,
    summary,
    parameters: [...inPath, ...(session ? [SESSION_PARAMETER] : [])],
    ...(body && { requestBody: { required: body.required !== undefined, content: json(body) } }),
    responses: {
      200: { description: "Success", content: { ...json(reply), ...events } },
      default: { description: "Failure", content: json({ $ref: "#/components/schemas/Error" }) },
    },
  };
}

function toSchema(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io: "input" });
  return json;
}
