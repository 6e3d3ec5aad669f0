import { readFileSync, statSync } from "node:fs";
import { decodeText, describeError, errorCode } from "@gaia/core";
import { type ObjectNode, parse, type ValueNode } from "@humanwhocodes/momoa";
import { ConfigError } from "./config-error.ts";

const MAX_FILE_BYTES = 256 * 1024;

/** One key of a JSON object, with its value and the line that it stands on. */
export interface Member {
  key: string;
  node: ValueNode;
  line: number;
}

/** The object in a settings file, which may have comments and trailing commas. Undefined if the file is missing or blank. */
export function readJsonObject(path: string): ObjectNode | undefined {
  const text = readText(path);
  if (!text?.trim()) return undefined;
  let body: ValueNode;
  try {
    ({ body } = parse(text, { mode: "jsonc", allowTrailingCommas: true }));
  } catch (error) {
    // The parser's own message quotes the text, which may be a key.
    const { line, column } = error as { line?: number; column?: number };
    const where = line === undefined ? "" : ` at line ${line}, column ${column}`;
    const advice = "Check the commas and brackets, and put keys and text in plain double quotes.";
    throw new ConfigError(`${path} is not valid JSON${where}. ${advice}`);
  }
  if (body.type !== "Object") throw new ConfigError(`${path} must hold one object, such as { "maxSteps": 30 }.`);
  return body;
}

function readText(path: string): string | undefined {
  try {
    const found = statSync(path);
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

/** An object's members. A key that stands twice is refused, since the first would be lost without a word. */
export function membersOf(path: string, object: ObjectNode): Member[] {
  const members = new Map<string, Member>();
  for (const { name, value: node, loc } of object.members) {
    const [key, line] = [name.type === "String" ? name.value : name.name, loc.start.line];
    const first = members.get(key);
    if (first) throw new ConfigError(`${path}:${line}: ${JSON.stringify(key)} is set on line ${first.line} already.`);
    members.set(key, { key, node, line });
  }
  return [...members.values()];
}
