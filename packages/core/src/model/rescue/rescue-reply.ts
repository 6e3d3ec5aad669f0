import type { ModelEvent, ToolSpec } from "../chat-model.ts";
import type { Reply } from "../collect.ts";
import { Feed } from "../dialects/cursor.ts";
import type { WrittenCall } from "../dialects/dialect.ts";
import { findCalls } from "./find-calls.ts";
import { restore } from "./markers.ts";
import { settleCalls } from "./settle-calls.ts";
import { splitThoughts } from "./thoughts.ts";

type Channel = "text" | "reasoning";
type Piece = Extract<ModelEvent, { text: string }>;

/** Rewrites the events of one reply. Its calls are held until the finish, when all copies of them are known. */
export class ReplyRescue {
  readonly #tools: readonly ToolSpec[];
  readonly #native: Reply["calls"] = [];
  /** Native calls that came before a lone `</think>`. */
  readonly #drafted: Reply["calls"] = [];
  readonly #written: Record<Channel, WrittenCall[]> = { text: [], reasoning: [] };
  readonly #finders: Partial<Record<Channel, Feed>> = {};
  readonly #lastShown: Record<Channel, string> = { text: "", reasoning: "" };
  readonly #thoughts = new Feed((cursor) => splitThoughts(cursor, (channel, text) => this.#route(channel, text)));
  #pieces: Piece[] = [];
  #answered = false;

  constructor(tools: readonly ToolSpec[]) {
    this.#tools = tools;
  }

  *see(event: ModelEvent): Generator<ModelEvent> {
    if (event.type === "text") this.#thoughts.push(event.text);
    else if (event.type === "reasoning") this.#route("reasoning", event.text);
    else if (event.type === "call") this.#native.push(event);
    else if (event.type !== "finish") yield event;
    else {
      this.#thoughts.end();
      this.#close("reasoning");
      this.#close("text");
    }
    const pieces = this.#pieces;
    this.#pieces = [];
    yield* pieces;
    if (event.type !== "finish") return;

    // A call at the end of the thoughts counts only if the model then did nothing else.
    const acted = this.#answered || this.#native.length > 0 || this.#written.text.length > 0;
    const written = this.#written[acted ? "text" : "reasoning"];
    const native = acted ? this.#native : this.#drafted;
    for (const call of settleCalls(native, written, event.reason, this.#tools)) yield { type: "call", ...call };
    yield event;
  }

  #route(channel: Channel, text: string): void {
    if (text === "") return;
    if (channel === "text") this.#close("reasoning");
    this.#finder(channel).push(text);
  }

  #finder(channel: Channel): Feed {
    const onValue = (name: string, text: string): void => {
      if (name !== "") this.#add({ type: "call_delta", name, text });
    };
    this.#finders[channel] ??= new Feed((cursor) =>
      findCalls({ cursor, tools: this.#tools, onValue }, channel, {
        onText: (text) => this.#show(channel, text),
        onThought: (text) => this.#show("reasoning", text),
        onLoneClose: (thoughts) => this.#takeBackText(thoughts),
        onCalls: (written) => this.#written[channel].push(...written),
      }),
    );
    return this.#finders[channel];
  }

  #takeBackText(thoughts: string): void {
    this.#written.text = [];
    this.#drafted.push(...this.#native.splice(0));
    this.#answered = false;
    this.#lastShown.text = "";
    if (thoughts !== "") this.#pieces.push({ type: "reasoning", text: "", replacesText: true });
    this.#route("reasoning", thoughts);
    this.#close("reasoning");
  }

  #close(channel: Channel): void {
    this.#finders[channel]?.end();
    this.#finders[channel] = undefined;
  }

  #show(channel: Channel, raw: string): void {
    const text = restore(raw, this.#lastShown[channel]);
    if (text !== "") this.#add({ type: channel, text });
    if (raw !== "") this.#lastShown[channel] = raw;
    this.#answered ||= channel === "text" && text.trim() !== "";
  }

  #add(piece: Piece): void {
    const last = this.#pieces.at(-1);
    const nameOf = (each: Piece): string => (each.type === "call_delta" ? each.name : "");
    if (last?.type === piece.type && nameOf(last) === nameOf(piece)) last.text += piece.text;
    else this.#pieces.push(piece);
  }
}
