import { setImmediate as nextTurn } from "node:timers/promises";
import { needs } from "@gaia/test-kit";
import { ToolLoopAgent } from "ai";
import fc from "fast-check";
import { Bash } from "just-bash";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createBashTool } from "../src/index.ts";
import { call, modelCalling } from "./support/agent.ts";
import { recordingSandbox, standInVm } from "./support/sandboxes.ts";

const quiet = { promptOptions: { toolPrompt: "" } };
const never = () => new Promise(() => {});

describe("hooks", () => {
  test("an async guard is awaited, and stops the command by throwing", async () => {
    const sandbox = recordingSandbox();
    const { bash } = await createBashTool({
      ...quiet,
      sandbox,
      async onBeforeBashCall({ command }) {
        await nextTurn();
        if (command === "bad") throw new Error("not allowed");
        return { command: "changed" };
      },
      onAfterBashCall: async ({ command, result }) => ({ result: { ...result, stdout: command } }),
    });
    await expect(call(bash, { command: "bad" })).rejects.toThrow("not allowed");
    expect(sandbox.commands).toEqual([]);
    expect((await call(bash, { command: "good" })).stdout).toBe("changed");
  });

  test("a command that is aborted while its guard thinks never runs", async () => {
    const sandbox = recordingSandbox();
    const stop = new AbortController();
    const { bash } = await createBashTool({ ...quiet, sandbox, onBeforeBashCall: async () => stop.abort() });
    await expect(call(bash, { command: "ls" }, stop.signal)).rejects.toMatchObject({ name: "AbortError" });
    await nextTurn();
    expect(sandbox.commands).toEqual([]);
  });

  test("the file tools pass them by", async () => {
    const hook = vi.fn();
    const { tools } = await createBashTool({ onBeforeBashCall: hook, onAfterBashCall: hook, editFile: true });
    await call(tools.writeFile, { path: "a", content: "x" });
    await call(tools.editFile, { path: "a", old_string: "x", new_string: "y" });
    expect(await call(tools.readFile, { path: "a" })).toEqual({ content: "y" });
    expect(hook).not.toHaveBeenCalled();
  });
});

describe("time", () => {
  test("a busy loop in just-bash is timed out", async () => {
    const { bash } = await createBashTool({ sandbox: () => new Bash(), timeoutMs: 500 });
    const result = await call(bash, { command: "while true; do seq 5000 | sort > /dev/null; done" });
    expect(result).toMatchObject({ exitCode: 124, stderr: expect.stringContaining("[timed out after 500 ms]") });
  });

  test("a command that is stopped in a VM keeps its output, and others run on", async (context) => {
    needs(context, process.platform === "linux", "a Vercel VM is Linux");
    const { sandbox } = await createBashTool({ ...quiet, sandbox: standInVm({ name: "box" }) });
    const [stop, spared] = [new AbortController(), new AbortController()];
    const other = sandbox.executeCommand("until [ -e go ]; do sleep 0.05; done", { signal: spared.signal });
    const stopped = sandbox.executeCommand("echo part; touch started; sleep 600", { signal: stop.signal });
    await expect.poll(async () => (await sandbox.executeCommand("test -e started")).exitCode).toBe(0);
    stop.abort();
    expect(await stopped).toMatchObject({ stdout: "part\n", exitCode: 137 });
    await sandbox.executeCommand("touch go");
    expect(await other).toMatchObject({ exitCode: 0 });
  });

  test("a sandbox that never answers is given up on", async () => {
    const sandbox = { executeCommand: never, readFile: never, writeFiles: never };
    const { tools } = await createBashTool({ ...quiet, sandbox });
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const results = Promise.allSettled([call(tools.bash, { command: "ls" }), call(tools.readFile, { path: "a" })]);
    await vi.runAllTimersAsync();
    expect(await results).toMatchObject([
      { value: { exitCode: 124, stderr: "[timed out after 300000 ms; the command may still be running]" } },
      { reason: { message: "The work on a did not finish within 300000 ms." } },
    ]);
  });

  test("the agent's abort signal reaches the sandbox", async () => {
    const stop = new AbortController();
    let seen: AbortSignal | undefined;
    const executeCommand = (_, { signal }) => {
      seen = signal;
      stop.abort();
      return never();
    };
    const { tools } = await createBashTool({ ...quiet, sandbox: { executeCommand } });
    const agent = new ToolLoopAgent({ model: modelCalling(["bash", { command: "ls" }]), tools });
    await agent.generate({ prompt: "Go.", abortSignal: stop.signal }).catch(() => undefined);
    expect(seen?.aborted).toBe(true);
  });
});

