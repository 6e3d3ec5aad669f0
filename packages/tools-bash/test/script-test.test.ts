import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ApprovalRequest, HostWorkspace, ToolRegistry } from "@gaia/core";
import { cleanEnvironment, type Files, needs, processesMatching, tempFolder, testToolbelt } from "@gaia/test-kit";
import { expect, test, vi } from "vitest";
import { type ScriptToolsOptions, scriptTools } from "../src/index.ts";

async function project(files: Files, options?: ScriptToolsOptions) {
  const belt = await testToolbelt(scriptTools(options), { files: { "greet.sh": "#!/bin/sh\necho hello\n", ...files } });
  belt.sh("chmod +x greet.sh");
  return belt;
}
const greets = (path: string) => `@test "greets" {\n  run ${path}\n  [ "$output" = hello ]\n}\n`;

test("BATS itself starts none of the project's programs, while the tests can", async () => {
  const [root, log] = [
    tempFolder({ "a.bats": '@test "a" { mine; }\n@test "b" { run false; false; }\n' }),
    tempFolder(),
  ];
  const mark = `#!/bin/sh\n: >"${log}/\${0##*/}"\n`;
  mkdirSync(join(root, "bin"));
  for (const name of new Set([...readdirSync("/usr/bin"), ...readdirSync("/bin"), "mine"])) {
    writeFileSync(join(root, "bin", name), mark, { mode: 0o755 });
  }
  const workspace = new HostWorkspace({ root, env: cleanEnvironment({ PATH: `${root}/bin:/usr/bin:/bin` }) });
  const registry = new ToolRegistry({ tools: scriptTools(), workspace });
  const { data } = await registry.call("script_test", { path: "a.bats" }, { approved: true });
  await workspace.close();
  expect(readdirSync(log)).toEqual(["mine"]);
  expect(data).toMatchObject({ passed: 1, failed: 1 });
});

test("gives the counts, and each test's name, status and failure output", async () => {
  const { call } = await project({
    "a.bats": `@test "not a # skip" { true; }\n@test "größe" {\n  run ./greet.sh\n  [ "$output" = bye ]\n}\n@test "later" { skip "no disk"; }\n`,
  });
  const { ok, data, text } = await call("script_test", { path: "a.bats" });
  expect(ok).toBe(true);
  expect(data).toMatchObject({ success: false, passed: 1, failed: 1, skipped: 1, timed_out: false });
  expect(data.tests).toEqual([
    { name: "not a # skip", status: "passed", output: "" },
    { name: "größe", status: "failed", output: expect.stringMatching(/a\.bats, line 4[\s\S]*hello/) },
    { name: "later", status: "skipped", output: "no disk" },
  ]);
  expect(text).toMatch(/^a\.bats: 1 passed, 1 failed, 1 skipped.*\nFAILED: größe/);
});

test.for(["../greet.sh", "./greet.sh", "sh greet.sh", '"$BATS_TEST_DIRNAME/../greet.sh"'])(
  "a test in test/ finds its script as %s",
  async (path) => {
    const { call } = await project({ "test/a.bats": `load helper\n${greets(path)}`, "test/helper.bash": "" });
    expect((await call("script_test", { path: "test/a.bats" })).data).toMatchObject({ success: true, notes: [] });
  },
);

test("tests that assume two working folders pass, and are told so", async () => {
  const { call } = await project({
    "test/a.bats": greets("../greet.sh") + greets("./greet.sh").replace("greets", "too"),
  });
  const { data, text } = await call("script_test", { path: "test/a.bats" });
  expect(data).toMatchObject({ passed: 2, cwd: "test" });
  expect(text).toContain("./greet.sh was linked in");
});

test("tests change only the copy, which has its own HOME and TMPDIR and is removed", async () => {
  const belt = await project({
    "data.txt": "kept\n",
    "a.bats": `@test "wrecks" {
      echo lost > absolute; [ "$(cat data.txt)" = lost ]
      rm greet.sh; touch "$HOME/h" "$TMPDIR/t"; [ "\${TMPDIR%/*}" = "\${HOME%/*}" ]
      mkdir locked; touch locked/a; chmod 0 locked
    }\n`,
  });
  belt.sh('ln -s "$PWD/data.txt" absolute; mkfifo pipe; ln -s loop loop');
  expect((await belt.call("script_test", { path: "a.bats" })).data.success).toBe(true);
  expect(belt.sh('cat data.txt; ./greet.sh; ls -A "$HOME"')).toBe("kept\nhello\n");
  expect(await belt.workspace.list(await belt.workspace.scratch())).toEqual([]);
});

