import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type JsonSchema, writeAtomically } from "@gaia/core";
import * as z from "zod";

/** A tool as its server lists it. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  /** What the server claims. It is not proof, so no approval rests on it. */
  readOnly?: boolean | undefined;
}

/** The list that was saved. Undefined if there is none that can be used. */
export async function readToolCache(file: string): Promise<ListedTool[] | undefined> {
  const tool = z.object({
    name: z.string(),
    description: z.string(),
    inputSchema: z.record(z.string(), z.unknown()),
    readOnly: z.boolean().optional(),
  });
  try {
    return z.array(tool).parse(JSON.parse(await readFile(file, "utf8")));
  } catch {
    return undefined;
  }
}

export async function writeToolCache(file: string, tools: readonly ListedTool[]): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    writeAtomically(file, JSON.stringify(tools));
  } catch {
    // Without the cache, the next run only has to start the server for its list.
  }
}
