import { forwardAbort, untilAborted } from "../abort.ts";
import { lengthWithin } from "../context/tokens.ts";
import type { Approver } from "../permissions/approval.ts";
import { denyRuleOf } from "../permissions/denied-reading.ts";
import { type CallGuard, deniedBy, type Prohibition } from "../permissions/guard.ts";
import { MAX_OUTPUT_BYTES } from "../text/output-capture.ts";
import { describeError } from "../workspace/file-errors.ts";
import { HostWorkspace } from "../workspace/host-workspace.ts";
import type { StreamName, Workspace } from "../workspace/workspace.ts";
import { droppedArgumentError, droppedTimeLimitNote, parseArguments } from "./parse-arguments.ts";
import { resolveName } from "./resolve-name.ts";
import { isZod } from "./schemas.ts";
import {
  type Intent,
  type Scope,
  type Tool,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
  toolFailure,
} from "./tool.ts";
import { ToolState } from "./tool-state.ts";

const MAX_NAME_LENGTH = 200;

interface ParsedCall {
  tool: Tool;
  input: Record<string, unknown>;
  context: ToolContext;
}

/** An approved call, about to run. */
export interface ToolInvocation extends ParsedCall {
  plan: Pick<ToolPlan, "footprint" | "jobEnded" | "writes">;
}

/** Wraps the running of every call; the first in a list is the outermost. */
export type ToolMiddleware = (call: ToolInvocation, next: () => Promise<ToolResult>) => Promise<ToolResult>;

export interface ToolRegistryOptions {
  tools: readonly Tool[];
  /** Defaults to the host, in the process's directory. One that is passed in is not closed. */
  workspace?: Workspace;
  /** Decides about `confirm` calls. Without it they are denied. */
  approve?: Approver;
  /** Whether a scope is already approved. A search uses it to know, without asking, what it need not leave out. */
  permitted?: (scope: Scope, tool: string) => Promise<boolean>;
  guard?: CallGuard;
  middleware?: readonly ToolMiddleware[];
}

export interface CallOptions {
  signal?: AbortSignal;
  /**
   * The call comes from the user, as with `/run` or an MCP client, and not from the model. Nobody is asked, and the
   * tool's `mend` is skipped.
   */
  approved?: boolean;
  /** Runs in place of the named tool, under the same approval and middleware. A workflow makes it for one call. */
  tool?: Tool;
  textLimit?: number;
  /** For a small context window: limits the result by its tokens and not by its length. */
  tokenLimit?: number;
  /** The id in the call's events, for its approval request. */
  callId?: string;
  /** Called when the tool starts to run, after any approval. */
  onRun?: () => void;
  onOutput?: (stream: StreamName, text: string) => void;
}

/** A set of tools with their shared state, and the only way to run them. */
export class ToolRegistry {
  /** The tools that the guard does not withhold. */
  readonly tools: readonly Tool[];
  /** The names of all tools, withheld or not. */
  readonly toolNames: readonly string[];
  readonly workspace: Workspace;
  readonly state: ToolState;
  readonly #options: ToolRegistryOptions;
  readonly #names: { name: string; otherNames?: readonly string[]; exactName: boolean; tool: Tool }[];
  readonly #inFlight = new Map<AbortController, Promise<unknown>>();
  #closed = false;

