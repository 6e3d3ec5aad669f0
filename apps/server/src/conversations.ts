import { BashAgent, type BashAgentOptions } from "@gaia/bash-agent";
import { type Message, SessionError, type SessionStore } from "@gaia/core";
import { ApiError, shuttingDown } from "./errors.ts";
import type { Limits } from "./limits.ts";

/** What a request brings to a conversation that has to be opened for it. */
export interface Seed {
  history?: Message[];
  instructions?: string;
}

/** An agent that one request has to itself until it calls `release`. */
export interface Lease {
  agent: BashAgent;
  release(): Promise<void>;
}

interface Kept {
  agent?: BashAgent;
  instructions?: string;
  /** Set while no request holds it. */
  idle?: NodeJS.Timeout;
}

/** The agents behind the requests: throw-away ones, and those kept under a session id. */
export class Conversations {
  readonly #options: BashAgentOptions;
  readonly #store: SessionStore;
  readonly #limits: Limits;
  /** In the order of their last use. */
  readonly #kept = new Map<string, Kept>();
  readonly #open = new Set<BashAgent>();
  readonly #closing = new Set<Promise<void>>();
  #closed = false;

  constructor(options: BashAgentOptions, store: SessionStore, limits: Limits) {
    this.#options = options;
    this.#store = store;
    this.#limits = limits;
  }

  /** A new agent that is closed on release or, with an id, the kept one. */
  async lease(id: string | undefined, seed: Seed = {}): Promise<Lease> {
    if (id !== undefined) return this.#leaseKept(id, seed);
    const agent = await this.#openAgent({ history: seed.history, instructions: seed.instructions });
    return { agent, release: () => this.#closeAgent(agent) };
  }

  /** Closes a kept conversation, so that its session can be deleted. False if none is open under that id. */
  async forget(id: string): Promise<boolean> {
    const wasKept = this.#kept.has(id);
    if (wasKept) this.#drop(id, this.#claim(id));
    await Promise.all(this.#closing);
    return wasKept;
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { idle } of this.#kept.values()) clearTimeout(idle);
    await Promise.all([...this.#closing, ...[...this.#open].map((agent) => this.#closeAgent(agent))]);
  }

  async #leaseKept(id: string, { history = [], instructions }: Seed): Promise<Lease> {
    const kept = this.#claim(id);
    try {
      if (!kept.agent) {
        // The same session may still be closing.
        await Promise.all(this.#closing);
        const session = await this.#store.open(id).catch((error: unknown) => {
          if (!(error instanceof SessionError) || error.code !== "not_found") throw error;
          return this.#store.create({ id, folder: this.#options.root });
        });
        kept.agent = await this.#openAgent({
          session,
          instructions,
          history: session.entries.length === 0 ? history : [],
        });
        kept.instructions = instructions;
      }
    } catch (error) {
      this.#kept.delete(id);
      throw error;
    }
    const { agent } = kept;
    if (instructions !== undefined && instructions !== kept.instructions) {
      agent.conversation.note(`[Instructions from now on:\n${instructions}]`);
      kept.instructions = instructions;
    }
    const release = async (): Promise<void> => {
      if (!this.#closed) kept.idle = setTimeout(() => this.#drop(id, kept), this.#limits.idleMs).unref();
    };
    return { agent, release };
  }

  /** Marks an id as in use, making room for it if it is new. */
  #claim(id: string): Kept {
    const known = this.#kept.get(id);
    if (known && !known.idle) throw new ApiError(409, "agent_busy", `The session ${id} is busy with another request.`);
    if (!known && this.#kept.size >= this.#limits.keptConversations) {
      const oldest = [...this.#kept].find(([, other]) => other.idle);
      if (!oldest)
        throw new ApiError(429, "too_many_sessions", `All ${this.#kept.size} kept conversations are busy.`, {
          "retry-after": "1",
        });
      this.#drop(...oldest);
    }
    const kept = known ?? {};
    clearTimeout(kept.idle);
    kept.idle = undefined;
    this.#kept.delete(id);
    this.#kept.set(id, kept);
    return kept;
  }

  #drop(id: string, { agent, idle }: Kept): void {
    clearTimeout(idle);
    this.#kept.delete(id);
    if (agent) void this.#closeAgent(agent);
  }

  async #openAgent(options: Partial<BashAgentOptions>): Promise<BashAgent> {
    const agent = await BashAgent.open({ ...this.#options, ...options });
    this.#open.add(agent);
    if (!this.#closed) return agent;
    await this.#closeAgent(agent);
    throw shuttingDown();
  }

  async #closeAgent(agent: BashAgent): Promise<void> {
    if (!this.#open.delete(agent)) return;
    const closing = agent
      .close()
      .catch((error: unknown) => this.#options.onWarning?.(`A conversation did not close cleanly: ${error}`));
    this.#closing.add(closing);
    await closing;
    this.#closing.delete(closing);
  }
}
