import { ScriptedModel } from "@gaia/core/testing";
import { cleanEnvironment, tempFolder } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import { BashAgent, loadConfig } from "../src/index.ts";

export async function openAgent(
  script,
  { files, root = tempFolder(files), contextSize, env = cleanEnvironment(), ...options } = {},
) {
  const model = new ScriptedModel(script, { contextSize });
  const warnings = [];
  const agent = await BashAgent.open({
    config: loadConfig(env),
    env,
    root,
    model,
    yes: true,
    onWarning: (text) => warnings.push(text),
    ...options,
  });
  onTestFinished(() => agent.close());
  return { agent, model, root, warnings };
}

/** A turn's end, with the text that was shown and its warnings. */
export async function follow(events) {
  const seen = { text: "", warnings: [] };
  for await (const event of events) {
    if (event.type === "text") seen.text += event.text;
    if (event.type === "notice" && event.level === "warning") seen.warnings.push(event.message);
    if (event.type === "turn_end") Object.assign(seen, event);
  }
  return seen;
}

export const lastText = (request) => request.messages.at(-1).content;
