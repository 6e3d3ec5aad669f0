import fc from "fast-check";
import { expect, test } from "vitest";
import { ApprovalDialog } from "../../src/tui/dialogs/approval.ts";
import { PLAIN } from "../../src/tui/paint/cells.ts";
import { scanShell } from "../../src/tui/paint/shell.ts";
import { OutputBuffer } from "../../src/tui/transcript/output-buffer.ts";
import { View } from "../../src/tui/view.ts";

const rowText = (row) => row.map((cell) => cell.text).join("");

const STEP = { type: "step", step: 1, maxSteps: 20 } as const;
const pieces = [
  "```",
  "bash",
  "\n",
  "\n",
  "|",
  "---",
  "**",
  "`",
  " ",
  "- ",
  "# ",
  "表",
  "👩‍💻",
  "\u0301",
  "\x1b[2J",
  "\r",
  "\t",
  '"',
  "'",
  "$(",
  "<<E",
  "\\",
  "word",
  "\ud83d",
];
const awkward = fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" });

function answered(chunks: string[], width = 60): string {
  const view = new View();
  for (const text of chunks) view.see({ type: "text", text }, 0);
  view.see(STEP, 0);
  return view.transcript
    .view(width, 500, 0)
    .map((row) => rowText(row).trimEnd())
    .join("\n");
}

test("Markdown is laid out: lists hang, tables align, code keeps its text", () => {
  const text =
    "## Title\n- one **two** three four five\n\n| cmd | n |\n|---|--:|\n| `a | b` | 10 |\n\n```sh\n# **x**\n```\nend";
  expect(answered([text], 24).split("\n")).toEqual([
    "  Title",
    "  • one two three four",
    "    five",
    "",
    "  cmd   │  n",
    "  ──────┼───",
    "  a | b │ 10",
    "",
    "    # **x**",
    "",
    "  end",
  ]);
});

test("a table too wide for the screen becomes a list of fields", () => {
  expect(answered(["| option | meaning | default |\n|-|-|-|\n| -x | trace | off |"], 20)).toBe(
    "  option: -x\n  meaning: trace\n  default: off",
  );
});

test.each([
  "rm *.log and *.tmp",
  "ls src/*/lib/*.sh a*b*c **/x/**",
  "see __init__.py and my_var_name",
  "cp ~/a ~/b <file> &amp; \\$HOME `",
  "[ -f x ] && a[1](y)",
  "# a comment",
])("shell text in prose stays as written: %s", (text) => {
  expect(answered([text])).toBe(`  ${text}`);
});

test("an answer looks the same however it was cut into tokens", () => {
  const property = fc.property(awkward, (chunks) => {
    expect(answered(["x", ...chunks])).toBe(answered([`x${chunks.join("")}`]));
  });
  fc.assert(property, { seed: 2 });
});

test("code that is indented keeps its indent when the answer starts with it", () => {
  expect(answered(["\n", "  ", "  ls\n", "    pwd"])).toBe("      ls\n      pwd");
});

test("colouring shell never changes its text", () => {
  const property = fc.property(awkward, fc.constantFrom(undefined, '"', "'"), (chunks, quote) => {
    const line = chunks.join("");
    expect(
      scanShell(line, { quote })
        .tokens.map(([text]) => text)
        .join(""),
    ).toBe(line);
  });
  fc.assert(property, { seed: 3 });
});

test("at any size and with any text, a frame has the screen's height and no control character", () => {
  const side = fc.integer({ min: 1, max: 50 });
  const property = fc.property(awkward, side, side, fc.boolean(), (chunks, width, height, asking) => {
    const text = chunks.join("");
    const view = new View();
    view.see(STEP, 0);
    for (const type of ["reasoning", "text"] as const) view.see({ type, text }, 0);
    view.see({ type: "tool_start", id: "1", name: text, args: { command: text } }, 0);
    view.see({ type: "tool_output", id: "1", stream: "stdout", text }, 0);
    view.prompt.editor.set(text);
    view.status.model = view.status.folder = text;
    const intent = { summary: text, command: text, diff: text, warnings: [text] };
    const dialog = new ApprovalDialog({ tool: "t", input: {}, intent, savableRules: [`exact:${text}`] }, () => {});
    const frame = view.frame({ width, height }, 0, asking ? { dialog, ready: true } : undefined);
    expect(frame).toHaveLength(height);
    expect(frame.map(rowText).join("")).not.toMatch(/[\p{Cc}\p{Cs}]/u);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("the rows in sight stay put while an answer goes on below them", () => {
  const view = new View();
  const top = () => rowText(view.transcript.view(40, 10, 0)[0]);
  view.see({ type: "text", text: Array.from({ length: 50 }, (_, index) => `line ${index}\n`).join("") }, 0);
  expect(top()).toBe("  line 40");
  view.transcript.scroll(-15);
  view.see({ type: "text", text: "more\nand more\n" }, 0);
  expect(top()).toBe("  line 25");
});

test("of endless output the start and the end are kept, and a progress bar is one line", () => {
  const output = new OutputBuffer(2);
  for (let line = 0; line < 1000; line++) output.append(`${line}\n`);
  for (let done = 0; done <= 5000; done++) output.append(`\rdone ${done}`);
  const blocks = output.blocks(PLAIN, []);
  const lines = Array.from({ length: blocks.length }, (_, index) => rowText(blocks.at(index)(80)[0]));
  expect(lines).toEqual(["0", "1", "… 996 lines left out …", "998", "999", "done 5000"]);
});
