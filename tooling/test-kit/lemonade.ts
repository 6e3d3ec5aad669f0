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
