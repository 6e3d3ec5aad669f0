import { clipMiddle, inputSchema, type Tool, ToolRegistry, type ToolRegistryOptions } from "@gaia/core";
import { type Tool as AiTool, jsonSchema } from "ai";

const DEFAULT_TEXT_LIMIT = 30_000;

/** The options of `toAiTools`. */
export interface AiToolsOptions extends Pick<ToolRegistryOptions, "workspace" | "middleware"> {
  /** The characters of one result that the model is given. Defaults to 30,000. */
  textLimit?: number;
}

/** The model sees only `text`; `data` is for the program. */
type AiToolOutput = { text: string; data: Record<string, unknown> };

/** @gaia tools as the AI SDK takes them. They share one directory, shell and record of what was read. */
export interface AiTools {
  tools: Record<string, AiTool<Record<string, unknown>, AiToolOutput>>;
  /** Ends the shell and all else that the tools hold. */
  close(): Promise<void>;
}

/** Turns any @gaia tools into AI SDK tools. One whose policy is `confirm` needs the SDK's approval. */
export function toAiTools(tools: readonly Tool[], options: AiToolsOptions = {}): AiTools {
  const { workspace, middleware, textLimit = DEFAULT_TEXT_LIMIT } = options;
  const registry = new ToolRegistry({ tools, workspace, middleware });
  const convert = (tool: Tool): AiTools["tools"][string] => ({
    description: tool.description,
    // No validator here: the registry repairs near misses first, and explains the rest.
    inputSchema: jsonSchema(inputSchema(tool)),
    needsApproval: tool.policy === "confirm",
    async execute(input, call): Promise<AiToolOutput> {
      const signal = call?.abortSignal;
      const result = await registry.call(tool.name, input, { approved: true, signal, textLimit });
      signal?.throwIfAborted();
      const text = clipMiddle(result.text, textLimit);
      if (!result.ok) throw new Error(text.replace(/^Error: /, ""), { cause: result.data });
      return { text, data: result.data };
    },
    toModelOutput: ({ output }) => ({ type: "text", value: output.text }),
  });
  return { tools: Object.fromEntries(tools.map((tool) => [tool.name, convert(tool)])), close: () => registry.close() };
}
