import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { HistoryFile } from "../../src/input/history-file.ts";
import { KeyDecoder } from "../../src/input/keys.ts";
import { PasteReader } from "../../src/input/paste-reader.ts";
import { Prompt } from "../../src/tui/input/prompt.ts";

function typed(input: string, history: string[] = []): string {
  const prompt = new Prompt();
  prompt.history = history;
  for (const key of new KeyDecoder().feed(input)) prompt.press(key);
  const { text, beforeCursor } = prompt.editor;
  return `${beforeCursor}|${text.slice(beforeCursor.length)}`;
}

test.each([
  ["ctrl-a and ctrl-k", "one two\x01\x06\x0b", "o|"],
  ["ctrl-w twice, then ctrl-y", "a b/c d\x17\x17\x01\x19", "b/c d|a "],
  ["alt-backspace", "a b/c\x1b\x7f", "a b/|"],
  ["alt-b and alt-d", "one two three\x1bb\x1bb\x1bd", "one | three"],
  ["ctrl-left and ctrl-u", "one two\x1b[1;5D\x15", "|two"],
  ["ctrl-t", "sl\x14", "ls|"],
  ["undo", "keep this\x15\x1f", "keep this|"],
  ["backspace on a joined emoji and an accent", "a👩‍💻e\u0301\x7f\x7f", "a|"],
  ["up within a text of two lines", "first\nab\x1b[A", "fi|rst\nab"],
  ["shift-enter", "a\x1b[13;2ub", "a\nb|"],
  ["keys with no meaning", "a\x1b[15~\x1b[<0;3;4M\x1b[I\x1bOP", "a|"],
  ["down in the list of commands", "/co\x1b[B\x1b[B", "/compact|"],
])("%s", (_, input, expected) => {
  expect(typed(input)).toBe(expected);
});

test("a long paste is a label that deletes as one character, and is whole when taken", () => {
  const prompt = new Prompt();
  const paste = (text) => prompt.press({ name: "paste", text });
  const press = (...names) => names.map((name) => prompt.press({ name, text: "" }));
  const long = "line $&\n".repeat(20);
  paste(long);
  paste(long);
  press("backspace");
  expect(prompt.editor.text).toBe("[Pasted text #1, 20 lines]");
  press("ctrl-w", "ctrl-y", "left");
  paste("see ");
  expect(prompt.take()).toBe(`see ${long}`);
  paste(`!rm a\n${long}`);
  expect([prompt.editor.text, prompt.take()]).toEqual(["!rm a[Pasted text #3, 21 lines]", `!rm a\n${long}`]);
});

test("up passes an earlier input of many lines in one step, and down returns to the draft", () => {
  expect(typed("x\x1b[A\x1b[A", ["old", "a\nb\nc"])).toBe("old|");
  expect(typed("x\x1b[A\x1b[A\x1b[B\x1b[B", ["old", "a\nb\nc"])).toBe("x|");
});

/** What a terminal's reads come to, if they follow each other at once. */
function decoded(reads: string[]) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const decoder = new KeyDecoder();
  const keys = [];
  const reader = new PasteReader({
    keys: (input) => keys.push(...decoder.feed(input)),
    paste: (text) => keys.push({ name: "paste", text }),
    refused: () => keys.push({ name: "refused", text: "" }),
  });
  for (const read of reads) reader.feed(read);
  vi.runAllTimers();
  return keys.map(({ name, text }) => (text ? [name, text] : [name]));
}

test("input means the same wherever a read ends", () => {
  const input = "\x1b[A\x1b[200~a\r\n\x1b[Bb\x1b[201~\x1b[1;5C\r\x1b[<64;1;1M";
  const expected = [["up"], ["paste", "a\n\x1b[Bb"], ["ctrl-right"], ["enter"], ["wheel-up"]];
  const property = fc.property(fc.uniqueArray(fc.nat(input.length)), (cuts) => {
    const starts = [0, ...cuts.sort((a, b) => a - b)];
    expect(decoded(starts.map((start, index) => input.slice(start, starts[index + 1])))).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["a marked paste that never ends", ["\x1b[200~half of it"], [["paste", "half of it"]]],
  ["a burst cut after a line", ["a\tb\r", "c\r", "\n"], [["paste", "a\tb\nc\n"]]],
  ["a burst that starts with a blank line", ["\r/run x\r"], [["paste", "\n/run x\n"]]],
  ["a line and a blank one", ["/run x\r\r"], [["paste", "/run x\n\n"]]],
  ["a long first line", ["\t".repeat(300), "\rb"], [["paste", `${"\t".repeat(300)}\nb`]]],
  ["one line with CRLF", ["go\r\n"], [["text", "go"], ["enter"]]],
  ["a line and ctrl-c", ["go\r\x03"], [["text", "go"], ["enter"], ["ctrl-c"]]],
  ["too much", ["\x1b[200~", "x".repeat(2 ** 21), "\r/run x\x1b[20", "1~k"], [["refused"], ["text", "k"]]],
])("%s", (_, reads, expected) => {
  expect(decoded(reads)).toEqual(expected);
});

test("history passes over torn lines and other versions", () => {
  const path = join(tempFolder(), "history");
  const history = new HistoryFile(path);
  history.append("one\ntwo");
  appendFileSync(path, '\n{"version":2,"text":"newer"}\nnull\n{"version":1,"te');
  history.append("three");
  expect(history.read()).toEqual(["one\ntwo", "three"]);
});

test("history stays bounded and private, and keeps the newest of two writers in order", () => {
  const folder = tempFolder();
  const writers = [0, 1].map(() => new HistoryFile(join(folder, "history")));
  const entries = Array.from({ length: 1500 }, (_, index) => `${index} ${"x".repeat(1000)}`);
  for (const [index, entry] of entries.entries()) writers[index % 2].append(entry);
  const kept = writers[0].read();
  expect(kept.length).toBeGreaterThan(200);
  expect(kept).toEqual(entries.slice(-kept.length));
  expect(readdirSync(folder)).toEqual([".locks", "history", "history.1"]);
  expect(readdirSync(join(folder, ".locks"))).toEqual([]);
  for (const { size, mode } of ["history", "history.1"].map((name) => statSync(join(folder, name))))
    expect([size < 280_000, mode & 0o777]).toEqual([true, 0o600]);
});
