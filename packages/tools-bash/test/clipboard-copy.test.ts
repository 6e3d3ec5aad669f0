import { sh, skipOn, tempFolder, testToolbelt } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { scriptTools } from "../src/index.ts";

const TEXT = "größe $(touch m) \x1b]52;\x07\n";

async function setUp(programs: Record<string, string>, withTerminal: boolean) {
  const bin = tempFolder(
    Object.fromEntries(Object.entries(programs).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`])),
  );
  sh(bin, 'find . -type f -exec chmod +x {} +; ln -s "$(command -v cat)" "$(command -v sleep)" .');
  const sent: string[] = [];
  const tools = scriptTools(withTerminal ? { terminal: (sequence) => sent.push(sequence) } : {});
  const belt = await testToolbelt(tools, { env: { PATH: bin, DISPLAY: "unused" } });
  const offered = (await belt.registry.available()).some(({ name }) => name === "clipboard_copy");
  return { ...belt, sent, offered };
}

test("the first clipboard program that works gets the text unchanged", async (context) => {
  skipOn(context, "sandbox", "the sandbox has no display");
  const { call, root, sent, offered } = await setUp({ xclip: "exit 1", xsel: "cat > copied; sleep 3 &" }, true);
  expect((await call("clipboard_copy", { text: TEXT })).data).toMatchObject({ success: true, method: "xsel" });
  expect(sh(root, "cat copied")).toBe(TEXT);
  expect({ sent, offered }).toEqual({ sent: [], offered: true });
});

test("without one, the terminal is asked, within what terminals take", async () => {
  const { call, sent, offered } = await setUp({ "wl-copy": "exit 0" }, true);
  expect(offered).toBe(true);
  expect((await call("clipboard_copy", { text: TEXT })).text).toContain("does not confirm");
  expect((await call("clipboard_copy", { text: "a".repeat(80_000) })).text).toContain("at most 74994 bytes");
  expect((await call("clipboard_copy", { text: "" })).ok).toBe(false);
  expect(sent).toEqual([`\x1b]52;c;${Buffer.from(TEXT).toString("base64")}\x07`]);
});

test("with neither, the tool is not offered, and a call says what is missing", async () => {
  const { call, offered } = await setUp({}, false);
  expect(offered).toBe(false);
  expect(await call("clipboard_copy", { text: "a" })).toMatchObject({
    ok: false,
    text: expect.stringContaining("xclip"),
  });
});

test("a program's failure is passed on", async (context) => {
  skipOn(context, "sandbox", "the sandbox has no display");
  const { call } = await setUp({ xclip: "echo no display >&2; exit 1" }, false);
  expect((await call("clipboard_copy", { text: "a" })).text).toContain("xclip failed (no display)");
});
