import type { ModelEvent, ToolSpec } from "../chat-model.ts";
import { Feed, type Parser } from "./cursor.ts";
import { argumentsOf, type CallSource, type TaggedDialect, type WrittenCall } from "./dialect.ts";

/** Reads a call in a known dialect as it arrives, from just after its opening marker to the end of its closing one. */
export class CallReader {
  readonly #feed: Feed;
  readonly #events: ModelEvent[] = [];
  #length: number | undefined;

  constructor(dialect: TaggedDialect, tools: readonly ToolSpec[]) {
    const onValue = (name: string, text: string): void => {
      const last = this.#events.at(-1);
      if (last?.type === "call_delta" && last.name === name) last.text += text;
      else if (name !== "") this.#events.push({ type: "call_delta", name, text });
    };
    this.#feed = new Feed((cursor) => this.#read(dialect, { cursor, tools, onValue }));
  }

  /** Once the call has ended, how many of the pushed characters belong to it. */
  get length(): number | undefined {
    return this.#length;
  }

  push(text: string): ModelEvent[] {
    this.#feed.push(text);
    return this.#events.splice(0);
  }

  /** Ends the call where the reply does. */
  end(): ModelEvent[] {
    this.#feed.end();
    return this.#events.splice(0);
  }

  *#read(dialect: TaggedDialect, source: CallSource): Parser<void> {
    const { cursor } = source;
    const calls: WrittenCall[] = [];
    for (;;) {
      yield* cursor.spaces();
      const start = cursor.position;
      const more = (yield* cursor.attempt(dialect.readCalls(source, true))) ?? [];
      calls.push(...more.filter(({ name }) => name !== ""));
      if (more.length > 0 && more.every(({ args }) => args)) continue;
      // A stray quote may have carried the reader past the end of the call.
      cursor.position = start;
      break;
    }
    yield* cursor.passTo([dialect.call.close]);
    for (const call of calls) this.#events.push({ type: "call", name: call.name, arguments: argumentsOf(call) });
    if (calls.length === 0) this.#events.push({ type: "text", text: dialect.call.open + cursor.since(0) });
    this.#length = cursor.position;
  }
}
