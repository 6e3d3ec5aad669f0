import fc from "fast-check";
import { expect, it } from "vitest";
import { clipToTokens, estimateTokens } from "../src/index.ts";

it.for([
  ["digits", "0123456789", 1],
  ["CJK", "鬱鑫龘齉", 3],
  ["emoji", "🦀🧬", 4],
  ["base64", "q8Zk+Xv1R/0pTmN7", 0.9],
])("counts %s as a vocabulary that hardly knows them would", ([, text, perCharacter]) => {
  expect(estimateTokens(text)).toBeGreaterThanOrEqual([...text].length * perCharacter);
});

it("does not waste the window on English", () => {
  const text = "Move the old reports into the archive folder and list what is left.";
  expect(estimateTokens(text)).toBeLessThan(text.length / 2.5);
});

it("cuts any text to its tokens, between characters, and leaves alone what fits", () => {
  const text = fc.string({
    unit: fc.constantFrom("the ", "7", "錯", "🦀", "\n", "    ", "$("),
    maxLength: 400,
    size: "max",
  });
  const property = fc.property(text, fc.integer({ min: -5, max: 300 }), (whole, tokens) => {
    const kept = clipToTokens(whole, tokens);
    expect(estimateTokens(kept)).toBeLessThanOrEqual(Math.max(tokens, 0));
    expect(kept.isWellFormed()).toBe(true);
    if (estimateTokens(whole) <= tokens) expect(kept).toBe(whole);
    else if (tokens >= 40) expect(kept).toContain("left out");
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
