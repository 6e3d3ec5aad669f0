import type { BashAgent } from "@gaia/bash-agent";
import { clipMiddle, type Message, type SessionEntry, type SessionStore, type ToolResult } from "@gaia/core";

/** The model is shown the caller's latest direct tool calls, up to this many, each cut to this length. */
const MAX_REPORTED_CALLS = 5;
const MAX_CALL_LENGTH = 600;
const INSTRUCTIONS_MARK = "[Instructions from now on:\n";
const NEW_SHELL = "The session was reopened with a new shell: earlier variables, functions and jobs are gone.";

/** What a chat request brings beside its new message. */
export interface ChatContext {
  history?: Message[];
  instructions?: string;
}

/** The client's system text, as a session last recorded it. */
export function savedInstructions(entries: readonly SessionEntry[]): string | undefined {
  const notes = entries.flatMap((entry) => (entry.type === "message" && entry.aside ? entry.message.content : []));
  return notes.findLast((note) => note.startsWith(INSTRUCTIONS_MARK))?.slice(INSTRUCTIONS_MARK.length, -1);
}

/** An agent with a session, used by one chat or direct tool call at a time. */
export class KeptConversation {
  readonly agent: BashAgent;
  #instructions: string | undefined;
  #unreportedCalls: string[] = [];
  #calledDirectly = false;
  /** Set until the caller has been told that the session was reopened with a new shell. */
  #reopened: boolean;

  /** `instructions` are those in the agent's system prompt. */
  constructor(agent: BashAgent, instructions: string | undefined, reopened: boolean) {
    this.#reopened = reopened;
    this.agent = agent;
    this.#instructions = instructions;
  }

  /** Before a chat, adds what the model has not seen: the client's history, new instructions and direct calls. */
  async catchUp({ history = [], instructions }: ChatContext, store: SessionStore): Promise<void> {
    const { agent } = this;
    const { session } = agent;
    if (session && history.length > 0 && agent.conversation.entries.length === 0) {
      // Reopening the session keeps the shell, which tool calls may have used already.
      this.#saveState();
      for (const message of history) {
        session.append({ type: "message", message: { ...message, content: message.content.toWellFormed() } });
      }
      await agent.useSession(undefined);
      await agent.useSession(await store.open(session.id));
    }
    if (instructions !== undefined && instructions !== this.#instructions) this.#instruct(instructions);
    const calls = this.#unreportedCalls.splice(0).join("\n\n");
    if (calls !== "") agent.conversation.note(`[For your information, I ran tools myself. The latest:\n${calls}]`);
  }

  /** Runs a tool without approval, as a turn that can be undone. */
  async call(name: string, args: object, signal: AbortSignal, warn: (message: string) => void): Promise<ToolResult> {
    const { undo, tools } = this.agent;
    const label = clipMiddle(`${name} ${JSON.stringify(args)}`, MAX_CALL_LENGTH / 2);
    this.#calledDirectly = true;
    const result = await undo.around(label, () => tools.call(name, args, { approved: true, signal }), warn);
    this.#unreportedCalls = [...this.#unreportedCalls, `${label}\n${clipMiddle(result.text, MAX_CALL_LENGTH)}`].slice(
      -MAX_REPORTED_CALLS,
    );
    if (!this.#reopened || name !== "bash_execute" || !result.ok) return result;
    this.#reopened = false;
    const notes = Array.isArray(result.data.notes) ? result.data.notes : [];
    return { ...result, data: { ...result.data, notes: [NEW_SHELL, ...notes] } };
  }

  /** Saves what the session does not hold yet, and closes the agent. */
  async close(): Promise<void> {
    const { agent } = this;
    try {
      await agent.conversation.close();
      this.#saveState();
      const instructions = this.#instructions;
      const unsaved = instructions?.toWellFormed() !== savedInstructions(agent.conversation.entries);
      if (instructions !== undefined && unsaved) this.#instruct(instructions);
    } finally {
      await agent.close();
    }
  }

  #instruct(instructions: string): void {
    this.agent.conversation.note(`${INSTRUCTIONS_MARK}${instructions}]`);
    this.#instructions = instructions;
  }

  /** Saves the working folder and the files read after direct calls. The conversation does so only for the model's. */
  #saveState(): void {
    const { cwd, seen, workspace } = this.agent.tools.state;
    if (!this.#calledDirectly) return;
    this.agent.session?.append({ type: "state", root: workspace.root, cwd, seen: Object.fromEntries(seen) });
  }
}
