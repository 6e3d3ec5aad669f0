import type { Parser } from "./cursor.ts";
import type { TaggedDialect, WrittenCall } from "./dialect.ts";
import { readJsonArguments, readJsonCalls } from "./json-call.ts";

const CALLS = "[TOOL_CALLS]";

/** Mistral: `[TOOL_CALLS]` and a JSON list, or from Small 3.2 on `[TOOL_CALLS]name[ARGS]{…}`. They end the reply. */
export const MISTRAL: TaggedDialect = {
  thought: { open: "[THINK]", close: "[/THINK]" },
  call: { open: CALLS, close: "</s>" },
  turnEnds: [],
  *readCalls(source, opened): Parser<WrittenCall[] | undefined> {
    const { cursor } = source;
    if (!opened) return undefined;
    // Each further call has a marker of its own.
    yield* cursor.take(CALLS);
    const name = yield* cursor.takeWhile(/[\w.-]/);
    if (name === "") return yield* readJsonCalls(source, true);
    if (yield* cursor.take("[CALL_ID]")) yield* cursor.takeWhile(/\w/);
    return (yield* cursor.take("[ARGS]")) ? [yield* readJsonArguments(source, name)] : undefined;
  },
  syntax: [CALLS, "[CALL_ID]", "[ARGS]", "[THINK]", "[/THINK]"],
  forcedCall: CALLS,
};
