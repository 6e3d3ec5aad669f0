import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyEdit } from "../src/index.ts";

const SCRIPT = '#!/bin/sh\nmain() {\n\tfor file in "$@"; do\n\t\tgzip "$file"\n\tdone\n}\nmain "$@"\n';
const refusal = (text, oldString, newString = "x") => applyEdit(text, { oldString, newString }).error;

describe("applyEdit", () => {
  it("names a difference in whitespace, and quotes text that then matches", () => {
    const error = refusal(SCRIPT, '    for file in "$@"; do\n        gzip "$file"');
    expect(error).toMatch(/only in whitespace \(the file has tabs\).*lines 3-4:\n/);
    expect(applyEdit(SCRIPT, { oldString: error.slice(error.indexOf("\n") + 1), newString: "" }).ok).toBe(true);
  });

  it.each([
    ["a slip in one line", "gzip $file", /line 4:\n\t\tgzip "\$file"$/],
    ["slips in several", "for f in $@; do\n gzip $f\ndone", /lines 3-5:\n\tfor file.*\tdone$/s],
    ["an escaped line break", "done\\n}", /two characters \\n/],
    ["CRLF for LF", "\tdone\r\n}", /line 5 only in line endings: the file has LF/],
    ["something else entirely", "SELECT 1", /Nothing in the file is like it/],
    ["nothing", "", /is empty/],
  ])("explains %s and changes nothing", (_, oldString, message) => {
    expect(refusal(SCRIPT, oldString)).toMatch(message);
  });

  it("notices an edit that was already made, and one that would change nothing", () => {
    expect(refusal(SCRIPT, 'bzip2 "$file"', 'gzip "$file"')).toContain("already on line 4");
    expect(refusal(SCRIPT, "gzip", "gzip")).toContain("nothing to change");
  });

  it("keeps its explanations short in a minified or repetitive file", () => {
    const minified = `${"a=1;".repeat(50_000)}function total(x){return x}${"b=2;".repeat(50_000)}`;
    expect(refusal(minified, "function total(y)")).toMatch(/^.{1,200}\n.{0,150}function total\(x\).{0,150}$/);
    expect(refusal("x\n".repeat(50_000), "x")).toMatch(/^.*more than 10 times, first on lines 1, 2.{1,200}$/);
  });

  it("takes overlapping matches for ambiguous", () => {
    expect(refusal("aaa", "aa")).toContain("2 times, on line 1.");
  });

  it("converts line ends when that is the very edit", () => {
    expect(applyEdit("a\r\nb\r\n", { oldString: "\r\n", newString: "\n", replaceAll: true }).text).toBe("a\nb\n");
    expect(applyEdit("a\r\n\r\n", { oldString: "\r", newString: "", replaceAll: true }).text).toBe("a\n\n");
  });

  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });

  it("replaces all as split and join would", () => {
    const lf = text("a", "b", "$&", "\n");
    const property = fc.property(lf, text("a", "b", "\n"), lf, (before, part, newString) => {
      const oldString = part.slice(0, 2);
      fc.pre(oldString !== "" && oldString !== newString && before.includes(oldString));
      const pieces = before.split(oldString);
      const expected = { ok: true, text: pieces.join(newString), replacements: pieces.length - 1 };
      expect(applyEdit(before, { oldString, newString, replaceAll: true })).toEqual(expected);
    });
    fc.assert(property, { seed: 1 });
  });

  it("never leaves a lone CR or LF in a CRLF file, wherever the match starts and ends", () => {
    const edits = [text("a", "b", "\r\n"), fc.nat(12), fc.nat(5), text("c", "\n", "\r\n"), fc.boolean()];
    const property = fc.property(...edits, (start, from, length, newString, replaceAll) => {
      const before = `${start}\r\n`;
      const oldString = before.slice(from, from + length);
      const outcome = applyEdit(before, { oldString, newString, replaceAll });
      fc.pre(outcome.ok && !/^\r\n?$/.test(oldString));
      expect(outcome.text).not.toMatch(/\r(?!\n)|(?<!\r)\n/);
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });
});
