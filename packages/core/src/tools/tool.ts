import type * as z from "zod";
import type { JsonSchema } from "../model/chat-model.ts";
import type { Hunk } from "../text/unified-diff.ts";
import type { StreamName, Workspace } from "../workspace/workspace.ts";
import type { ToolState } from "./tool-state.ts";

export type * from "./terminal-user.ts";

/** `allow` runs unasked; `confirm` needs the user's approval or a rule. */
export type ToolPolicy = "allow" | "confirm";

/** What a tool is for, so that a front end need not know it by name. `edit` changes one file that the call names. */
export type ToolKind = "read" | "search" | "edit" | "execute";

/** How a call went, as its user would say. A command that exits non-zero has `failed`, though its tool did its job. */
export type ToolStatus = "succeeded" | "failed" | "denied" | "cancelled";

/** A change to the content of one file. */
export interface FileChange {
  /** Absolute. */
  path: string;
  change: "created" | "changed";
  hunks: Hunk[];
  /** Whether the hunks are only the start of the change. */
  truncated?: true;
}

/** What came of a call. An expected failure is a result too, never an exception. */
export interface ToolResult {
  /** False when the tool could not do its job; `data.error` then says why. A command that exits non-zero is ok. */
  ok: boolean;
  /** Needed only where `ok` does not tell it. Read it with `statusOf`. */
  status?: ToolStatus;
  /** The wire shape, for REST and MCP. JSON-safe. */
  data: Record<string, unknown>;
  /** What the model reads. */
  text: string;
  /** A few words for a screen: "exit 0", "12 matches". */
  summary: string;
  /** A unified diff of what changed, for a screen. */
  diff?: string;
  /** The files that the tool is known to have written. A screen that can lay these out has no need of `diff`. */
  changes?: FileChange[];
  /** The call needed approval, and there was nobody to ask. This names what it would have done. */
  unapproved?: string;
  /** With `unapproved`, when no approval would have helped: a clause, such as "this run is read-only". */
  forbidden?: string;
}

/**
 * One part of what a call would do, given as a list of rules. Any one of them permits that part, and "always allow"
 * saves the first. An empty scope can only be approved by hand.
 */
export type Scope = readonly string[];

/** What a call would do, for whoever approves it. */
export interface Intent {
  /** One line: "Run a command", "Edit deploy.sh". */
  summary: string;
  /** Shell text, whole. */
  command?: string;
  diff?: string;
  /** The same as `diff`, as data. */
  changes?: FileChange[];
  /** Other text to show whole, such as the files of a commit. */
  detail?: string;
  /** A commit's message, which the user may edit before approving. The plan's `reword` takes the new one. */
  message?: string;
  /** Why this could destroy something. */
  warnings?: string[];
  /** One line that says which of this call's effects could not be undone. Absent if all could. */
  notUndoable?: string;
  /** The call runs unasked when rules cover every scope. Without scopes, only a rule for the whole tool does. */
  scopes?: Scope[];
  /** Why "always" is not offered, as sentences. */
  whyNoRule?: string;
  /** The call is known to change nothing, though it may read something private or never end. */
  onlyReads?: boolean;
}

/** The files that a call is expected to change, so that undo can save them first. */
export interface Footprint {
  /**
   * Absolute paths that it may write, create, remove or give another mode or owner. A symbolic link here means the link
   * itself, so a write through one lists its target too. With `tree`, everything below the path counts as well.
   */
  paths: { path: string; tree?: boolean }[];
  /** The parts of a command that may change files which cannot be predicted, such as `make` or `rm "$old"`. */
  unknown: string[];
  /** The parts that change something other than files, such as `systemctl restart` or `git push`. */
  otherEffects: string[];
  /** It leaves something running, as `cmd &` does, so the changes may come after its result. */
  background?: boolean;
  /**
   * Set by a file tool, which writes only the one path and never with sudo. It is the file's present size, or 0 for a
   * new file.
   */
  replacedBytes?: number;
}

/** A call that has been checked and has changed nothing yet. */
export interface ToolPlan {
  /** For an `allow` tool: this call is asked about all the same, as a read of a private file is. */
  needsApproval?: boolean;
  /** Only called when someone needs to know. */
  intent(): Intent | Promise<Intent>;
  /** Worked out afresh each time, as globs may match more by then. Without it, a tool's changes are unknown. */
  footprint?(): Promise<Footprint>;
  /** The one file that `run` writes, with all of its new content, so that nobody need read it back. */
  writes?: { path: string; content: Uint8Array };
  /** Replaces the intent's `message`, before `run`. */
  reword?(message: string): void;
  run(): Promise<ToolResult>;
  /** For a job, which runs on after `run`: resolves at its end, with whether it ended by itself and was not stopped. */
  jobEnded?(): Promise<boolean>;
}

export interface ToolContext {
  readonly workspace: Workspace;
  /** What the calls of one conversation share. */
  readonly state: ToolState;
  /** A tool stops its work promptly on abort; it may then return what it has, or throw. */
  readonly signal: AbortSignal;
  /**
   * The characters of `text` that the model has room for. Beyond it the middle is cut, so a tool that can page should.
   */
  readonly textLimit: number;
  /** As `textLimit`, for the text that `render` makes within a limit. In a small window, dense text gets less. */
  textLimitFor(render: (limit: number) => string): number;
  /** The call comes from the user, as with `/run`, REST or MCP, and not from a model. That counts as approval. */
  readonly direct: boolean;
  /** Whether something may be done without asking: the call is direct, or a rule of the scope is held. */
  permitted(scope: Scope): Promise<boolean>;
  /** Reports live output. */
  output(stream: StreamName, text: string): void;
}

