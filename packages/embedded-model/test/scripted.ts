import { join } from "node:path";
import { type ChatRequest, collectReply, type ModelEvent } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import { type ScriptOptions, type Step, writeScriptedGguf } from "../../../tooling/scripted-gguf/scripted-gguf.ts";
import { EmbeddedModel, type EmbeddedModelOptions } from "../src/index.ts";

export const FILE_READ = {
  name: "file_read",
  description: "Read a file",
  parameters: {
    type: "object",
    properties: { path: { type: "string" }, start_line: { type: "integer" } },
    required: ["path"],
  },
};

export function scriptedFile(script: Step[], options?: ScriptOptions) {
  const path = join(tempFolder(), "scripted.gguf");
  writeScriptedGguf(path, script, options);
  return path;
}

export function openModel(options: EmbeddedModelOptions) {
  const model = new EmbeddedModel({ modelsFolder: tempFolder(), env: {}, threads: 1, ...options });
  onTestFinished(() => model.close());
  return model;
}

/** The real engine, on a model that always writes `script`. */
export function scripted(script: Step[], options: ScriptOptions & { contextSize?: number } = {}) {
  return openModel({ model: scriptedFile(script, options), contextSize: options.contextSize ?? 2048 });
}

export function user(content: string) {
  return { role: "user" as const, content };
}

export async function ask(model: EmbeddedModel, request: Partial<ChatRequest> = {}, signal?: AbortSignal) {
  const events: ModelEvent[] = [];
  const stream = model.stream({ messages: [user("hi")], temperature: 0, ...request }, signal);
  const reply = await collectReply(stream, (event) => events.push(event));
  return { ...reply, events };
}
