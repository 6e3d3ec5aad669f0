import { needsPrograms } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { HELD_OUT } from "../commands/held-out.ts";
import { judge } from "../commands/judge.ts";
import { TUNING } from "../commands/tuning.ts";

it("has 40 held-out requests, and none of them in the tuning set", () => {
  const sentences = new Set([...HELD_OUT, ...TUNING].map(({ sentence }) => sentence));
  expect([HELD_OUT.length, sentences.size]).toEqual([40, 40 + TUNING.length]);
});

it.for([...HELD_OUT, ...TUNING])("$name passes with its reference, and fails with true", async (request, context) => {
  needsPrograms(context, "bwrap", "jq", "free");
  const verdicts = await Promise.all([judge(request, request.reference), judge(request, "true")]);
  expect(verdicts).toEqual([undefined, expect.any(String)]);
});

it("fails a right answer that also changes something else", async (context) => {
  needsPrograms(context, "bwrap");
  const [request] = TUNING;
  expect(await judge(request, `${request.reference}; rm 'cache/b c.tmp'`)).toBe("it changed cache/b c.tmp");
});
