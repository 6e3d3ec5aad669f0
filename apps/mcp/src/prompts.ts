import { promptTemplates } from "@gaia/bash-agent";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ErrorCode, GetPromptRequestSchema, ListPromptsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

/** Offers the prompt templates. Getting one fills it in, and runs no model. */
export function servePrompts(server: Server): void {
  const templates = Object.values(promptTemplates);

  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: templates.map(({ name, description, argument }) => ({
      name,
      description,
      arguments: [{ ...argument, required: true }],
    })),
  }));

  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const template = templates.find(({ name }) => name === params.name);
    if (!template) {
      const known = templates.map(({ name }) => name).join(", ");
      throw badParams(`There is no prompt ${JSON.stringify(params.name)}. Use one of: ${known}.`);
    }
    const value = params.arguments?.[template.argument.name];
    if (!value?.trim()) throw badParams(`${template.name} needs the argument "${template.argument.name}".`);
    return {
      description: template.description,
      messages: [{ role: "user", content: { type: "text", text: template.render(value) } }],
    };
  });
}

/** Not an `McpError`, whose message starts with the code that clients put in front of it again. */
function badParams(message: string): Error {
  return Object.assign(new Error(message), { code: ErrorCode.InvalidParams });
}
