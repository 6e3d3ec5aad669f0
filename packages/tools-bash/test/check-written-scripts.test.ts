import { join } from "node:path";
import { defineTool, diffHunks } from "@gaia/core";
import { type Files, needsPrograms, testToolbelt } from "@gaia/test-kit";
import { describe, expect, test, vi } from "vitest";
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

test("findings quote their lines, so that the model can match the two", async () => {
  const { call } = await setUp();
  const { text } = await call("write", { path: "a.sh", content: "#!/bin/sh\nls $1\n\n  rm $2\n" });
  expect(text).toMatch(/\nlines 2, 4: info SC2086: .*\n {2}2: ls \$1\n {2}4: rm \$2$/);
});

describe("a very long script", () => {
  const functions = Array.from({ length: 600 }, (_, index) => `  f${index}() {\n    ls $1\n  }\n`).join("");
  const long = (body: string) => `#!/bin/bash\n{\n${functions}  last() {\n${body}\n${functions}  }\n}\n`;

  async function editTo(body: string) {
    const [before, after] = [long("    :"), long(body)];
    const edit = defineTool({
      name: "edit",
      description: "Changes long.sh.",
      policy: "allow",
      input: z.object({}),
      async plan(_, { state }) {
        const path = state.resolve("long.sh");
        const changes = [{ path, change: "changed" as const, hunks: diffHunks(before, after) }];
        state.seen.set(path, { hash: "", size: 0 });
        return {
          intent: () => ({ summary: "Edit" }),
          writes: { path, content: Buffer.from(after) },
          run: async () => ({ ok: true, data: {}, text: "Done.", summary: "done", changes }),
        };
      },
    });
    const { call } = await testToolbelt([edit], { middleware: [checkWrittenScripts()] });
    return call("edit", {});
  }

  test("gets ShellCheck's findings for the changed lines alone", async () => {
    const body = "    local x=$1\n    cat <<E; rm $x\n$y\nE\n    # shellcheck disable=SC2086\n    rm $2";
    const { text, data } = await editTo(body);
    expect(data.diagnostics).toMatchObject([{ line: 1805, column: 17, code: "SC2086" }]);
    expect(text).toMatch(/1805: cat <<E; rm \$x\n.*only its syntax and the changed lines were checked/);
  });

  test("is not called clean after a valid edit, and a broken one is found", async () => {
    const valid = await editTo('    echo "$1"');
    expect(valid.text).toMatch(/no errors or warnings in long.sh.\n.*only its syntax and the changed lines/);
    expect(valid.data.diagnostics).toBeUndefined();
    expect((await editTo("    if true; then")).data.diagnostics).toMatchObject([{ code: "syntax" }]);
  });
});
