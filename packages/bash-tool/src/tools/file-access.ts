import { createHash } from "node:crypto";
import { TaskQueue, untilAborted } from "@gaia/core";
import { inTime, unlessAborted } from "../deadline.ts";
import type { Session } from "../session.ts";

/** One file in an open sandbox, for the length of a call. */
export interface FileCall {
  session: Session;
  path: string;
  signal: AbortSignal;
}

/** Runs the file tools' calls in order, and remembers which version of each file the model has seen. */
export class FileAccess {
  readonly #session: () => Promise<Session>;
  readonly #timeoutMs: number;
  readonly #seen = new Map<string, string>();
  readonly #queue = new TaskQueue();

  constructor(session: () => Promise<Session>, timeoutMs: number) {
    this.#session = session;
    this.#timeoutMs = timeoutMs;
  }

  /** The AI SDK starts all the calls of a step at once; two edits of one file would lose one of them. */
  use<Value>(path: string, signal: AbortSignal | undefined, work: (call: FileCall) => Promise<Value>): Promise<Value> {
    const result = this.#queue.add(async () => {
      const session = await unlessAborted(signal, this.#session);
      return inTime({ signal, timeoutMs: this.#timeoutMs }, `The work on ${path}`, async (stop) =>
        work({ session, path: await session.resolve(path), signal: stop }),
      );
    }, signal);
    return signal ? untilAborted(result, signal) : result;
  }

  hasSeen(path: string): boolean {
    return this.#seen.has(path);
  }

  saw(path: string, content: string): void {
    this.#seen.set(path, hashOf(content));
  }

  /** Throws if the model has seen the file, and `content` is not what it saw. */
  refuseIfStale(path: string, content: string): void {
    const then = this.#seen.get(path);
    const now = hashOf(content);
    if (then === undefined || then === now) return;
    throw new Error(
      `${path} has changed since you last read or wrote it (hash ${then.slice(0, 12)}, now ${now.slice(0, 12)}). ` +
        "It was left untouched. Read it again, then repeat the change.",
    );
  }
}

function hashOf(content: string): string {
  return createHash("sha256").update(content).digest("hex");
}
