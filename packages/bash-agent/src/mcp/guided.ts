import {
  type Answer,
  askAside,
  type ChatRequest,
  callAsModel,
  clipMiddle,
  type JsonSchema,
  ModelError,
  mainCode,
  oneLine,
  TurnError,
} from "@gaia/core";
import type { FoundTool, McpCatalog } from "@gaia/tools-mcp";
import { SYSTEM } from "../guided/examples.ts";
import { pastFor } from "../guided/facts.ts";
import { joinRequest, type Part, textHint } from "../guided/fit-request.ts";
import { fenced } from "../prompts/templates.ts";
import type { Task } from "../requests/task.ts";
import { answerWith, isUnusableReply, warn } from "../workflows/steps.ts";
import { candidatesFor } from "./candidates.ts";

const DRAFTS = 3;
const MAX_ARGUMENT_TOKENS = 600;
const MAX_MATERIAL_LENGTH = 4000;
const MAX_ANSWER_LENGTH = 8000;

/**
 * Leads a weak model through one call of an MCP tool: it picks among a few, and fills in the arguments. The answer is
 * the tool's own result. Undefined if the request is not for such a tool.
 */
export async function respondWithMcp(task: Task, catalog: McpCatalog): Promise<Answer | undefined> {
  const { turn } = task;
  const { tools, addressed, problems } = await candidatesFor(task, catalog);
  if (addressed && tools.length === 0) {
    throw new TurnError(
      "tool_failed",
      problems.join("\n") || "That server has no tool for this. /mcp lists the servers.",
    );
  }
  for (const problem of problems) warn(turn, problem);
  if (tools.length === 0) return undefined;
  const tool = addressed && tools.length === 1 ? tools[0] : await pick(task, tools, addressed);
  if (!tool && !addressed) return undefined;
  if (!tool)
    throw new TurnError(
      "unfinished",
      `The model chose no tool, so nothing was done. Name one, such as ${tools[0]?.name}.`,
    );

  const args = await argumentsFor(task, tool);
  const result = await callAsModel(turn, tool.name, args);
  if (result.status === "denied")
    return answerWith(turn, `${tool.name} was not run with:\n\n${fenced(JSON.stringify(args), "json")}`);
  // It is not tried again, since a call that failed may have been partly done.
  if (!result.ok)
    throw new TurnError("tool_failed", `${tool.name} failed: ${clipMiddle(String(result.data.error), 2000)}`);
  return answerWith(turn, result.text ? fenced(clipMiddle(result.text, MAX_ANSWER_LENGTH)) : "Done.");
}

async function pick(task: Task, tools: readonly FoundTool[], addressed: boolean): Promise<FoundTool | undefined> {
  const isUnique = ({ listed }: FoundTool): boolean =>
    listed.name !== "shell" && tools.filter((each) => each.listed.name === listed.name).length === 1;
  const labels = tools.map((tool) => (isUnique(tool) ? tool.listed.name : tool.name));
  const rows = tools.map(({ listed }, index) => `${labels[index]}: ${oneLine(listed.description, 140)}`);
  const shell = addressed ? [] : ["shell: anything else, such as work on this machine's files, programs and services"];
  const schema = {
    type: "object",
    properties: { tool: { enum: addressed ? labels : [...labels, "shell"] } },
    required: ["tool"],
    additionalProperties: false,
  };
  const parts = [
    `Tools:\n${[...rows, ...shell].join("\n")}`,
    `Request: ${clipMiddle(task.words, 600)}`,
    'Which tool does that? Reply as {"tool": "name"}.',
  ];
  const reply = await askForJson(task, "a plan", parts, { jsonSchema: schema, temperature: 0, maxTokens: 80 });
  return tools[labels.indexOf(String(reply?.tool))];
}

async function argumentsFor(task: Task, { name, listed }: FoundTool): Promise<Record<string, unknown>> {
  const { $schema: _, ...schema }: JsonSchema = listed.inputSchema;
  if (schema.properties !== undefined && Object.keys(Object(schema.properties)).length === 0) return {};
  const required = Array.isArray(schema.required) ? schema.required.map(String) : [];
  const material = [task.piped, ...task.attached.map(({ text }) => text)].filter(Boolean).join("\n");
  if (material.length > MAX_MATERIAL_LENGTH) {
    const limit = `A small model can be given ${MAX_MATERIAL_LENGTH} characters of input for an MCP tool`;
    throw new TurnError("context_overflow", `${limit}, and this has ${material.length}. Nothing was done.`);
  }
  let note = "";
  for (let draft = 0; draft < DRAFTS; draft++) {
    const parts = [
      textHint(pastFor(task)),
      `The tool ${listed.name}: ${oneLine(listed.description, 400)}`,
      `Its arguments: ${JSON.stringify(schema)}`,
      material && `Input:\n${fenced(material)}`,
      `Request: ${task.words}`,
      note,
      "Write the arguments as one line of JSON. Take the values from the request.",
    ];
    const temperature = task.setup.temperature ?? (draft === 0 ? 0 : 0.6);
    const args = await askForJson(task, "the arguments", parts, {
      jsonSchema: schema,
      temperature,
      maxTokens: MAX_ARGUMENT_TOKENS,
    });
    // Not every engine holds a reply to its schema. The server checks the rest.
    const missing = required.filter((key) => args?.[key] === undefined);
    if (args && missing.length === 0) return args;
    note = args ? `You must give ${missing.join(" and ")}.` : "Reply with a JSON object only.";
  }
  throw new TurnError(
    "unfinished",
    `The model wrote no usable arguments for ${name} in ${DRAFTS} tries, so it was not run.`,
  );
}

/** Undefined if the reply is no whole JSON object. */
async function askForJson(
  task: Task,
  draft: string,
  parts: readonly Part[],
  settings: Omit<ChatRequest, "messages">,
): Promise<Record<string, unknown> | undefined> {
  const { turn } = task;
  const messages = [SYSTEM, { role: "user" as const, content: joinRequest(turn, [SYSTEM], parts) }];
  try {
    const { text } = await askAside(turn, { ...settings, messages, sharedMessages: 1, thinking: false }, { draft });
    const json = text.trimStart().startsWith("{") ? text : (mainCode(text) ?? text);
    return JSON.parse(json.slice(json.indexOf("{"), json.lastIndexOf("}") + 1));
  } catch (error) {
    if (error instanceof SyntaxError || isUnusableReply(error)) return undefined;
    // An engine may refuse a schema that it cannot turn into a grammar.
    const { jsonSchema, ...free } = settings;
    if (jsonSchema && error instanceof ModelError && error.code === "server_error")
      return askForJson(task, draft, parts, free);
    throw error;
  }
}
