import type { Parser } from "../dialects/cursor.ts";
import type { CallSource, WrittenCall } from "../dialects/dialect.ts";
import { TOOL_RESPONSE } from "../dialects/hermes.ts";
import { TURN_ENDS } from "../dialects/table.ts";
import { type CallRun, readCallRun } from "./call-run.ts";
import { Prose } from "./prose.ts";
import { passLateThought, passLoneClose } from "./thoughts.ts";

/** A model that is not stopped after a call goes on to invent its result, and a weak one may open with one. */
const RESULT_MARKERS = [TOOL_RESPONSE.open, "<|tool_response>"];

export interface CallListener {
  onText: (text: string) => void;
  onThought: (text: string) => void;
  /** All that was found so far has turned out to be thinking. This is its whole text, calls included. */
  onLoneClose: (thoughts: string) => void;
  onCalls: (calls: WrittenCall[]) => void;
}

/**
 * Splits the text or the reasoning of a reply into prose and calls. Whitespace is held back, so that it can be dropped
 * along with a call next to it.
 */
export function* findCalls(source: CallSource, channel: "text" | "reasoning", listener: CallListener): Parser<void> {
  const { cursor } = source;
  const hasTools = source.tools.length > 0;
  let prose = new Prose();
  const show = (text: string): void => {
    listener.onText(text);
    prose.add(text);
  };
  let afterCall = false;
  for (;;) {
    const gap = yield* cursor.spaces();
    const start = cursor.position;
    const next = yield* cursor.peek();
    if (afterCall && next === "") return;
    if (hasTools && (afterCall || start === gap.length) && (yield* cursor.take(...RESULT_MARKERS))) return;
    const beginsWord = gap !== "" || !/\w/.test(cursor.text[start - 1] ?? "");
    const beginsLine = gap.includes("\n") || start === gap.length;
    const isInSentence = (): boolean => gap === " " && prose.isDescribing;

    if (next === "<" && !prose.quotes(gap)) {
      if (channel === "text" && (yield* passLoneClose(cursor))) {
        listener.onLoneClose(cursor.text.slice(0, start).trim());
        yield* cursor.spaces();
        cursor.dropPassed();
        prose = new Prose();
        afterCall = false;
        continue;
      }
      if (!isInSentence() && (yield* passLateThought(cursor, beginsLine, listener.onThought))) {
        show(gap);
        continue;
      }
    }
    if (hasTools && (/[<[{`]/.test(next) || (beginsWord && /[ct]/.test(next))) && !prose.quotes(gap)) {
      const inSentence = isInSentence();
      if (!inSentence && (yield* cursor.attempt(readTurnEnd(source)))) return;
      const allowUnmarked =
        /[[{`]/.test(next) && beginsLine && (prose.isEmpty || (prose.announcesAction && !/\bshow/i.test(prose.leadIn)));
      const run = yield* cursor.attempt(readCallRun(source, allowUnmarked));
      if (run && !inSentence && (yield* isMeant(source, run, prose, channel))) {
        listener.onCalls(run.calls);
        afterCall = true;
        continue;
      }
    }
    if (cursor.position === start) cursor.position += next.length;
    show((afterCall && prose.isEmpty ? "" : gap) + cursor.since(start));
    afterCall = false;
    if (next === "") return;
  }
}

function* readTurnEnd({ cursor }: CallSource): Parser<true | undefined> {
  if (!(yield* cursor.take(...TURN_ENDS))) return undefined;
  yield* cursor.spaces();
  return (yield* cursor.peek()) === "" || undefined;
}

/** Whether calls are meant to run, going by the words before and after them. */
function* isMeant({ cursor }: CallSource, run: CallRun, prose: Prose, channel: "text" | "reasoning"): Parser<boolean> {
  if (prose.announcesExample) return false;
  const end = cursor.position;
  const gap = yield* cursor.spaces();
  const isLast = (yield* cursor.peek()) === "" || (yield* cursor.take(...RESULT_MARKERS)) !== undefined;
  cursor.position = end;
  if (isLast) return true;
  // If the reasoning continues after a call, the model was only drafting that call.
  if (!run.marked || channel === "reasoning") return false;
  return prose.announcesAction || (gap.includes("\n") && !prose.leadIn.endsWith(":"));
}