describe("sizes", () => {
  const seeded = { seed: 8, numRuns: 100 };
  const texts = fc.string({ unit: fc.constantFrom("a", "é", "😀"), maxLength: 40 });

  test("output is cut between characters, and the count is right", async () => {
    const property = fc.asyncProperty(texts, fc.nat(30), async (text, limit) => {
      const { bash } = await createBashTool({ ...quiet, sandbox: recordingSandbox(text), maxOutputLength: limit });
      const { stdout } = await call(bash, { command: "x" });
      const [head, removed = 0, tail = ""] = stdout.split(/\n\n\[stdout truncated: (\d+) characters removed\]\n*/);
      expect(stdout.isWellFormed() && text.startsWith(head) && text.endsWith(tail)).toBe(true);
      expect(head.length + tail.length).toBeLessThanOrEqual(limit);
      expect(head.length + Number(removed) + tail.length).toBe(text.length);
    });
    await fc.assert(property, seeded);
  });

  test("the pages of a file add up to the file", async () => {
    const property = fc.asyncProperty(texts, fc.integer({ min: 2, max: 30 }), async (text, maxReadLength) => {
      const sandbox = { ...recordingSandbox(), readFile: async () => text };
      const { tools } = await createBashTool({ ...quiet, sandbox, maxReadLength });
      const pages = [];
      for (let offset = 0; offset !== undefined; ) {
        const { content, nextOffset } = await call(tools.readFile, { path: "f", offset });
        pages.push(content.split("\n\n[file truncated")[0]);
        offset = nextOffset;
      }
      expect(pages.every((page) => page.isWellFormed() && page.length <= maxReadLength)).toBe(true);
      expect(pages.join("")).toBe(text);
    });
    await fc.assert(property, seeded);
  });

  test("a long file says how to read on", async () => {
    const { tools } = await createBashTool({ files: { long: "x".repeat(30_005) } });
    expect(await call(tools.readFile, { path: "long" })).toEqual({
      content: `${"x".repeat(30_000)}\n\n[file truncated: 5 more characters; read on with offset 30000]`,
      nextOffset: 30_000,
    });
    await expect(call(tools.readFile, { path: "long", offset: 40_000 })).rejects.toThrow("30005 characters");
  });

  test.for([{ timeoutMs: -1 }, { maxFiles: Number.NaN }, { maxOutputLength: "10" }])("%o is refused", async (bad) => {
    await expect(createBashTool(bad)).rejects.toThrow(Object.keys(bad)[0]);
  });
});

describe("the sandbox option", () => {
  test("a function is called once, on first use, and its sandbox gets the files", async () => {
    const make = vi.fn(async () => new Bash());
    const { tools, sandbox } = await createBashTool({ sandbox: make, files: { a: "1" } });
    expect(make).not.toHaveBeenCalled();
    const uses = [call(tools.bash, { command: "cat a" }), sandbox.readFile("/workspace/a")];
    expect(await Promise.all(uses)).toMatchObject([{ stdout: "1" }, "1"]);
    expect(make).toHaveBeenCalledOnce();
  });

  test("a failed creation is tried again, and a failed upload makes no second machine", async () => {
    const writeFiles = vi.fn().mockRejectedValueOnce(new Error("link down"));
    const make = vi.fn(async () => ({ ...recordingSandbox("ok"), writeFiles }));
    make.mockRejectedValueOnce(new Error("no capacity"));
    const { bash } = await createBashTool({ sandbox: make, files: { a: "1" } });
    await expect(call(bash, { command: "x" })).rejects.toThrow("no capacity");
    await expect(call(bash, { command: "x" })).rejects.toThrow("link down");
    expect((await call(bash, { command: "x" })).stdout).toBe("ok");
    expect([make.mock.calls.length, writeFiles.mock.calls.length]).toEqual([2, 2]);
  });

  test("a custom sandbox with an exec method is not taken for just-bash", async () => {
    const custom = { ...recordingSandbox(), exec: never, fs: {} };
    expect((await createBashTool({ sandbox: custom })).sandbox).toBe(custom);
  });

  test("a Vercel VM that names no directory works in /vercel/sandbox/workspace", async () => {
    const vm = { sandboxId: "sbx_1", runCommand: never, readFile: never, writeFiles: vi.fn() };
    await createBashTool({ ...quiet, sandbox: vm, files: { a: "1" } });
    expect(vm.writeFiles.mock.calls).toEqual([[[{ path: "/vercel/sandbox/workspace/a", content: Buffer.from("1") }]]]);
  });

  test("anything else is refused, with the kinds that would work", async () => {
    await expect(createBashTool({ sandbox: { run: never } })).rejects.toThrow("@vercel/sandbox");
  });

  test("nothing runs when the destination cannot be entered", async () => {
    const { bash } = await createBashTool({ sandbox: new Bash({ files: { "/f": "" } }), destination: "/f" });
    const { stdout, exitCode } = await call(bash, { command: "echo one; echo two" });
    expect({ stdout, failed: exitCode !== 0 }).toEqual({ stdout: "", failed: true });
  });
});