test("the copy is bounded, and names what it lacks", async () => {
  const belt = await project({
    "node_modules/left/a": "",
    "node_modules/bats-x/load.bash": "",
    "a.bats": 'load node_modules/bats-x/load\n@test "a" { [ ! -e big ]; [ ! -e node_modules/left ]; }\n',
  });
  belt.sh("dd if=/dev/null of=big bs=1048576 seek=20");
  const { data, text } = await belt.call("script_test", { path: "a.bats" });
  expect(data.success).toBe(true);
  expect(text).toMatch(/Not in the copy.*: big\./);
});

test.for([
  ["a plain script", "#!/bin/sh\necho hi\n", "holds no tests"],
  ["a syntax error", '@test "a" {\n  if\n}\n', "a.bats: line 3: syntax error"],
  ["a missing helper", 'load nothing\n@test "a" { true; }\n', "Could not find 'nothing'"],
  ["only skips", '@test "a" { skip; }\n', "0 passed"],
  ["a failed setup_file", 'setup_file() { false; }\n@test "a" { true; }\n', "setup_file failed"],
] as const)("a file with %s is not a pass", async ([, content, cause]) => {
  const { data, text } = await (await project({ "a.bats": content })).call("script_test", { path: "a.bats" });
  expect(data).toMatchObject({ success: false, passed: 0 });
  expect(text).toContain(cause);
});

test("a test file saved on Windows runs, and the cause is named", async () => {
  const { call } = await project({ "a.bats": `\uFEFF${greets("./greet.sh").replaceAll("\n", "\r\n")}` });
  const { data, text } = await call("script_test", { path: "a.bats" });
  expect(data.success).toBe(true);
  expect(text).toMatch(/BOM[\s\S]*CRLF/);
});

test("a flood from one test loses no other result", async () => {
  const { call } = await project({ "a.bats": `@test "loud" { seq 5000; false; }\n${greets("./greet.sh")}` });
  const { data, text } = await call("script_test", { path: "a.bats" }, { textLimit: 1500 });
  expect(data).toMatchObject({ passed: 1, failed: 1 });
  expect(text).toMatch(/5000\npassed: greets$/);
  expect(text.length).toBeLessThanOrEqual(1500);
});

test("a timeout is reported, and is never a pass", async () => {
  const { call } = await project({ "a.bats": '@test "waits" { sleep 7101; }\n@test "next" { true; }\n' });
  const { data, text } = await call("script_test", { path: "a.bats", timeout_ms: 1500 });
  expect(data).toMatchObject({ success: false, timed_out: true, passed: 0 });
  expect(text).toContain("Stopped after 1500 ms");
  await expect.poll(() => processesMatching("sleep 7101")).toEqual([]);
});

test("no process outlives an abort or a finished run, even outside the process group", async (context) => {
  needs(context, existsSync("/proc/self/environ"), "there is no /proc");
  const { call } = await project({
    "hangs.bats": '@test "a" { setsid sleep 7102 & sleep 7103; }\n',
    "leaves.bats": '@test "a" { setsid -f sleep 7104 </dev/null >/dev/null 2>&1 3>&- 4>&-; }\n',
  });
  const stop = new AbortController();
  const result = call("script_test", { path: "hangs.bats" }, { signal: stop.signal });
  await expect.poll(() => processesMatching("sleep 7102").length).toBeGreaterThan(0);
  stop.abort();
  expect((await result).data.code).toBe("cancelled");
  expect((await call("script_test", { path: "leaves.bats" })).data.success).toBe(true);
  await expect.poll(() => ["7102", "7103", "7104"].flatMap((n) => processesMatching(`sleep ${n}`))).toEqual([]);
});

test("the tests run in the workspace that isolate gives, which is then closed", async () => {
  const close = vi.fn(async () => {});
  const { call } = await project(
    { "a.bats": '@test "a" { [[ $PWD == "$FENCE"/* && $BATS_ROOT == "$FENCE"/* ]]; }\n' },
    {
      isolate: async (root, { env }) =>
        Object.assign(new HostWorkspace({ root, env: { ...env, FENCE: root } }), { confined: true, close }),
    },
  );
  const { data, text } = await call("script_test", { path: "a.bats" });
  expect(data).toMatchObject({ success: true, confined: true });
  expect(text).toContain("in a sandbox");
  expect(close).toHaveBeenCalledOnce();
});

test("the approval shows the tests, and its rule is for that file alone", async () => {
  const requests: ApprovalRequest[] = [];
  const approve = async (request: ApprovalRequest) => {
    requests.push(request);
    return { allow: false as const };
  };
  const { call } = await testToolbelt(scriptTools(), { files: { "test/a.bats": greets("x") }, approve });
  expect((await call("script_test", { path: "test/a.bats" })).data.code).toBe("denied");
  expect(requests[0]?.intent).toMatchObject({
    command: greets("x"),
    scopes: [["exact:bats test/a.bats", "typed:run:bats"]],
  });
});