  constructor(options: ToolRegistryOptions) {
    const names = options.tools.map((tool) => tool.name);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated !== undefined) throw new Error(`Two tools are named ${repeated}.`);
    this.#options = options;
    this.toolNames = names;
    this.tools = options.tools.filter((tool) => !options.guard?.withholds(tool));
    this.#names = options.tools.map((tool) => ({
      name: tool.name,
      otherNames: tool.otherNames,
      exactName: !isZod(tool.input),
      tool,
    }));
    this.workspace = options.workspace ?? new HostWorkspace();
    this.state = new ToolState(this.workspace);
  }

  /** The tool that a name, or a near miss of one, means. */
  find(name: string): Tool | undefined {
    return resolveName(this.#names, name)?.tool;
  }

  /** The tools that can work in this workspace. */
  async available(): Promise<Tool[]> {
    const usable = await Promise.all(this.tools.map((tool) => tool.available?.(this.workspace) ?? true));
    return this.tools.filter((_, index) => usable[index]);
  }

  /**
   * Resolves the name, repairs and validates the arguments, and has the tool plan the call. The plan must pass the guard
   * and be approved, and then runs inside the middleware. Never rejects.
   */
  async call(name: string, args: unknown, options: CallOptions = {}): Promise<ToolResult> {
    if (this.#closed) return refusal("This conversation has ended; nothing was run.", "closed");
    const tool = options.tool ?? this.find(name) ?? this.#gatewayFor(name);
    if (!tool) {
      const known = this.tools.map((each) => each.name).join(", ");
      return refusal(
        `There is no tool named ${JSON.stringify(name.slice(0, 100))}. Use one of: ${known}.`,
        "unknown_tool",
      );
    }
    const withheld = this.#options.guard?.withholds(tool);
    if (withheld) return forbidden(tool, { summary: `Use ${tool.name}` }, withheld);
    const parsed = parseArguments(tool, args);
    if ("problem" in parsed) return refusal(parsed.problem, "invalid_arguments");
    const dropped = droppedArgumentError(tool, parsed.ignored);
    if (dropped) return refusal(dropped, "invalid_arguments");

    const stop = new AbortController();
    const unlink = forwardAbort(options.signal, stop);
    const { textLimit = 2 * MAX_OUTPUT_BYTES, tokenLimit } = options;
    const context: ToolContext = {
      workspace: this.workspace,
      state: this.state,
      signal: stop.signal,
      textLimit,
      textLimitFor: (render) => (tokenLimit === undefined ? textLimit : (lengthWithin(tokenLimit, render) ?? 0)),
      direct: options.approved === true,
      permitted: async (scope) =>
        !denyRuleOf(scope) && (options.approved || ((await this.#options.permitted?.(scope, tool.name)) ?? false)),
      output: options.onOutput ?? (() => {}),
    };
    const result = this.#resolveAndAttempt(name, { tool, input: parsed.input, context }, options).then(
      (done) => withNote(done, droppedTimeLimitNote(tool, parsed.ignored)),
      (error: unknown) =>
        stop.signal.aborted
          ? refusal(`${tool.name} was cancelled before it finished.`, "cancelled")
          : toolFailure(`${tool.name} failed: ${describeError(error)}`),
    );
    this.#inFlight.set(stop, result);
    return result.finally(() => {
      this.#inFlight.delete(stop);
      unlink();
    });
  }

  /** Cancels the calls in flight, then ends the shell and all else that the tools hold. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const stop of this.#inFlight.keys()) stop.abort();
    await Promise.all(this.#inFlight.values());
    await this.state.close();
    if (!this.#options.workspace) await this.workspace.close();
  }

  #gatewayFor(name: string): Tool | undefined {
    return this.#options.tools.find(({ gateway }) => gateway && name.startsWith(gateway.prefix));
  }

  async #resolveAndAttempt(name: string, call: ParsedCall, options: CallOptions): Promise<ToolResult> {
    const { tool, input, context } = call;
    if (!tool.gateway) return this.#mendThenRun(call, options);
    const meant = await tool.gateway.resolve(name, input, context);
    return "tool" in meant ? this.#planAndRun({ ...meant, context }, options) : meant;
  }

  async #mendThenRun(call: ParsedCall, options: CallOptions): Promise<ToolResult> {
    const { tool, input, context } = call;
    const mended = options.approved || !tool.mend ? undefined : await tool.mend(input, context);
    if (!mended) return this.#planAndRun(call, options);
    if ("problem" in mended) return refusal(`${tool.name} was not run: ${mended.problem}`, "invalid_arguments");
    return withNote(await this.#planAndRun({ ...call, input: mended.input }, options), mended.note);
  }

  async #planAndRun(call: ParsedCall, options: CallOptions): Promise<ToolResult> {
    const { tool, input, context } = call;
    context.signal.throwIfAborted();
    const plan = await tool.plan(input, context);
    if (!("run" in plan)) return plan;
    const prohibition = await this.#options.guard?.forbids(call, plan);
    if (prohibition) return forbidden(tool, await plan.intent(), prohibition);
    const asks = (tool.policy === "confirm" || plan.needsApproval) && !options.approved;
    const denial = asks ? await this.#askApproval(call, plan, options.callId) : undefined;
    if (denial) return denial;

    const step = (index: number): Promise<ToolResult> => {
      context.signal.throwIfAborted();
      const middleware = this.#options.middleware?.[index];
      if (middleware) return middleware({ ...call, plan }, () => step(index + 1));
      options.onRun?.();
      return plan.run();
    };
    return step(0);
  }

  async #askApproval(
    { tool, input, context }: ParsedCall,
    plan: ToolPlan,
    callId?: string,
  ): Promise<ToolResult | undefined> {
    const { approve } = this.#options;
    const target = tool.outside ? undefined : this.workspace.target;
    const planned = await plan.intent();
    // The target's name comes first, so that it survives wherever the summary is truncated.
    const intent = target === undefined ? planned : { ...planned, summary: `[${target}] ${planned.summary}` };
    const denyRule = intent.scopes?.map(denyRuleOf).find(Boolean);
    if (denyRule) return forbidden(tool, intent, deniedBy(denyRule));
    if (!approve) {
      const message = `${tool.name} needs approval and there is nobody to ask; it was not run.`;
      return { ...refusal(message, "denied"), unapproved: describeIntent(intent) };
    }
    const footprint = plan.footprint?.bind(plan);
    const request = { tool: tool.name, kind: tool.kind, callId, input, intent, savableRules: [], footprint };
    const decision = await untilAborted(
      approve({ ...request, ...(target && { target }), ...(tool.outside && { outside: true }) }, context.signal),
      context.signal,
    );
    if (decision.allow && decision.message !== undefined) plan.reword?.(decision.message);
    if (decision.allow) return undefined;
    const advice = decision.reason ?? "Do not try it again; ask the user what they want instead.";
    const denied = refusal(`${tool.name} was denied and did not run. ${advice}`, "denied");
    return decision.unattended ? { ...denied, unapproved: describeIntent(intent) } : denied;
  }
}

function forbidden(tool: Tool, intent: Intent, { reason, advice }: Prohibition): ToolResult {
  const denied = refusal(`${tool.name} did not run, as ${reason}. ${advice}`, "denied");
  return { ...denied, summary: `refused, as ${reason}`, unapproved: describeIntent(intent), forbidden: reason };
}

/** What a call would have done, in a short line. */
function describeIntent({ summary, command }: Intent): string {
  const name = (command === undefined ? summary : `${summary}: ${command}`).trim();
  const line = name.split("\n", 1)[0]?.slice(0, MAX_NAME_LENGTH).toWellFormed() ?? "";
  return line.length < name.length ? `${line} ...` : line;
}

function withNote(result: ToolResult, note: string | undefined): ToolResult {
  return note && result.ok ? { ...result, text: `${result.text}\n[${note}]` } : result;
}

/** The result of a call that was refused before its tool ran, or was cancelled while it ran. */
export function refusal(message: string, code: string): ToolResult {
  const failure = toolFailure(message, { status: "error", code });
  return code === "denied" || code === "cancelled" ? { ...failure, status: code } : failure;
}
