import { randomBytes } from "node:crypto";
import { sh, tempFolder } from "@gaia/test-kit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clipMiddle, decodeText, looksBinary, OutputCapture, plainText, unifiedDiff } from "../src/index.ts";

function captured(bytes, limit, chunkSize = bytes.length) {
  const capture = new OutputCapture(limit);
  for (let at = 0; at < bytes.length; at += chunkSize) capture.push(bytes.subarray(at, at + chunkSize));
  return capture.text();
}

describe("captured output", () => {
  it("is the true start and end with a true count, however it arrives", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "é", "表", "😀", "\n"), maxLength: 400, size: "max" });
    const property = fc.property(
      text,
      fc.integer({ min: 80, max: 300 }),
      fc.integer({ min: 1, max: 500 }),
      (whole, limit, chunk) => {
        const result = captured(Buffer.from(whole), limit, chunk);
        if (Buffer.byteLength(whole) <= limit) return result === whole;
        const [, head, omitted, tail] = /^([\s\S]*)\n\[\.\.\. (\d+) bytes left out \.\.\.\]\n([\s\S]*)$/.exec(result);
        expect([whole.startsWith(head), whole.endsWith(tail)]).toEqual([true, true]);
        expect(Buffer.byteLength(head + tail) + Number(omitted)).toBe(Buffer.byteLength(whole));
        expect(Buffer.byteLength(result)).toBeLessThanOrEqual(limit);
      },
    );
    fc.assert(property, { seed: 5, numRuns: 300 });
  });

  it("marks bytes that are not UTF-8, keeps NUL-separated names, and names binary data", () => {
    expect(captured(Buffer.concat([Buffer.from("grün\n", "latin1"), Buffer.from("表\n")]))).toBe("gr\uFFFDn\n表\n");
    expect(captured(Buffer.from("./a\0./b\0"))).toBe("./a\0./b\0");
    expect(captured(randomBytes(5000))).toBe("[binary data, 5000 bytes, not shown]");
  });

  it.for([200, 201, 202, 203, 204, 206])("keeps both ends of UTF-16 readable within %i bytes", (limit) => {
    const little = Buffer.from(`\uFEFFfirst\n${"a😀".repeat(500)}\nlast`, "utf16le");
    for (const bytes of [little, Buffer.from(little).swap16()]) {
      expect(captured(bytes, limit, 7)).toMatch(/^first\n[a😀]+\n\[\.\.\. \d+ bytes left out \.\.\.\]\n[a😀]+\nlast$/u);
    }
  });
});

it.for([
  ["\x1b[1;31mred\x1b[0m", "red"],
  ["\x1b]0;title\x07a\x1b]52;c;eA==\x1b\\b\x1bc", "ab"],
  [" 10%\r 50%\r100%\r\ndone\r\n", "100%\ndone\n"],
  ["b\bbo\bold\x07\x9b2J", "bold"],
])("plainText turns %j into %j", ([text, plain]) => {
  expect(plainText(text)).toBe(plain);
});

it("clipMiddle never splits a character", () => {
  for (const limit of [200, 201, 202, 203]) expect(clipMiddle("😀".repeat(500), limit).isWellFormed()).toBe(true);
});

it("decodeText reads what editors save", () => {
  const utf16 = Buffer.from("\uFEFFgrün", "utf16le");
  const forms = [Buffer.from("\uFEFFgrün"), Buffer.from("grün", "latin1"), utf16, Buffer.from(utf16).swap16()];
  expect(forms.map(decodeText)).toEqual(["grün", "gr\uFFFDn", "grün", "grün"]);
});

it.for([
  ["nothing", Buffer.alloc(0), false],
  ["a log with a NUL", Buffer.from("started\n\0stopped\n"), false],
  ["Latin-1", Buffer.from("größe\n", "latin1"), false],
  ["UTF-16 with its mark", Buffer.from("\uFEFFecho one two three\n", "utf16le"), false],
  ["names with NULs, cut inside a character", Buffer.from("./表表\0".repeat(2000)), false],
  ["UTF-16 without a mark", Buffer.from("echo one two three\n", "utf16le"), true],
  ["UTF-32", Buffer.from([..."\uFEFFecho one two three\n"].join("\0"), "utf16le"), true],
  ["zeros", Buffer.alloc(9), true],
  ["every byte", Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), true],
])("looksBinary judges %s", ([, bytes, binary]) => {
  expect(looksBinary(bytes)).toBe(binary);
});

it.for([3, 3000])("unifiedDiff of %i changed lines is one that git applies", (count) => {
  const lines = (word) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");
  const folder = tempFolder({ f: lines("old"), d: unifiedDiff("f", lines("old"), lines("new")) });
  expect(sh(folder, "git apply -p0 d; cat f")).toBe(lines("new"));
});
