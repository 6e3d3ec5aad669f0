import { readFileSync, statSync } from "node:fs";
import { mkdir, readFile, realpath } from "node:fs/promises";
import { isRecord, tryJson } from "../json.ts";
import { decodeText } from "../text/decode.ts";
import { acquireLock } from "../workspace/claim-lock.ts";
import { describeError, errorCode } from "../workspace/file-errors.ts";
import { dirname, join } from "../workspace/path.ts";
import { replaceFile } from "../workspace/replace-file.ts";

const VERSION = 1;

export type RuleLists = Record<string, string[]>;

/** The file cannot be understood, and may hold deny rules, which must not lapse unnoticed. */
export class UnreadableDenyRules extends Error {}

/** The file that we share with the C++ agent, which knows only `allowed_tools`. Keys that we do not know are kept. */
export interface RuleFile {
  version: number;
  /** Tools that may do anything, in every project on this machine. */
  allowed_tools: string[];
  /** Rules by the project's folder, or `*` for every project. On another machine, either follows its id and a colon. */
  project_rules: RuleLists;
  /** Deny rules, by the same keys. Here `*` stands for every project on every machine. */
  deny_rules?: RuleLists;
}

/** Reads the rules; no file means none. Rejects with a message for the user if the file cannot be understood. */
export async function readRuleFile(path: string): Promise<RuleFile> {
  const bytes = await readBytes(path).catch((error: unknown) => {
    if (errorCode(error) === "ENOENT") return Buffer.alloc(0);
    throw new Error(`Cannot read ${path}: ${describeError(error)}.`);
  });
  const text = decodeText(bytes);
  const fault = (what: string): Error =>
    new (text.includes("deny_rules") ? UnreadableDenyRules : Error)(`${path} ${what}`);
  const stored = tryJson(text.trim() || "{}");
  if (!isRecord(stored)) throw fault("is not valid JSON; fix or remove it.");
  const { version = VERSION, allowed_tools = [], project_rules = {}, deny_rules = {} } = stored;
  if (version !== VERSION) throw fault(`has format version ${version}; update gaia-bash to use it.`);
  if (!isStrings(allowed_tools) || !isRuleLists(project_rules) || !isRuleLists(deny_rules)) {
    throw fault("holds rules that are not lists of strings; fix or remove it.");
  }
  return { ...stored, version, allowed_tools, project_rules };
}

/** Changes the rules under a lock, so that two agents lose none of each other's. A damaged file is never replaced. */
export async function updateRuleFile(path: string, change: (file: RuleFile) => void): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const lock = await acquireLock(join(dirname(path), ".locks"), "rules", 200);
  if (typeof lock === "number") throw new Error(`${path} is being changed by process ${lock}; try again.`);
  try {
    const file = await readRuleFile(path);
    change(file);
    await replaceFile(await realpath(path).catch(() => path), Buffer.from(`${JSON.stringify(file, null, 2)}\n`));
  } finally {
    lock();
  }
}

/** This is read before every tool call, and trips through Node's thread pool would cost more than the read does. */
async function readBytes(path: string): Promise<Buffer> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return Buffer.alloc(0);
  // Anything else, such as a FIFO, might block the whole process.
  return stats.isFile() ? readFileSync(path) : readFile(path);
}

/** Checked without zod, because every run reads the rules and building the schema would slow its start. */
function isRuleLists(value: unknown): value is RuleLists {
  return isRecord(value) && Object.values(value).every(isStrings);
}

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
