import { BashAgent, type BashAgentOptions } from "@gaia/bash-agent";
import { describeError, SessionError, type SessionStore, type ToolResult } from "@gaia/core";
import { ApiError, shuttingDown, tooManyRequests } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type ChatContext, KeptConversation, savedInstructions } from "./kept-conversation.ts";

/** An agent that one request has to itself until it calls `release`. */
export interface Lease {
  agent: BashAgent;
  release(): Promise<void>;
}

interface Slot {
  kept?: KeptConversation;
  /** The timer that will close it. It is set only while no request is using the conversation. */
  idle?: NodeJS.Timeout;
}

type Closable = BashAgent | KeptConversation;

/** The agents behind the requests: temporary ones, and those that are kept open under a session id. */
export class ConversationPool {
  readonly #options: BashAgentOptions;
  readonly #store: SessionStore;
  /** In the order of their last use. */
  readonly #slots = new Map<string, Slot>();
  readonly #open = new Set<Closable>();
  /** The closes that are under way, each with its session id if it has one. */
  readonly #closing = new Map<Promise<void>, string | undefined>();
  #closed = false;

  constructor(options: BashAgentOptions, store: SessionStore) {
    this.#options = options;
    this.#store = store;
  }

  /** Writes to the server's log. */
  readonly warn = (message: string): void => this.#options.onWarning?.(message);

  /** Returns the session's agent. Without an id, it opens a new agent, which is closed on release. */
  async lease(id: string | undefined, context: ChatContext): Promise<Lease> {
    if (id === undefined) {
      const { history, instructions } = context;
      const agent = await this.#track(await BashAgent.open({ ...this.#options, history, instructions }));
      return { agent, release: () => this.#close(agent) };
    }
    const kept = await this.#acquire(id, context.instructions);
    await kept.catchUp(context, this.#store).catch((error: unknown) => {
      this.#evict(id);
      throw error;
    });
    return { agent: kept.agent, release: async () => this.#release(id) };
  }

  /** Runs a tool in a kept conversation. */
  async call(id: string, tool: string, args: object, signal: AbortSignal): Promise<ToolResult> {
    const kept = await this.#acquire(id);
    return kept.call(tool, args, signal, this.warn).finally(() => this.#release(id));
  }

  /** Closes a kept conversation, so that its session can be deleted. False if none is open under that id. */
  async closeKept(id: string): Promise<boolean> {
    const wasKept = this.#slots.has(id);
    this.#throwIfBusy(id);
    this.#evict(id);
    await this.#waitUntilClosed(id);
    return wasKept;
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { idle } of this.#slots.values()) clearTimeout(idle);
    await Promise.all([...this.#closing.keys(), ...[...this.#open].map((each) => this.#close(each))]);
  }

  /** Marks an id as in use, and opens its conversation if need be. */
  async #acquire(id: string, instructions?: string): Promise<KeptConversation> {
    if (this.#closed) throw shuttingDown();
    this.#throwIfBusy(id);
    const limit = LIMITS.keptConversations;
    if ([...this.#slots.values()].filter(({ idle }) => !idle).length >= limit) {
      throw tooManyRequests("too_many_sessions", `All ${limit} open sessions are busy.`);
    }
    const slot: Slot = { kept: this.#slots.get(id)?.kept };
    this.#remove(id);
    this.#slots.set(id, slot);
    slot.kept ??= await this.#openKept(id, instructions).catch((error: unknown) => {
      this.#remove(id);
      throw error;
    });
    // Room is made only after opening, so that a request that fails does not close another caller's shell.
    const oldest = [...this.#slots].find(([, { idle }]) => idle);
    if (oldest && [...this.#slots.values()].filter(({ kept }) => kept).length > limit) this.#evict(oldest[0]);
    return slot.kept;
  }

  #release(id: string): void {
    const slot = this.#slots.get(id);
    if (slot && !this.#closed) slot.idle = setTimeout(() => this.#evict(id), LIMITS.idleMs).unref();
  }

  #throwIfBusy(id: string): void {
    const slot = this.#slots.get(id);
    if (slot && !slot.idle) throw new ApiError(409, "agent_busy", `The session ${id} is busy with another request.`);
  }

  #remove(id: string): void {
    clearTimeout(this.#slots.get(id)?.idle);
    this.#slots.delete(id);
  }

  #evict(id: string): void {
    const kept = this.#slots.get(id)?.kept;
    this.#remove(id);
    if (kept) void this.#close(kept, id);
  }

  async #openKept(id: string, given: string | undefined): Promise<KeptConversation> {
    await this.#waitUntilClosed(id);
    const session = await this.#store.open(id).catch((error: unknown) => {
      if (!(error instanceof SessionError) || error.code !== "not_found") throw error;
      return this.#store.create({ id, folder: this.#options.root });
    });
    for (const warning of session.warnings) this.warn(warning);
    // Saved instructions stay in the system prompt. `catchUp` adds newer ones as a note, which the model prefers.
    const instructions = savedInstructions(session.entries) ?? given;
    const reopened = session.entries.length > 0;
    const agent = await BashAgent.open({ ...this.#options, session, instructions });
    return this.#track(new KeptConversation(agent, instructions, reopened));
  }

  async #track<Opened extends Closable>(opened: Opened): Promise<Opened> {
    this.#open.add(opened);
    if (!this.#closed) return opened;
    await this.#close(opened);
    throw shuttingDown();
  }

  async #waitUntilClosed(id: string): Promise<void> {
    await Promise.all([...this.#closing].flatMap(([closing, of]) => (of === id ? closing : [])));
  }

  async #close(opened: Closable, id?: string): Promise<void> {
    if (!this.#open.delete(opened)) return;
    const closing = opened
      .close()
      .catch((error: unknown) => this.warn(`A conversation did not close cleanly: ${describeError(error)}`));
    this.#closing.set(closing, id);
    await closing;
    this.#closing.delete(closing);
  }
}
