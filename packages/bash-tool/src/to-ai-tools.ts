import {
  clipMiddle,
  inputSchema,
  type Tool,
  ToolRegistry,
  type ToolRegistryOptions,
  type ToolResult,
} from "@gaia/core";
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

/** Turns any @gaia tools into AI SDK tools. A `confirm` tool needs the SDK's approval, and so does a private read. */
export function toAiTools(tools: readonly Tool[], options: AiToolsOptions = {}): AiTools {
  const { workspace, middleware, textLimit = DEFAULT_TEXT_LIMIT } = options;
  // The SDK has asked by the time that it runs a call.
  const registry = new ToolRegistry({ tools, workspace, middleware, approve: async () => ({ allow: true }) });
  /**
   * The calls that needed no approval, to be checked again when they run. The SDK starts all the calls of a step
   * together, so a link or the directory may have changed by then.
   */
  const unasked = new Set<string>();
  const convert = (tool: Tool): AiTools["tools"][string] => ({
    description: tool.description,
    // No validator here: the registry repairs near misses first, and explains the rest.
    inputSchema: jsonSchema(inputSchema(tool)),
    needsApproval:
      tool.policy === "confirm" ||
      (async (input, { toolCallId }): Promise<boolean> => {
        const asks = await wouldAsk(registry, tool, input);
        if (!asks) unasked.add(toolCallId);
        return asks;
      }),
    async execute(input, call): Promise<AiToolOutput> {
      const signal = call?.abortSignal;
      if (unasked.delete(call?.toolCallId) && (await wouldAsk(registry, tool, input))) {
        throw new Error(`${tool.name} now needs approval, and was not run. Call it again.`);
      }
      // A call of an `allow` tool is not marked as approved, since nobody has seen it. A search then still leaves out
      // what is private.
      const result = await registry.call(tool.name, input, { approved: tool.policy === "confirm", signal, textLimit });
      signal?.throwIfAborted();
      const text = clipMiddle(result.text, textLimit);
      if (!result.ok) throw new Error(text.replace(/^Error: /, ""), { cause: result.data });
      return { text, data: result.data };
    },
    toModelOutput: ({ output }) => ({ type: "text", value: output.text }),
  });
  return { tools: Object.fromEntries(tools.map((tool) => [tool.name, convert(tool)])), close: () => registry.close() };
}

/** Plans a call, without running it, in a registry that has nobody to ask. */
async function wouldAsk({ workspace, state }: ToolRegistry, tool: Tool, input: unknown): Promise<boolean> {
  const skip = async (): Promise<ToolResult> => ({ ok: true, data: {}, text: "", summary: "" });
  const trial = new ToolRegistry({ tools: [tool], workspace, middleware: [skip] });
  trial.state.cwd = state.cwd;
  const { unapproved } = await trial.call(tool.name, input).finally(() => trial.close());
  return unapproved !== undefined;
}
