import type { AnySandbox } from "./sandboxes/adapt.ts";
import type { CommandResult } from "./sandboxes/sandbox.ts";

/** The characters of each stream that the bash tool returns, unless `maxOutputLength` says otherwise. */
export const DEFAULT_MAX_OUTPUT_LENGTH = 30_000;
const DEFAULT_MAX_FILES = 1000;
const DEFAULT_TIMEOUT_MS = 300_000;

// biome-ignore lint/suspicious/noConfusingVoidType: a hook that only logs returns void
type HookResult<Change> = Change | undefined | void | PromiseLike<Change | undefined | void>;

/** How the bash tool's description is made. */
export interface PromptOptions {
  /** Replaces the list of installed commands, so that no command runs to find them. May be empty. */
  toolPrompt?: string;
}

/** The options of `createBashTool`. */
export interface CreateBashToolOptions {
  /** Where files are uploaded and commands start. */
  destination?: string;
  /** Content by path, relative to the destination. One that starts with `#!` is made executable. */
  files?: Record<string, string | Uint8Array>;
  uploadDirectory?: {
    source: string;
    /** A glob, relative to `source`. */
    include?: string;
    /** Leave out what git ignores. */
    gitignore?: boolean;
    /** Take credential files too, such as `.env` and private keys. */
    showCredentials?: boolean;
  };
  /** Defaults to a new just-bash. A function is called on first use. */
  sandbox?: AnySandbox | PromiseLike<AnySandbox> | (() => AnySandbox | PromiseLike<AnySandbox>);
  /** The last part of the bash tool's description. */
  extraInstructions?: string;
  promptOptions?: PromptOptions;
  /** May replace the command, or stop it by throwing. */
  onBeforeBashCall?: (call: { command: string }) => HookResult<{ command: string }>;
  /** Sees the command that ran and its truncated result, and may replace the result. */
  onAfterBashCall?: (call: { command: string; result: CommandResult }) => HookResult<{ result: CommandResult }>;
  /** Characters kept of each stream. Defaults to 30,000. */
  maxOutputLength?: number;
  /** Characters that one readFile call returns. Defaults to 30,000. */
  maxReadLength?: number;
  /** Defaults to 1,000; 0 means no limit. */
  maxFiles?: number;
  /** The time for one command, read, write or batch of uploads. Defaults to five minutes; 0 means no limit. */
  timeoutMs?: number;
  /** Saves the stdout of each pipeline stage, and adds `teeFiles` to the result. */
  experimentalTeeTransform?: boolean;
  /** Adds the editFile tool. */
  editFile?: boolean;
}

export type Settings = CreateBashToolOptions &
  Required<Pick<CreateBashToolOptions, "maxOutputLength" | "maxReadLength" | "maxFiles" | "timeoutMs">>;

/** Fills in the limits, and refuses one that makes no sense. */
export function settingsFrom(options: CreateBashToolOptions): Settings {
  return {
    ...options,
    maxOutputLength: atLeast(0, "maxOutputLength", options.maxOutputLength ?? DEFAULT_MAX_OUTPUT_LENGTH),
    // Two UTF-16 units hold any one character, so every page makes progress.
    maxReadLength: atLeast(2, "maxReadLength", options.maxReadLength ?? DEFAULT_MAX_OUTPUT_LENGTH),
    maxFiles: atLeast(0, "maxFiles", options.maxFiles ?? DEFAULT_MAX_FILES),
    timeoutMs: atLeast(0, "timeoutMs", options.timeoutMs ?? DEFAULT_TIMEOUT_MS),
  };
}

function atLeast(least: number, name: string, value: number): number {
  if (typeof value === "number" && value >= least) return Math.ceil(value);
  throw new RangeError(`\`${name}\` must be a number from ${least} up, not the ${typeof value} ${value}.`);
}
