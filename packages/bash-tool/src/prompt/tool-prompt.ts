import type { Sandbox } from "../sandboxes/sandbox.ts";
import { bashTools, detectFormat, toolsByFormat } from "./catalog.ts";

const LIST_PROGRAMS = "ls /usr/bin /usr/local/bin /bin /sbin /usr/sbin 2>/dev/null";
const HINTS_PER_FORMAT = 3;

/** What `createToolPrompt` goes by. */
export interface ToolPromptOptions {
  sandbox: Pick<Sandbox, "executeCommand">;
  /** The files that the model will work on; their formats choose the hints. */
  filenames: string[];
  /** just-bash's `yq` also reads CSV. */
  isJustBash?: boolean;
  /** If defined, even as "", this is the prompt and no command runs. */
  toolPrompt?: string;
}

/** The names from `bashTools` that a sandbox has, found with one `ls`. */
export async function discoverAvailableTools(sandbox: Pick<Sandbox, "executeCommand">): Promise<Set<string>> {
  // The exit code says nothing: most systems lack one of the folders.
  const listed = new Set((await sandbox.executeCommand(LIST_PROGRAMS)).stdout.split(/\s+/));
  return new Set(bashTools.map(({ name }) => name).filter((name) => listed.has(name)));
}

/** Tells a model which commands a sandbox has and which suit its files. Empty if none is found. */
export async function createToolPrompt(options: ToolPromptOptions): Promise<string> {
  const { sandbox, filenames, isJustBash = false, toolPrompt } = options;
  if (toolPrompt !== undefined) return toolPrompt;
  const available = await discoverAvailableTools(sandbox);
  if (available.size === 0) return "";

  const lines = [`Installed commands include: ${[...available].sort().join(", ")}`];
  for (const format of new Set(filenames.map(detectFormat))) {
    if (format === null || format === "binary") continue;
    const suited = isJustBash && format === "csv" ? ["yq", ...toolsByFormat.csv] : toolsByFormat[format];
    const hints = suited.filter((name) => available.has(name)).slice(0, HINTS_PER_FORMAT);
    if (hints.length > 0) lines.push(`For ${format.toUpperCase()}: ${hints.join(", ")}`);
  }
  return lines.join("\n");
}
