import * as z from "zod";
import type { JsonSchema, ToolSpec } from "../model/chat-model.ts";
import type { InputSchema, ToolInfo } from "./tool.ts";

/** Whether a tool's input is described by zod, and not by JSON Schema. */
export function isZod(input: InputSchema): input is z.ZodObject {
  return typeof input.safeParse === "function";
}

/** The JSON Schema of a tool's parameters, in full. */
export function inputSchema(tool: ToolInfo): JsonSchema {
  return isZod(tool.input) ? toJsonSchema(tool.input) : tool.input;
}

/** The JSON Schema of a tool's `data`, if it declares one. More fields may be added, so it is left open. */
export function outputSchema(tool: ToolInfo): JsonSchema | undefined {
  return tool.output && toJsonSchema(tool.output());
}

/** A tool as the model is told of it. With a `brief`, the parameters shrink to names and types. */
export function toolSpec(tool: ToolInfo): ToolSpec {
  const schema = inputSchema(tool);
  if (!isZod(tool.input)) {
    return { name: tool.name, description: tool.brief ?? tool.description, parameters: schema, exactName: true };
  }
  if (tool.brief === undefined) return { name: tool.name, description: tool.description, parameters: schema };
  return { name: tool.name, description: tool.brief, parameters: bare(schema) };
}

function toJsonSchema(schema: z.ZodObject): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      // Zod spells out the range of a safe integer, which tells a reader nothing.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return json;
}

function bare(schema: JsonSchema): JsonSchema {
  const { type, anyOf, enum: choices, items, properties, required } = schema;
  const fields = Object.entries((properties ?? {}) as Record<string, JsonSchema>);
  return {
    ...(type !== undefined && { type }),
    ...(Array.isArray(anyOf) && { anyOf: anyOf.map(bare) }),
    ...(choices !== undefined && { enum: choices }),
    ...(items !== undefined && { items: bare(items as JsonSchema) }),
    ...(type === "object" && { properties: Object.fromEntries(fields.map(([name, field]) => [name, bare(field)])) }),
    ...(required !== undefined && { required }),
  };
}
