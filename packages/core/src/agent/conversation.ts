import { forwardAbort } from "../abort.ts";
import { compact } from "../context/compact.ts";
import { History } from "../context/history.ts";
import { asContext } from "../context/surroundings.ts";
import type { ChatModel, Message, ModelInfo, PrepareOptions, Sampling, UserMessage } from "../model/chat-model.ts";
import { collectReply } from "../model/collect.ts";
import type { MessageEntry, SessionLog } from "../sessions/entries.ts";
import { ToolRegistry, type ToolRegistryOptions } from "../tools/registry.ts";
import type { Tool } from "../tools/tool.ts";
import { eventStream } from "./event-stream.ts";
import { type AgentEvent, TurnError } from "./events.ts";
import { DEFAULT_MAX_TOKENS, RequestBuilder, type StrategyOptions } from "./request-builder.ts";
import type { Steering } from "./steering.ts";
import type { Answer, Load, Turn, Workflow } from "./turn.ts";
import { TurnTotals } from "./turn-totals.ts";

const DEFAULT_MAX_STEPS = 20;

export interface ConversationOptions
  extends Omit<ToolRegistryOptions, "tools">,
    StrategyOptions,
    Pick<PrepareOptions, "confirmDownload"> {
  model: ChatModel;
  /**
   * For a list, the conversation makes a registry and closes it at the end. A registry that is passed in keeps its own
   * options, and the caller closes it.
   */
  tools?: readonly Tool[] | ToolRegistry;
  /** The stored session to continue, which also gets the new messages. The caller closes it. */
  log?: SessionLog;
  /** Messages to start with, after those of the log. */
  history?: readonly Message[];
  /** Model replies per turn. Defaults to 20. */
  maxSteps?: number;
  /** `maxTokens` defaults to 4096. */
  sampling?: Sampling;
}

export interface SendOptions {
  /** Aborts the request or command in flight; the turn then ends as `cancelled`. */
  signal?: AbortSignal;
  /** For this turn only. */
  sampling?: Sampling;
  /** What the user says during the turn. The model reads it at its next step, and calls that have not begun do not run. */
  steering?: Steering;
}

/** One dialogue with a model that can use tools. It runs one turn at a time. */
export class Conversation {
  /** May be replaced between turns, as may `sampling`. */
  model: ChatModel;
  sampling: Sampling;
  readonly tools: ToolRegistry;
  readonly #options: ConversationOptions;
  readonly #history: History;
  readonly #requests: RequestBuilder;
  readonly #notes: string[] = [];
  #running: { stop: AbortController; ended: Promise<unknown> } | undefined;
  #warming: AbortController | undefined;

  constructor(options: ConversationOptions) {
    const { tools = [] } = options;
    this.#options = options;
    this.model = options.model;
    this.sampling = options.sampling ?? {};
    this.tools = tools instanceof ToolRegistry ? tools : new ToolRegistry({ ...options, tools });
    this.#requests = new RequestBuilder(this, options);
    this.#history = new History(options.log, this.tools.state);
    for (const message of options.history ?? []) this.#history.add(message);
  }

  /** Every message in full, including those that compaction has hidden from the model. */
  get entries(): readonly MessageEntry[] {
    return this.#history.entries;
  }

  get busy(): boolean {
    return this.#running !== undefined;
  }

  /** Runs a turn as it is iterated. Failures arrive in its last event, `turn_end`; leaving the loop early cancels it. */
  send(input: string | Omit<UserMessage, "role">, options: SendOptions = {}): AsyncIterable<AgentEvent> {
    const message: Message = { ...(typeof input === "string" ? { content: input } : input), role: "user" };
    return this.#run({ ...options, message }, async (turn, totals) => {
      // This loads the model and chooses its strategy, which then does the turn's work in `respond`.
      await turn.prepare();
      const introduction = this.entries.length === 0 && (await this.#requests.strategy.introduction?.());
      if (introduction) turn.history.addAside(asContext(introduction));
      for (const note of this.#notes.splice(0)) turn.history.addAside(note);
      turn.history.add(message);
      try {
        return await this.#requests.strategy.respond(turn);
      } catch (error) {
        // Without this, the model would take the cancelled request up again in the next turn.
        if (turn.signal.aborted) {
          turn.history.add({ role: "assistant", content: `${totals.partialText}\n[Cancelled by the user.]`.trim() });
        }
        throw error;
      }
    });
  }

  /** Runs a turn and gives only its answer. Rejects with a `TurnError`, or the signal's reason. */
  async ask(input: string, options: SendOptions = {}): Promise<string> {
    for await (const event of this.send(input, options)) {
      if (event.type !== "turn_end" || event.outcome === "cancelled") continue;
      if (event.error) throw new TurnError(event.error.code, event.error.message);
      return event.answer;
    }
    throw options.signal?.reason ?? new Error("The conversation was closed.");
  }

  /** Runs a workflow as a turn. Nothing joins the history unless the workflow puts it there. */
  run(workflow: Workflow, options: SendOptions = {}): AsyncIterable<AgentEvent> {
    return this.#run(options, workflow);
  }

