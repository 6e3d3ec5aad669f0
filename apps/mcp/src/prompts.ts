import { promptTemplates } from "@gaia/bash-agent";
import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";

/** Offers the prompt templates. Getting one fills it in, and runs no model. */
export function servePrompts(server: Server): void {
  const templates = Object.values(promptTemplates);

  server.setRequestHandler("prompts/list", () => ({
    prompts: templates.map(({ name, description, argument }) => ({
      name,
      description,
      arguments: [{ ...argument, required: true }],
    })),
  }));

  server.setRequestHandler("prompts/get", ({ params }) => {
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

function badParams(message: string): Error {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
