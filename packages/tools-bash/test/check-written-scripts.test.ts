import { join } from "node:path";
import { defineTool } from "@gaia/core";
import { type Files, needsPrograms, testToolbelt } from "@gaia/test-kit";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import { checkWrittenScripts } from "../src/index.ts";

test.beforeEach((context) => needsPrograms(context, "shellcheck"));

async function setUp(files: Files = {}, afterWrite = () => {}) {
  const done = { ok: true, data: { success: true }, text: "Done.", summary: "done" };
  const write = defineTool({
    name: "write",
    description: "Writes a file.",
    policy: "allow",
    input: z.object({ path: z.string(), content: z.string() }),
    async run({ path, content }, { workspace, state }) {
      await workspace.write(state.resolve(path), Buffer.from(content));
      afterWrite();
      return { ...done, changes: [{ path: state.resolve(path), change: "created", hunks: [] }] };
    },
  });
  const execute = defineTool({
    name: "bash_execute",
    description: "Runs a command.",
    policy: "allow",
    input: z.object({ command: z.string() }),
    run: ({ command }, { workspace }) => workspace.run(["bash", "-c", command]).then(() => done),
  });
  const touched: string[] = [];
  const middleware = [checkWrittenScripts({ onScript: (path) => touched.push(path) })];
  return { ...(await testToolbelt([write, execute], { files, middleware })), touched };
}

test("a written script's findings come back in the same result, errors first", async () => {
  const { call, root, touched } = await setUp();
  const { text, data } = await call("write", { path: "deploy", content: "#!/bin/bash\nls $1 `pwd`\nlocal x\n" });
  expect(text).toMatch(/^Done\.\nShellCheck found problems in deploy.*\nline 3: error SC2168/);
  expect(text).not.toContain("SC2006");
  expect(data.diagnostics).toContainEqual(expect.objectContaining({ path: "deploy", line: 2, code: "SC2006" }));
  expect(data.success).toBe(true);
  expect(touched).toEqual([join(root, "deploy")]);
});

test("a good script gets one line, and any other file nothing", async () => {
  const { call } = await setUp();
  const script = await call("write", { path: "a.sh", content: "#!/bin/sh\nls\n" });
  expect(script.text).toBe("Done.\nShellCheck found no errors or warnings in a.sh.");
  expect(await call("write", { path: "a.txt", content: "ls $1" })).toMatchObject({ text: "Done." });
});

test("the findings are bounded", async () => {
  const { call } = await setUp();
  const content = `#!/bin/sh\n${Array.from({ length: 200 }, (_, index) => `v${index}=1\n`).join("")}`;
  const { text } = await call("write", { path: "a.sh", content });
  expect(text.length).toBeLessThan(1500);
  expect(text).toMatch(/\d+ more not shown/);
});

test.for([
  "cat > sub/new <<'E'\n#!/bin/sh\nls $1\nE",
  "cd sub && echo 'ls $1' >> old.sh",
  "sed -i.bak 's/ls/ls $1/' sub/old.sh",
  "echo 'ls $1' | tee -a sub/old.sh",
])("a script written by %j is checked too", async (command) => {
  const { call } = await setUp({ "sub/old.sh": "#!/bin/sh\nls\n" });
  expect((await call("bash_execute", { command })).text).toContain("SC2086");
});

test("a script that a command left unchanged is not checked, and a trivial command costs no look-up", async () => {
  const { call, workspace } = await setUp({ "a.sh": "ls $1\n" });
  expect((await call("bash_execute", { command: "false && echo > a.sh; sed -n p a.sh" })).text).toBe("Done.");
  const stat = vi.spyOn(workspace, "stat");
  await call("bash_execute", { command: "true 2>&1" });
  expect(stat).not.toHaveBeenCalled();
});

test("a cancelled check does not hide that the file was written", async () => {
  const stop = new AbortController();
  const { call } = await setUp({}, () => stop.abort());
  const result = await call("write", { path: "a.sh", content: "ls\n" }, { signal: stop.signal });
  expect(result).toMatchObject({ ok: true, text: "Done.\na.sh was not checked: cancelled." });
  expect(result.data).not.toHaveProperty("diagnostics");
});
