import { fileURLToPath } from "node:url";
import type { ContentBlock, EmbeddedResourceResource } from "@agentclientprotocol/sdk";
import { fenced } from "@gaia/bash-agent";
import { decodeText, deniedPaths, isInside, oneLine, type ToolState } from "@gaia/core";
import { relative } from "@gaia/core/path";
import { sameText } from "./buffers/text.ts";
import { protocolError } from "./errors.ts";

const MAX_PROMPT_BYTES = 1024 * 1024;

interface PromptContext {
  state: ToolState;
  /** Whether the prompt is a slash command, which takes file names instead of `@` mentions. */
  forCommand: boolean;
  warn(message: string): void;
}

interface NamedFile {
  path: string;
  name: string;
  /** The URI's fragment, which selects lines, such as `L3:7`. */
  part: string;
}

/**
 * A prompt as one message. A file becomes an `@` mention, so that it is read as the CLI reads one: under the same
 * rules, and cut to fit the model's window.
 */
export async function promptText(blocks: readonly ContentBlock[], context: PromptContext): Promise<string> {
  const words: string[] = [];
  const attached: string[] = [];
  for (const block of blocks) {
    if (block.type === "image" || block.type === "audio")
      throw protocolError("badRequest", `gaia-bash takes text and files, and no ${block.type}. Nothing was sent.`);
    if (block.type === "text") {
      words.push(block.text);
      continue;
    }
    const { uri } = block.type === "resource" ? block.resource : block;
    const file = await localFile(uri, context.state);
    const label = file ? `${quoted(file.name)}${file.part && ` (${file.part})`}` : oneLine(uri, 500);
    if (file && context.forCommand) words.push(quoted(file.name));
    else if (block.type === "resource_link") words.push(file ? `@${label}` : label);
    else if (file && (await isWholeFile(block.resource, file, context.state))) words.push(`@${label}`);
    else {
      words.push(label);
      attached.push(await embeddedText(block.resource, label, file, context));
    }
  }
  const sentence = words.reduce(
    (text, next) => (/\S$/.test(text) && /^\S/.test(next) ? `${text} ${next}` : text + next),
    "",
  );
  const message = [sentence, ...attached].join("\n\n").toWellFormed();
  if (Buffer.byteLength(message) <= MAX_PROMPT_BYTES) return message;
  throw protocolError("badRequest", "The message is over the limit of 1 MiB, and was not sent. Name a file instead.");
}

async function embeddedText(
  resource: EmbeddedResourceResource,
  label: string,
  file: NamedFile | undefined,
  { state, warn }: PromptContext,
): Promise<string> {
  const denied = file && (await deniedPaths(state.workspace)).find(({ path }) => isInside(path, file.path));
  if ("text" in resource && !denied) return `${label} holds:\n${fenced(resource.text)}`;
  const note = `${label} is not attached, as ${denied ? `the deny rule ${denied.rule} forbids it` : "it is not text"}.`;
  warn(note);
  return `[${note}]`;
}

async function isWholeFile(
  resource: EmbeddedResourceResource,
  file: NamedFile,
  { workspace }: ToolState,
): Promise<boolean> {
  if (!("text" in resource) || file.part) return false;
  const found = await workspace.inspect(file.path, 16 * MAX_PROMPT_BYTES).catch(() => undefined);
  return found?.bytes !== undefined && sameText(decodeText(found.bytes), resource.text);
}

/** The file that a `file:` URI names. Undefined on a remote target, where the editor's paths mean other files. */
async function localFile(uri: string, { workspace, cwd }: ToolState): Promise<NamedFile | undefined> {
  if (workspace.target) return undefined;
  try {
    const url = new URL(uri);
    const given = fileURLToPath(url);
    const path = await workspace.realPath(given).catch(() => given);
    const name = isInside(cwd, path) ? relative(cwd, path) || "." : path;
    return { path, name: /^[-~]/.test(name) ? `./${name}` : name, part: url.hash.slice(1) };
  } catch {
    return undefined;
  }
}

/** A bare word is quoted too, as `@daily` would be taken for a cron schedule. */
function quoted(name: string): string {
  if (/^[\w./-]*[./][\w-]+$/.test(name)) return name;
  const quote = ['"', "'"].find((each) => !name.includes(each));
  return quote ? `${quote}${name}${quote}` : name.replace(/[^\w./-]/gu, "\\$&");
}
