import { inputSchema, type JsonSchema, outputSchema, type Tool } from "@gaia/core";
import * as z from "zod";
import manifest from "../package.json" with { type: "json" };
import type { Route } from "./routes/route.ts";

const errorSchema = z.object({
  error: z.object({ message: z.string(), type: z.string(), code: z.string(), status: z.int() }),
});

const SESSION_PARAMETER = {
  name: "X-Gaia-Session",
  in: "header",
  description: "Use the kept, saved conversation with this id and its own shell, starting it if need be.",
  schema: { type: "string", pattern: "^[A-Za-z0-9_-]{1,100}$" },
};

/** The OpenAPI 3.1 document, from the schemas that the routes and the tools themselves use. */
export function openApiDocument(routes: readonly Route[], tools: readonly Tool[]): Record<string, unknown> {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const { method, path, summary, body, reply, session } of routes) {
    paths[path] = {
      ...paths[path],
      [method]: operation(path, summary, body && toSchema(body), toSchema(reply), session),
    };
  }
  for (const tool of tools) {
    const failure = { type: "object", properties: { error: { type: "string" } }, required: ["error"] };
    const result = { anyOf: [outputSchema(tool) ?? { type: "object" }, failure] };
    const reply = { type: "object", properties: { tool: { const: tool.name }, result }, required: ["tool", "result"] };
    paths[`/v1/tools/${tool.name}`] = { post: operation("", tool.description, inputSchema(tool), reply, true) };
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

function operation(
  path: string,
  summary: string,
  body: JsonSchema | undefined,
  reply: JsonSchema,
  session?: true,
): object {
  const json = (schema: JsonSchema): object => ({ "application/json": { schema } });
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  return {
    summary,
    parameters: [...inPath, ...(session ? [SESSION_PARAMETER] : [])],
    ...(body && { requestBody: { content: json(body) } }),
    responses: {
      200: { description: "Success", content: json(reply) },
      default: { description: "Failure", content: json({ $ref: "#/components/schemas/Error" }) },
    },
  };
}

function toSchema(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io: "input" });
  return json;
}
