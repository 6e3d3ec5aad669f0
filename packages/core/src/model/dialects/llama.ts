import type { Parser } from "./cursor.ts";
import type { Dialect, TaggedDialect, WrittenCall } from "./dialect.ts";
import { HERMES } from "./hermes.ts";
import { readJsonCalls, readOpenedJsonCalls } from "./json-call.ts";

/** Llama 3, where a server passes its marker on. */
export const LLAMA: Dialect = {
  call: { open: "<|python_tag|>", close: "<|eom_id|>" },
  turnEnds: ["<|eot_id|>"],
  readCalls: readOpenedJsonCalls,
};

/** Llama 3 as it usually writes: a reply that is nothing but `{"name": …, "parameters": …}`. */
export const BARE_LLAMA: TaggedDialect = {
  thought: HERMES.thought,
  call: { open: "", close: "<|eom_id|>" },
  turnEnds: LLAMA.turnEnds,
  *readCalls(source): Parser<WrittenCall[] | undefined> {
    yield* source.cursor.takeWhile(/[\s;]/);
    return yield* readJsonCalls(source, false);
  },
  syntax: HERMES.syntax,
  forcedCall: '{"name": "',
};
