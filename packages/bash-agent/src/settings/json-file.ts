import { readFileSync, statSync } from "node:fs";
import { decodeText, describeError, errorCode } from "@gaia/core";
import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { ConfigError } from "./config-error.ts";

const MAX_FILE_BYTES = 64 * 1024;

/** One key of a JSON object, with its value and the line that it is on. */
export interface Member {
  key: string;
  value: unknown;
  /** The members of the value, if it is an object. */
  members?: Member[];
  line: number;
}

/** The members of a settings file, which may have comments and trailing commas. Undefined if the file is missing or holds nothing. */
export function readJsonObject(path: string): Member[] | undefined {
  const text = readText(path);
  try {
    return text === undefined ? undefined : parseObject(path, text);
  } catch (error) {
    throw error instanceof RangeError ? new ConfigError(`${path} is nested too deeply to be a settings file.`) : error;
  }
}

function parseObject(path: string, text: string): Member[] | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    // The text is not quoted, since it may hold an API key.
    const lines = linesUpTo(text, error.offset);
    const where = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    const advice = "Check the commas and brackets, and put keys and text in plain double quotes.";
    throw new ConfigError(`${path} is not valid JSON at ${where}. ${advice}`);
  }
  if (!root) return undefined;
  if (root.type !== "object") throw new ConfigError(`${path} must hold one object, such as { "maxSteps": 30 }.`);
  return membersOf(root, path, text);
}

function readText(path: string): string | undefined {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return undefined;
    // Reading a FIFO or a device might never end.
    if (!found.isFile()) throw new Error("it is not a regular file");
    if (found.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1024} KiB`);
    return decodeText(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    // Under `sudo -u` or a service, the folder may be another user's. Then it is not known to hold a file at all.
    if (errorCode(error) === "EACCES" && (error as NodeJS.ErrnoException).syscall === "stat") return undefined;
    throw new ConfigError(`${path} cannot be read: ${describeError(error)}.`);
  }
}

/** A key that appears twice is refused, since the first would be lost without a word. */
function membersOf(object: Node, path: string, text: string): Member[] {
  const members = new Map<string, Member>();
  for (const { offset, children = [] } of object.children ?? []) {
    const [{ value: key }, node] = children as [Node, Node];
    const line = linesUpTo(text, offset).length;
    const first = members.get(key);
    if (first) throw new ConfigError(`${path}:${line}: ${JSON.stringify(key)} is set on line ${first.line} already.`);
    const inner = node.type === "object" ? membersOf(node, path, text) : undefined;
    members.set(key, { key, value: getNodeValue(node), line, members: inner });
  }
  return [...members.values()];
}

function linesUpTo(text: string, offset: number): string[] {
  return text.slice(0, offset).split(/\r\n?|\n/);
}