  /** Summarises the past now, to make room in the window. Ends with a `turn_end`, like a turn. */
  compact(options: Pick<SendOptions, "signal"> = {}): AsyncIterable<AgentEvent> {
    return this.#run(options, async (turn) => {
      await turn.prepare();
      const shrunk = await compact(turn, { always: true });
      if (!shrunk) turn.emit({ type: "notice", level: "info", message: "There is too little history to compact." });
      return { text: "" };
    });
  }

  /** Tells the model of something that happened outside the dialogue, along with the next message. */
  note(text: string): void {
    // Logged at once where possible, so that it survives a restart. Before the first message it waits, because a note
    // alone should not create a session.
    if (this.busy || this.entries.length === 0) this.#notes.push(text);
    else this.#history.addAside(text);
  }

  /**
   * Loads the model and has it read the prompt so far, so that the next turn starts at once. Never downloads, and
   * gives way to a turn. Events are those of a turn's start; a failure is a rejection with the `ModelError`.
   */
  async warmUp({
    signal,
    onEvent = () => {},
  }: {
    signal?: AbortSignal;
    onEvent?: (event: AgentEvent) => void;
  } = {}): Promise<void> {
    if (this.busy) return;
    this.#warming?.abort();
    const stop = new AbortController();
    const unlink = forwardAbort(signal, stop);
    this.#warming = stop;
    try {
      await this.#requests.prepare({ signal: stop.signal }, onEvent);
      // A strategy without tools builds its own requests, so only its opening messages are worth caching.
      const past = this.#requests.strategy.offersTools ? this.#history.view() : [];
      const request = this.#requests.request({ maxTokens: 1 }, [...past, { role: "user", content: "." }]);
      const { budget } = this.#requests;
      // The next turn will compact a history that is too long, so caching it now would be wasted.
      if (budget.small && budget.estimate(request) >= budget.window) return;
      await collectReply(this.model.stream(request, stop.signal), (event) => {
        if (event.type === "progress") onEvent(event);
      });
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      unlink();
    }
  }

  /** Cancels the running turn and closes the tools, if they are the conversation's own. The model stays open. */
  async close(): Promise<void> {
    this.#warming?.abort();
    this.#running?.stop.abort();
    await this.#running?.ended;
    if (this.tools !== this.#options.tools) await this.tools.close();
  }

  #run(
    options: SendOptions & Pick<Load, "message">,
    work: (turn: Turn, totals: TurnTotals) => Promise<Answer>,
  ): AsyncIterable<AgentEvent> {
    return eventStream<AgentEvent>(async (report, outer) => {
      const totals = new TurnTotals();
      if (this.busy) return report(totals.failed(new TurnError("busy", "This conversation is still in another turn.")));
      const stop = new AbortController();
      forwardAbort(outer, stop);
      const emit = (event: AgentEvent): void => {
        totals.see(event);
        report(event);
      };
      this.#history.onLogFailure = (message) => emit({ type: "notice", level: "warning", message });
      const ended = work(this.#turn(options, stop.signal, emit), totals).then(
        ({ text, truncated }) => totals.answered(text, truncated),
        (error: unknown) => (stop.signal.aborted ? totals.cancelled() : totals.failed(error)),
      );
      this.#running = { stop, ended };
      const end = await ended;
      this.#running = undefined;
      for (const text of this.#notes.splice(0)) this.note(text);
      report(end);
    }, options.signal);
  }

  #turn(
    { sampling = {}, steering, message }: SendOptions & Pick<Load, "message">,
    signal: AbortSignal,
    emit: (event: AgentEvent) => void,
  ): Turn {
    const system = (): readonly Message[] => this.#requests.request({}, []).messages;
    const settings = (): Sampling => this.#requests.sampling(sampling);
    let prepared: Promise<ModelInfo> | undefined;
    const turn: Turn = {
      model: this.model,
      tools: this.tools,
      history: this.#history,
      budget: this.#requests.budget,
      // These two depend on the strategy, which is known once the model is prepared.
      get system(): readonly Message[] {
        return system();
      },
      get sampling(): Sampling {
        return settings();
      },
      maxSteps: this.#options.maxSteps ?? DEFAULT_MAX_STEPS,
      maxTokens: sampling.maxTokens ?? this.sampling.maxTokens ?? DEFAULT_MAX_TOKENS,
      signal,
      steering,
      steps: 0,
      emit,
      prepare: () => {
        this.#warming?.abort();
        prepared ??= this.#requests.prepare({ signal, confirmDownload: this.#options.confirmDownload }, emit, message);
        return prepared;
      },
      resize: async (window) => {
        const changed = window !== this.#requests.budget.window;
        this.#requests.budget.window = window;
        if (!changed || !this.#requests.budget.small || !this.#options.strategy) return false;
        await this.#requests.chooseStrategy(await turn.prepare(), message);
        return true;
      },
      request: (cut) => this.#requests.request(sampling, this.#history.view(cut)),
      afterMessage: async (text) => this.#requests.strategy.afterMessage?.(turn, text),
      notesFor: async (call) => (await this.#requests.strategy.notesFor?.(turn, call)) ?? "",
    };
    return turn;
  }
}
