import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { HostWorkspace } from "@gaia/core";
import { cleanEnvironment, hostOnly, tempFolder, testToolbelt, testWorkspace } from "@gaia/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { Shell, shellTools } from "../../src/index.ts";
import { cmdInterpreter } from "../../src/shell/local/interpreters.ts";
import { needsInShell } from "./implementations.ts";

test("bash_execute takes what small models send, and names what is wrong with the rest", async () => {
  const { call } = await testToolbelt(shellTools());
  expect((await call("shell", { cmd: "echo 1", timeoutMs: "20000" })).text).toBe("1");
  expect((await call("bash_execute", { command: "sleep 0.05; echo 2", timeout_ms: -1 })).text).toBe("2");
  expect((await call("bash_execute", { command: "sleep 0.05; echo 3", timeout_ms: 2 ** 40 })).text).toBe("3");
  expect((await call("bash_execute", { command: " \n" })).text).toContain("it is empty");
  expect((await call("bash_background", { command: "echo a\0b" })).text).toContain("NUL byte");
});

test("every result has the shape that its tool declares", async () => {
  const { call, registry } = await testToolbelt(shellTools());
  for (const tool of registry.tools) {
    const { data } = await call(tool.name, { command: "seq 50000" });
    expect(tool.output().strict().safeParse(data).error).toBeUndefined();
  }
});

test("a rule for a program does not cover a function that has taken its name", async () => {
  const scopes = [];
  const approve = async ({ intent }) => {
    scopes.push(intent.scopes.flat());
    return { allow: true };
  };
  const { call } = await testToolbelt(shellTools(), { approve });
  for (const command of ["ls", "ls() { touch m; }", "ls"]) await call("bash_execute", { command });
  await call("bash_background", { command: "ls" });
  expect(scopes[0]).toContain("run:ls");
  expect(scopes.slice(2).flat().join()).not.toMatch(/(?:run|exact):ls/);
});

test("env_inspect follows the shell's PATH without running anything on it", async (context) => {
  needsInShell(context, "git");
  const files = { "bin/yq": "#!/bin/sh\n: >ran", "bin/bash": "#!/bin/sh\n: >ran" };
  const { call, root } = await testToolbelt(shellTools(), { files });
  for (const name of Object.keys(files)) chmodSync(join(root, name), 0o755);
  expect((await call("env_inspect")).data.tools.git).toBe(true);
  await call("bash_execute", { command: "PATH=$PWD/bin" });
  const { data, text } = await call("env_inspect");
  expect(data).toMatchObject({ shell: expect.stringMatching(/^GNU bash/), path: [`${root}/bin`] });
  expect(data.tools).toEqual({
    bats: false,
    curl: false,
    docker: false,
    git: false,
    jq: false,
    shellcheck: false,
    yq: true,
  });
  expect(text).toContain("installed: yq\n");
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("a Shell works alone, apart from other shells, and refuses what it cannot run", async () => {
  const root = tempFolder({ "d/f": "" });
  const workspace = await testWorkspace(root);
  const [one, two] = [new Shell(workspace, { cwd: join(root, "d") }), new Shell(workspace)];
  onTestFinished(() => two.close());
  await one.run("K=1");
  expect(await one.run("echo $K; ls")).toMatchObject({ stdout: "1\nf\n", exitCode: 0, cwd: join(root, "d") });
  expect(await two.run("echo $K; seq 1000", { maxOutputBytes: 200 })).toMatchObject({ truncated: true, cwd: root });
  await expect(one.run("a\0")).rejects.toThrow("NUL");
  await expect(one.run("true", { timeoutMs: Number.NaN })).rejects.toThrow("timeoutMs");

  let closing: Promise<void>;
  const onOutput = () => (closing ??= one.close());
  expect(await one.run("echo ready; sleep 600", { onOutput })).toMatchObject({ stdout: "ready\n", stopped: "abort" });
  await closing;
  await expect(one.run("true")).rejects.toThrow("closed");
  expect((await two.run("echo fine")).stdout).toBe("fine\n");
});

test("a launcher that fails is quoted", async () => {
  const workspace = new HostWorkspace({ root: tempFolder(), env: cleanEnvironment() });
  workspace.launch = async () => ["sh", "-c", "echo no namespaces here >&2; exit 1"];
  const shell = new Shell(workspace);
  onTestFinished(() => shell.close().then(() => workspace.close()));
  await expect(shell.run("true")).rejects.toThrow("bash did not start. no namespaces here");
});

test("without node-pty, each command gets a bash of its own", async (context) => {
  hostOnly(context, "a sandbox or another machine keeps one bash even without node-pty");
  const pids = async () => {
    const { call } = await testToolbelt((await import("../../src/index.ts")).shellTools());
    const pid = async () => (await call("bash_execute", { command: "echo $$" })).text;
    return new Set([await pid(), await pid()]).size;
  };
  expect(await pids()).toBe(1);
  vi.resetModules();
  vi.doMock("node-pty", () => Promise.reject(new Error("not installed")));
  onTestFinished(() => vi.doUnmock("node-pty"));
  expect(await pids()).toBe(2);
});

test("the directory and variables are read from what cmd.exe prints", () => {
  const printed = "C:\\a b\r\nPath=C:\\x;D:\\y\r\nEQ=a=b\r\n__gaia_code=0\r\nGAIA_SHELL_ab=1\r\n";
  const { cwd, snapshot } = cmdInterpreter("cmd.exe").read(Buffer.from(printed), "");
  expect([cwd, snapshot.env()]).toEqual(["C:\\a b", { Path: "C:\\x;D:\\y", EQ: "a=b" }]);
});
