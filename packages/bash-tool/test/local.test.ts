import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cleanEnvironment, needsPrograms, processesMatching, tempFolder } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { createBashTool } from "../src/index.ts";
import { call, runAgent } from "./support/agent.ts";
import { testLocalSandbox } from "./support/sandboxes.ts";

describe.for([{ confined: undefined }, { confined: false }])("with %o", (options) => {
  test("state carries over, and the file tools follow cd", async (context) => {
    needsPrograms(context, "git", "python3");
    const cwd = tempFolder();
    const { tools } = await createBashTool({ sandbox: testLocalSandbox(context, { ...options, cwd }) });
    const outputs = await runAgent(
      tools,
      ["bash", { command: 'git init -q app; cd app; N=7; twice() { python3 -c "print($N * 2)"; }' }],
      ["writeFile", { path: "a.txt", content: "made" }],
      ["bash", { command: "twice; git status --short" }],
    );
    expect(outputs).toMatchObject([{ exitCode: 0 }, { success: true }, { stdout: "14\n?? a.txt\n" }]);
    expect(readFileSync(join(cwd, "app/a.txt"), "utf8")).toBe("made");
    expect(tools.bash.description).toContain(`Working directory: ${cwd}\nThe shell lives on`);
  });

  test("with showCredentials, any file in cwd is read, and is replaced without having been read", async (context) => {
    const cwd = tempFolder({ ".env": "A=1\n", "long.txt": "line\n".repeat(100) });
    const { tools } = await createBashTool({
      sandbox: testLocalSandbox(context, { ...options, cwd, showCredentials: true }),
    });
    const outputs = await runAgent(
      tools,
      ["readFile", { path: ".env" }],
      ["writeFile", { path: "long.txt", content: "" }],
    );
    expect(outputs).toEqual([{ content: "A=1\n" }, { success: true }]);
  });

  test.runIf(options.confined !== false)("credential files are closed by default", async (context) => {
    const sandbox = testLocalSandbox(context, { ...options, cwd: tempFolder({ ".env": "A=1\n" }) });
    expect(await sandbox.executeCommand("cat .env")).toMatchObject({ stdout: "", exitCode: 1 });
    await expect(sandbox.readFile(".env")).rejects.toThrow(/permission denied/i);
  });

  test("close ends background processes, and refuses further work", async (context) => {
    const sandbox = testLocalSandbox(context, options);
    const sleep = `sleep 601.${process.pid}`;
    await sandbox.executeCommand(`${sleep} &`);
    await expect.poll(() => processesMatching(sleep)).not.toEqual([]);
    await sandbox.close();
    await expect.poll(() => processesMatching(sleep)).toEqual([]);
    await expect(sandbox.executeCommand("true")).rejects.toThrow("closed");
  });

  test("a program that never closes it still exits", (context) => {
    if (options.confined !== false) needsPrograms(context, "bwrap");
    const settings = JSON.stringify({ ...options, cwd: tempFolder() });
    const script = `const { localSandbox } = await import("@gaia/bash-tool/local");
      const sandbox = localSandbox(${settings});
      await sandbox.writeFiles([{ path: "a", content: "done" }]);
      console.log((await sandbox.executeCommand("cat a")).stdout);`;
    const flags = ["--import=tsx", "--conditions=@gaia/source", "--input-type=module", "-e", script];
    const cwd = fileURLToPath(new URL("..", import.meta.url));
    const env = cleanEnvironment({ TMPDIR: tempFolder() });
    const result = spawnSync(process.execPath, flags, { cwd, env, encoding: "utf8", timeout: 50_000 });
    expect(result).toMatchObject({ stdout: "done\n", status: 0 });
  });
});

test("by default, neither a command nor a file tool changes anything outside cwd", async (context) => {
  const outside = tempFolder({ "project/a": "" });
  const { tools } = await createBashTool({ sandbox: testLocalSandbox(context, { cwd: join(outside, "project") }) });
  const outputs = await runAgent(
    tools,
    ["bash", { command: "touch ../one; touch inside" }],
    ["writeFile", { path: "../two", content: "" }],
  );
  expect(outputs).toHaveLength(2);
  expect(["one", "two", "project/inside"].map((name) => existsSync(join(outside, name)))).toEqual([false, false, true]);
});

test("without bubblewrap it refuses, and names the way out", async (context) => {
  const sandbox = testLocalSandbox(context, { env: cleanEnvironment({ PATH: tempFolder() }) });
  await expect(createBashTool({ sandbox })).rejects.toThrow(/bubblewrap.*confined: false/s);
});

test("a missing cwd is named", async (context) => {
  const sandbox = testLocalSandbox(context, { cwd: join(tempFolder(), "gone"), confined: false });
  await expect(createBashTool({ sandbox })).rejects.toThrow("gone: no such file");
});

test("background output comes labelled, apart from a later command's own", async (context) => {
  const sandbox = testLocalSandbox(context, { confined: false });
  const { bash } = await createBashTool({ sandbox });
  await call(bash, { command: "(until [ -e go ]; do sleep 0.02; done; echo tick) &" });
  await sandbox.writeFiles([{ path: "go", content: "" }]);
  await expect
    .poll(() => call(bash, { command: "echo own" }))
    .toEqual({ stdout: "own\n", stderr: "[Output of earlier background commands:\ntick]\n", exitCode: 0 });
});
