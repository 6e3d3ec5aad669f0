import type { Parser } from "./cursor.ts";
import type { CallSource, Dialect, WrittenCall } from "./dialect.ts";
import { readJsonArguments } from "./json-call.ts";

/** gpt-oss, which writes thoughts, calls and answers in channels. */
export const HARMONY: Dialect = {
  thought: { open: "<|channel|>analysis<|message|>", close: "<|end|>" },
  answerOpeners: ["<|start|>assistant", "<|channel|>final<|message|>"],
  call: { close: "<|call|>" },
  turnEnds: ["<|return|>"],
  *readCalls(source): Parser<WrittenCall[] | undefined> {
    const call = yield* readHarmonyCall(source);
    return call && [call];
  },
};

/** The recipient comes before or after the channel: `to=functions.name<|channel|>…<|message|>{…}`. */
function* readHarmonyCall(source: CallSource): Parser<WrittenCall | undefined> {
  const { cursor } = source;
  const markers = ["<|start|>assistant", "<|channel|>commentary", "<|channel|>analysis"];
  while (yield* cursor.take(...markers)) yield* cursor.spaces();
  if (!(yield* cursor.take("to=functions."))) return undefined;
  const name = yield* cursor.takeWhile(/[\w.-]/);
  const header = yield* cursor.takeWhile(/[\w<|> ]/);
  yield* cursor.spaces();
  const next = yield* cursor.peek();
  if (next === "" && header.includes("<")) return { name };
  return next === "{" && header.includes("<|message|>") ? yield* readJsonArguments(source, name) : undefined;
}
