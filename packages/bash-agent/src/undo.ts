import {
  type AgentEvent,
  type Approver,
  describeError,
  effectsOf,
  type ToolInvocation,
  type ToolMiddleware,
  type ToolResult,
  type Workspace,
} from "@gaia/core";
import { join } from "@gaia/core/path";
import { Checkpoints, describeUndo, isWhole, type SavedCall, type TurnRecord, type UndoReport } from "@gaia/undo";

/** Each watched job's files are scanned before an undo, and the end of `cmd &` is never reported, so few are kept. */
const MAX_WATCHED_JOBS = 32;

export interface UndoOptions {
  workspace: Workspace;
  /** What `findProjectRoot` gives, if the caller has asked already. */
  project?: string;
  dataFolder: string;
  /** Passes a note to the model, with the next message. */
  tellModel?: (text: string) => void;
  /** Gets the warnings that arise outside a turn. */
  onWarning?: (message: string) => void;
  /** The undo of another agent with the same machine and settings. */
  shareScansWith?: Undo;
}

/** The result of one or more undos or redos. */
export interface Undone {
  text: string;
  /** The report of the last turn that was undone or redone. */
  report: UndoReport;
  /** Whether some of each turn that was asked for was taken back, or redone. */
  ok: boolean;
}

interface OpenTurn {
  record: TurnRecord;
  warnings: string[];
}

/** Saves files before each call, and takes turns back. A call outside any turn, as over MCP, is a turn of its own. */
export class Undo {
  onWarning: UndoOptions["onWarning"];
  readonly #options: UndoOptions;
  readonly #checkpoints: Checkpoints;
  /** The warnings about what cannot be undone that the user has already seen. */
  readonly #warningsShown = new Set<string>();
  readonly #jobs = new Set<SavedCall>();
  readonly #ending = new Set<Promise<void>>();
  #turn: OpenTurn | undefined;

