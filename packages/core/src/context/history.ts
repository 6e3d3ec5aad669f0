import type { Message } from "../model/chat-model.ts";
import type { MessageEntry, SessionEntry, SessionLog } from "../sessions/entries.ts";
import type { FileVersion, ToolState } from "../tools/tool-state.ts";
import { describeError } from "../workspace/file-errors.ts";
import { asInstructions, viewWithInstructions } from "./instructions.ts";
import type { Cut } from "./view.ts";

/** All that was said in a conversation, kept in step with its log. */
export class History {
  readonly entries: MessageEntry[] = [];
  cut: Cut = { trimBefore: 0 };
  /** Told once when the log stops taking entries. */
  onLogFailure: (message: string) => void = () => {};
  readonly #log: SessionLog | undefined;
  readonly #state: ToolState;
  readonly #loggedSeen = new Map<string, FileVersion>();
  #loggedCwd: string;
  #logFailing = false;

  /** Replays the log, into the tools' state too. */
  constructor(log: SessionLog | undefined, state: ToolState) {
    this.#log = log;
    this.#state = state;
    for (const entry of log?.entries ?? []) this.#apply(entry);
    for (const [path, version] of this.#loggedSeen) state.seen.set(path, version);
    this.#loggedCwd = state.cwd;
  }

  get messages(): Message[] {
    return this.entries.map((entry) => entry.message);
  }

  /** What the model sees, or would see after another cut. */
  view(cut: Cut = this.cut): Message[] {
    return viewWithInstructions(this.messages, cut);
  }

  add(message: Message, details: Omit<MessageEntry, "type" | "message"> = {}): void {
    const content = message.content.toWellFormed();
    this.#record({ type: "message", message: { ...message, content }, ...details });
  }

  /** Adds a message that the agent wrote to steer the model. It has the user's role, but is marked as an `aside`. */
  addAside(content: string): void {
    this.add({ role: "user", content }, { aside: true });
  }

  /** Gives the model instructions on the user's behalf. Compaction keeps them, as it does those from a tool. */
  addInstructions(title: string, text: string): void {
    this.addAside(asInstructions(title, text));
  }

  applyCut(cut: Cut): void {
    this.#record({ type: "compaction", ...cut });
  }

  /** Logs the current directory and the file versions seen, if they have changed. */
  saveState(): void {
    const { cwd, seen, workspace } = this.#state;
    const fresh = [...seen].filter(([path, version]) => this.#loggedSeen.get(path)?.hash !== version.hash);
    if (fresh.length === 0 && cwd === this.#loggedCwd) return;
    this.#loggedCwd = cwd;
    this.#record({ type: "state", root: workspace.root, cwd, seen: Object.fromEntries(fresh) });
  }

  #apply(entry: SessionEntry): void {
    if (entry.type === "message") this.entries.push(entry);
    else if (entry.type === "compaction") this.cut = entry;
    else {
      for (const [path, version] of Object.entries(entry.seen)) this.#loggedSeen.set(path, version);
      // Resumed in another folder, work goes on where the user now is.
      const { root } = this.#state.workspace;
      this.#state.cwd = entry.root === root ? entry.cwd : root;
    }
  }

  #record(entry: SessionEntry): void {
    this.#apply(entry);
    try {
      this.#log?.append(entry);
      this.#logFailing = false;
    } catch (error) {
      if (!this.#logFailing) this.onLogFailure(`The session is not being saved: ${describeError(error)}.`);
      this.#logFailing = true;
    }
  }
}
