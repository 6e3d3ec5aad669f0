import { BashAgent, type BashAgentOptions } from "@gaia/bash-agent";
import { describeError, SessionError, type SessionStore, type ToolResult } from "@gaia/core";
import { ApiError, shuttingDown } from "./errors.ts";
import { KeptConversation, type Seed, savedInstructions } from "./kept-conversation.ts";
import { LIMITS } from "./limits.ts";

/** An agent that one request has to itself until it calls `release`. */
export interface Lease {
  agent: BashAgent;
  release(): Promise<void>;
}

interface Slot {
  kept?: KeptConversation;
  /** Set while no request holds it. */
  idle?: NodeJS.Timeout;
}

type Closable = BashAgent | KeptConversation;

/** The agents behind the requests: throw-away ones, and those kept under a session id. */
export class Conversations {
  readonly #options: BashAgentOptions;
  readonly #store: SessionStore;
  /** In the order of their last use. */
  readonly #slots = new Map<string, Slot>();
  readonly #open = new Set<Closable>();
  /** With the session id, where there is one. */
  readonly #closing = new Map<Promise<void>, string | undefined>();
  #closed = false;

  constructor(options: BashAgentOptions, store: SessionStore) {
    this.#options = options;
    this.#store = store;
  }

  /** Tells whoever runs the server. */
  readonly warn = (message: string): void => this.#options.onWarning?.(message);

  /** For a chat: a new agent that is closed on release or, with an id, the kept one. */
  async lease(id: string | undefined, seed: Seed): Promise<Lease> {
    if (id === undefined) {
      const { history, instructions } = seed;
      const agent = await this.#track(await BashAgent.open({ ...this.#options, history, instructions }));
      return { agent, release: () => this.#close(agent) };
    }
    const kept = await this.#take(id, seed.instructions);
    await kept.catchUp(seed, this.#store).catch((error: unknown) => {
      this.#drop(id);
      throw error;
    });
    return { agent: kept.agent, release: async () => this.#giveBack(id) };
  }

  /** Runs a tool in a kept conversation. */
  async call(id: string, tool: string, args: object, signal: AbortSignal): Promise<ToolResult> {
    const kept = await this.#take(id);
    return kept.call(tool, args, signal, this.warn).finally(() => this.#giveBack(id));
  }

  /** Closes a kept conversation, so that its session can be deleted. False if none is open under that id. */
  async forget(id: string): Promise<boolean> {
    const wasKept = this.#slots.has(id);
    this.#mustBeFree(id);
    this.#drop(id);
    await this.#closingOf(id);
    return wasKept;
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { idle } of this.#slots.values()) clearTimeout(idle);
    await Promise.all([...this.#closing.keys(), ...[...this.#open].map((each) => this.#close(each))]);
  }

  /** Marks an id as in use, and opens its conversation if need be. */
  async #take(id: string, instructions?: string): Promise<KeptConversation> {
    if (this.#closed) throw shuttingDown();
    this.#mustBeFree(id);
    const limit = LIMITS.keptConversations;
    if ([...this.#slots.values()].filter(({ idle }) => !idle).length >= limit) {
      throw new ApiError(429, "too_many_sessions", `All ${limit} kept conversations are busy.`, { "retry-after": "1" });
    }
    const slot: Slot = { kept: this.#slots.get(id)?.kept };
    this.#remove(id);
    this.#slots.set(id, slot);
    slot.kept ??= await this.#openKept(id, instructions).catch((error: unknown) => {
      this.#remove(id);
      throw error;
    });
    // Only now, so that a request that fails costs nobody their shell.
    const oldest = [...this.#slots].find(([, { idle }]) => idle);
    if (oldest && [...this.#slots.values()].filter(({ kept }) => kept).length > limit) this.#drop(oldest[0]);
    return slot.kept;
  }

  #giveBack(id: string): void {
    const slot = this.#slots.get(id);
    if (slot && !this.#closed) slot.idle = setTimeout(() => this.#drop(id), LIMITS.idleMs).unref();
  }

  #mustBeFree(id: string): void {
    const slot = this.#slots.get(id);
    if (slot && !slot.idle) throw new ApiError(409, "agent_busy", `The session ${id} is busy with another request.`);
  }

  #remove(id: string): void {
    clearTimeout(this.#slots.get(id)?.idle);
    this.#slots.delete(id);
  }

  #drop(id: string): void {
    const kept = this.#slots.get(id)?.kept;
    this.#remove(id);
    if (kept) void this.#close(kept, id);
  }

  async #openKept(id: string, given: string | undefined): Promise<KeptConversation> {
    await this.#closingOf(id);
    const session = await this.#store.open(id).catch((error: unknown) => {
      if (!(error instanceof SessionError) || error.code !== "not_found") throw error;
      return this.#store.create({ id, folder: this.#options.root });
    });
    for (const warning of session.warnings) this.warn(warning);
    // New instructions follow saved ones as a note, since the model heeds the later of the two.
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

  async #closingOf(id: string): Promise<void> {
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