  constructor(options: UndoOptions) {
    const { workspace, project, dataFolder } = options;
    this.#options = options;
    this.onWarning = options.onWarning;
    this.#checkpoints = new Checkpoints({
      workspace,
      project,
      store: join(dataFolder, "checkpoints"),
      exclude: [dataFolder],
      shareScansWith: options.shareScansWith ? options.shareScansWith.#checkpoints : undefined,
      onNotice: (message) => this.#warn(message),
    });
  }

  /** Takes the checkpoint. The registry runs it after a call is approved, and before the tool changes anything. */
  readonly middleware: ToolMiddleware = async (call, next) => {
    // clipboard_copy changes something, but no file, so there is nothing to save.
    if (effectsOf(call.tool).changes === "none" || call.tool.name === "clipboard_copy") return next();
    if (this.#turn) return this.#saveAndRun(this.#turn.record, call, next);
    const subject = Object.values(call.input).find((value) => typeof value === "string");
    const record = this.#checkpoints.turn(`${call.tool.name} ${subject ?? ""}`);
    return this.#saveAndRun(record, call, next).finally(() => record.end());
  };

  /** An approver whose requests say what could not be undone. `cwd` gives the folder that a call would run in. */
  explaining(ask: Approver, cwd: () => string): Approver {
    return async (request, signal) => {
      if (!request.footprint) return ask(request, signal);
      const footprint = await request.footprint().catch(() => undefined);
      const notUndoable = await this.#checkpoints.forecast({ footprint, cwd: cwd(), signal });
      const decision = await ask({ ...request, intent: { ...request.intent, notUndoable } }, signal);
      if (notUndoable && decision.allow) this.#warningsShown.add(notUndoable);
      return decision;
    };
  }

  /** Passes a turn's events on, and makes its calls one step for undo. */
  async *record(label: string, events: AsyncIterable<AgentEvent>): AsyncIterable<AgentEvent> {
    // A turn within a turn is refused by the conversation, and must not end the first one's record.
    if (this.#turn) return yield* events;
    const turn = await this.#begin(label);
    try {
      for await (const event of events) {
        if (event.type === "turn_end") await this.#end(turn);
        for (const message of turn.warnings.splice(0)) yield { type: "notice", level: "warning", message };
        yield event;
      }
    } finally {
      await this.#end(turn);
    }
  }

  /** As `record`, for work that has no events. It must not overlap a turn. */
  async around<Value>(label: string, work: () => Promise<Value>, warn: (message: string) => void): Promise<Value> {
    const turn = await this.#begin(label);
    try {
      return await work();
    } finally {
      await this.#end(turn);
      for (const message of turn.warnings) warn(message);
    }
  }

  /** What this agent's turns have changed. What its jobs changed is known once it is closed. */
  changes(): ReturnType<Checkpoints["changes"]> {
    return this.#checkpoints.changes();
  }

  /** What `takeBack` would do, in words and as a diff. Undefined when there is no turn to take back. */
  async pending(): Promise<{ text: string; diff: string } | undefined> {
    const report = await this.#checkpoints.pending();
    return report && { text: describeUndo(report, false), diff: await this.#checkpoints.diff() };
  }

  /** Takes back the last `count` turns that changed anything in this project, and tells the model. */
  takeBack(count = 1): Promise<Undone | undefined> {
    return this.#repeat("undo", count);
  }

  /** Reapplies the changes of the last `count` turns that were taken back, and tells the model. */
  redo(count = 1): Promise<Undone | undefined> {
    return this.#repeat("redo", count);
  }

  /** Records what the jobs have changed. Call it once they have been stopped, and before the workspace is closed. */
  async close(): Promise<void> {
    if (this.#turn) await this.#end(this.#turn);
    for (const job of this.#jobs) this.#endJob(job, false);
    await Promise.all(this.#ending);
  }

  async #saveAndRun(record: TurnRecord, call: ToolInvocation, next: () => Promise<ToolResult>): Promise<ToolResult> {
    const { plan, context } = call;
    // A footprint that cannot be worked out is no reason to save less: without one, the whole folder is scanned.
    const footprint = await plan.footprint?.().catch(() => undefined);
    const saved = await record.save({ footprint, cwd: context.state.cwd, signal: context.signal });
    const { notUndoable } = saved;
    if (notUndoable && !this.#warningsShown.has(notUndoable)) this.#warn(notUndoable);
    if (notUndoable) this.#warningsShown.add(notUndoable);
    let result: ToolResult | undefined;
    try {
      result = await next();
      return result;
    } finally {
      const runsOn = plan.jobEnded !== undefined || footprint?.background === true;
      await saved.finish({ runsOn, authored: result?.changes?.map(({ path }) => path) }).then(
        () => runsOn && this.#watch(saved, plan.jobEnded?.()),
        (error: unknown) => this.#warn(describeError(error)),
      );
    }
  }

  #watch(job: SavedCall, ended: Promise<boolean> | undefined): void {
    this.#jobs.add(job);
    const [oldest = job] = this.#jobs;
    if (this.#jobs.size > MAX_WATCHED_JOBS) this.#endJob(oldest, false);
    void ended?.catch(() => false).then((finished) => this.#endJob(job, finished));
  }

  #endJob(job: SavedCall, finished: boolean): void {
    if (!this.#jobs.delete(job)) return;
    const ending = job
      .endJob(finished)
      .catch((error: unknown) => this.#warn(describeError(error)))
      .finally(() => this.#ending.delete(ending));
    this.#ending.add(ending);
  }

  /** It stops at a turn that could not be taken back whole, since older ones may build on what stays. */
  async #repeat(kind: "undo" | "redo", count: number): Promise<Undone | undefined> {
    const reports: UndoReport[] = [];
    const lines: string[] = [];
    while (reports.length < count && reports.every(isWhole)) {
      const report = await this.#checkpoints[kind]().catch((error: unknown) => {
        if (reports.length === 0) throw error;
        lines.push(describeError(error));
      });
      if (!report) break;
      reports.push(report);
      lines.push(describeUndo(report));
    }
    const report = reports.at(-1);
    if (!report) return undefined;
    if (reports.length < count && lines.length === reports.length) {
      const why = isWhole(report) ? "no more are on record" : `this one was not ${kind}ne whole`;
      lines.push(`Stopped after ${reports.length} of ${count} turns, as ${why}.`);
    }
    const text = lines.join("\n");
    this.#options.tellModel?.(`[I used ${kind}. Read these files again before you change them.\n${text}]`);
    return { text, report, ok: reports.length === count && report.restored.length + report.removed.length > 0 };
  }

  async #begin(label: string): Promise<OpenTurn> {
    const turn: OpenTurn = { record: this.#checkpoints.turn(label), warnings: [] };
    this.#turn = turn;
    await this.#checkpoints.recover().catch((error: unknown) => {
      turn.warnings.push(`An undo that was cut off could not be finished: ${describeError(error)}`);
    });
    return turn;
  }

  async #end(turn: OpenTurn): Promise<void> {
    await turn.record.end();
    if (this.#turn === turn) this.#turn = undefined;
  }

  #warn(message: string): void {
    if (this.#turn) this.#turn.warnings.push(message);
    else this.onWarning?.(message);
  }
}
