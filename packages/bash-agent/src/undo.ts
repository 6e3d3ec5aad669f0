import { join } from "node:path";
import { type AgentEvent, describeError, effectsOf, type ToolMiddleware, type Workspace } from "@gaia/core";
import { Checkpoints, describeUndo, type UndoReport } from "@gaia/tools-git";

interface Turn {
  label: string;
  begun: boolean;
  warnings: string[];
  ended?: Promise<unknown>;
}

/** Takes a checkpoint before a turn's first change, and takes turns back. */
export class Undo {
  readonly #host: Workspace;
  readonly #checkpoints: Checkpoints;
  readonly #tellModel: (text: string) => void;
  readonly #warned = new Set<string>();
  #turn: Turn | undefined;

  /** `host` is unconfined, and is closed with this. */
  constructor(host: Workspace, dataFolder: string, tellModel: (text: string) => void) {
    this.#host = host;
    this.#checkpoints = new Checkpoints({
      workspace: host,
      store: join(dataFolder, "checkpoints"),
      exclude: [dataFolder],
    });
    this.#tellModel = tellModel;
  }

  readonly middleware: ToolMiddleware = async ({ tool, context }, next) => {
    const turn = this.#turn;
    // The clipboard is a change that no checkpoint holds.
    if (turn && effectsOf(tool).changes !== "none" && tool.name !== "clipboard_copy") {
      turn.begun = true;
      const coverage = await this.#checkpoints.begin(turn.label, context.signal);
      if (!coverage.covered && !this.#warned.has(coverage.reason)) {
        this.#warned.add(coverage.reason);
        turn.warnings.push(`Changes here cannot be undone, because ${coverage.reason}.`);
      }
    }
    return next();
  };

  /** Passes a turn's events on, and keeps what it changed for undo before reporting its end. */
  async *record(label: string, events: AsyncIterable<AgentEvent>): AsyncIterable<AgentEvent> {
    // A turn within a turn is refused by the conversation, and must not end the first one's record.
    if (this.#turn) return yield* events;
    const turn: Turn = { label, begun: false, warnings: [] };
    this.#turn = turn;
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
    const turn: Turn = { label, begun: false, warnings: [] };
    this.#turn = turn;
    try {
      return await work();
    } finally {
      await this.#end(turn);
      for (const message of turn.warnings) warn(message);
    }
  }

  /** What `takeBack` would do, in words and as a diff. Undefined when there is no turn to take back. */
  async pending(): Promise<{ text: string; diff: string } | undefined> {
    const report = await this.#checkpoints.pending();
    return report && { text: describeUndo(report, false), diff: await this.#checkpoints.diff() };
  }

  /** Takes back the last turn that changed files in this folder, and tells the model. */
  async takeBack(): Promise<{ text: string; report: UndoReport } | undefined> {
    const report = await this.#checkpoints.undo();
    if (!report) return undefined;
    const text = describeUndo(report);
    this.#tellModel(`[I used undo. Read these files again before you change them.\n${text}]`);
    return { text, report };
  }

  async close(): Promise<void> {
    if (this.#turn) await this.#end(this.#turn);
    await this.#host.close();
  }

  /** Also waits for an end that is under way, which a close would otherwise cut short. */
  async #end(turn: Turn): Promise<void> {
    if (turn.begun) turn.ended ??= this.#checkpoints.end().catch((error) => turn.warnings.push(describeError(error)));
    await turn.ended;
    if (this.#turn === turn) this.#turn = undefined;
  }
}