/** What a tool may do to the world; these become MCP's annotations. */
export interface ToolEffects {
  /** `none` only reads; `additive` overwrites and deletes nothing. */
  changes: "none" | "additive" | "destructive";
  /** Whether it can reach beyond this machine. */
  network?: boolean;
}

type TextReader = (value: object, all: Readonly<Record<string, unknown>>) => string | undefined;

/**
 * Arguments as they were meant, with a `note` for the model; or why the call must not run. Undefined if all is well.
 */
export type Mending<Input> = { input: Input; note?: string } | { problem: string } | undefined;

/**
 * A zod schema has a call's name and arguments repaired and checked. JSON Schema is for a tool that another program
 * runs: it is called only by its exact name, and gets its arguments as they came.
 */
export type InputSchema = z.ZodObject | JsonSchema;
type InputOf<Input extends InputSchema> = Input extends z.ZodObject ? z.output<Input> : Record<string, unknown>;

/** Lets one tool dispatch to others, which are too many to offer to the model or are not known yet. */
export interface Gateway {
  /** A call to any unknown name with this prefix is routed here too. */
  prefix: string;
  /**
   * Finds the real call, which then goes through the guard and approval under its own name. Returning a result ends the
   * call.
   */
  resolve(
    name: string,
    input: Record<string, unknown>,
    context: ToolContext,
  ): Promise<{ tool: Tool; input: Record<string, unknown> } | ToolResult>;
}

export interface ToolInfo<Input extends InputSchema = InputSchema> {
  readonly name: string;
  readonly kind?: ToolKind;
  /** The full account, for REST and MCP clients. Parameters are described in `input`. */
  readonly description: string;
  /** If given, all that the model is told besides the names and types of the parameters. Every byte costs prefill. */
  readonly brief?: string;
  readonly input: Input;
  /** Makes the schema of `data` on success. It is a function because few runs need it, and building schemas is slow. */
  readonly output?: () => z.ZodObject;
  readonly policy: ToolPolicy;
  /** Defaults to `none` for an `allow` tool, else `destructive`. */
  readonly effects?: ToolEffects;
  /** It acts outside the workspace, so no sandbox holds it and it does not run on a target. */
  readonly outside?: boolean;
  readonly gateway?: Gateway;
  /** Names that models know this tool by from elsewhere, such as `shell`. */
  readonly otherNames?: readonly string[];
  /** Other names that models use for a parameter, such as `{ cmd: "command" }`. Case and `_` never matter. */
  readonly aliases?: Readonly<Record<string, string>>;
  /**
   * For each text parameter, how to convert an object or a list that was sent in its place. Undefined means that it
   * cannot be converted.
   */
  readonly asText?: Readonly<Record<string, TextReader>>;
  /** Its results are instructions, which compaction keeps. Of those with the same `summary`, the latest counts. */
  readonly instructs?: boolean;
  /** Looks for text that a model garbled, before anyone is asked. An `approved` call is taken as written. */
  mend?(input: InputOf<Input>, context: ToolContext): Mending<InputOf<Input>> | Promise<Mending<InputOf<Input>>>;
  /** Whether the tool can work there at all. One that cannot is not offered to the model. */
  available?(workspace: Workspace): Promise<boolean>;
}

/** A tool holds no state of its own, so one can serve many conversations. */
export interface Tool<Input extends InputSchema = InputSchema> extends ToolInfo<Input> {
  /** Checks a call without changing anything. A result in place of a plan ends the call before anyone is asked. */
  plan(input: InputOf<Input>, context: ToolContext): Promise<ToolPlan | ToolResult>;
}

export type ToolDefinition<Input extends InputSchema> =
  Tool<Input> | (ToolInfo<Input> & { run(input: InputOf<Input>, context: ToolContext): Promise<ToolResult> });

/** Makes a tool from `run`, or from `plan` if it has something to check or show before approval. */
export function defineTool<Input extends InputSchema>(definition: ToolDefinition<Input>): Tool {
  if ("plan" in definition) return definition as Tool;
  const { run, ...info } = definition;
  return {
    ...info,
    plan: async (input, context) => ({
      intent: () => ({ summary: `Use ${info.name}`, detail: JSON.stringify(input, null, 2) }),
      run: () => run(input as InputOf<Input>, context),
    }),
  };
}

/** A tool's own failure. The message says what happened, what was left untouched and what to try next. */
export function toolFailure(message: string, data: Record<string, unknown> = {}): ToolResult {
  return { ok: false, data: { error: message, ...data }, text: `Error: ${message}`, summary: firstLine(message) };
}

/** A result's status, with the default filled in. */
export function statusOf({ ok, status }: Pick<ToolResult, "ok" | "status">): ToolStatus {
  return status ?? (ok ? "succeeded" : "failed");
}

/** A tool's effects, with the default filled in. */
export function effectsOf(tool: ToolInfo): ToolEffects {
  return tool.effects ?? { changes: tool.policy === "allow" ? "none" : "destructive" };
}

function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}
