import { onTestFinished } from "vitest";
import {
  type ScriptedLemonade,
  type ScriptedLemonadeOptions,
  startScriptedLemonade,
} from "../scripted-lemonade/index.ts";

export type * from "../scripted-lemonade/index.ts";

/** A scripted Lemonade Server that is closed when the test ends. */
export async function scriptedLemonade(options?: ScriptedLemonadeOptions): Promise<ScriptedLemonade> {
  const server = await startScriptedLemonade(options);
  onTestFinished(server.close);
  return server;
}

/** A message's text without the facts that the agent puts before the first one. */
export function withoutContext<Content>(content: Content): Content | string {
  return typeof content === "string" ? content.replace(/^(<context>\n.*?\n<\/context>\n\n)+/s, "") : content;
}
