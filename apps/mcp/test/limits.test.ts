import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { APPS, machine, quoted, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const PING = '{"jsonrpc":"2.0","id":9,"method":"ping"}\n';
const LIST = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
const FILLER = "x".repeat(33 * 2 ** 20);
const call = (id, name, input, more) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: input, ...more } })}\n`;
const replies = (stdout) => [...stdout.matchAll(/^(.+)\n/gm)].map(([, line]) => JSON.parse(line));

/** A server whose stdin stays open. `reply` waits for the result with an id. */
async function open(options) {
  const host = await machine(options);
  const running = host.start([], { app: "mcp", stdin: null });
  const find = (id) => replies(running.output.stdout).find((each) => each.id === id);
  const reply = async (id) => {
    await expect.poll(() => find(id)).toBeDefined();
    return find(id).result?.structuredContent ?? find(id);
  };
  return { ...host, ...running, find, reply, send: (text) => running.child.stdin.write(text) };
}

describe.for([[[APPS.mcp]], [[APPS.cli, "--mcp"]]])("a failure of the pipes (%#)", ([args]) => {
  async function inShell(line, input = LIST) {
    const { root, env } = await machine();
    const script = line.replace("APP", quoted(process.execPath, ...args));
    return spawnSync("bash", ["-c", script], { cwd: root, env, input, encoding: "utf8" });
  }

  it.skipIf(!existsSync("/dev/full"))("is named when the disk is full", async () => {
    expect(await inShell("APP > /dev/full")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("disk is full"),
    });
  });

  it("is named when only part of a reply fits", async () => {
    const ended = await inShell("ulimit -f 2; NODE_DISABLE_COMPILE_CACHE=1 APP > out");
    expect(ended).toMatchObject({ status: 1, stderr: expect.stringContaining("could not be written") });
  });

  it("is not a file that takes it all", async () => {
    const { status, stdout } = await inShell("echo first > out; APP >> out && cat out", LIST + PING);
    expect([status, replies(stdout.replace(/^first\n/, "")).length]).toEqual([0, 2]);
  });

  it("is a line that never ends", async () => {
    const { status, stdout, stderr } = await inShell("APP < /dev/zero", "");
    expect([status, stderr]).toEqual([1, expect.stringContaining("no line end")]);
    expect(replies(stdout)).toMatchObject([{ id: null, error: { message: expect.stringContaining("32 MiB") } }]);
  });
});

it("fails when its client stops reading", async () => {
  const { child, send, ended } = await open();
  child.stdout.destroy();
  send(LIST);
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining("stopped reading") });
});

it("refuses a long line before its end, by its id wherever that stands, and goes on", async () => {
  const { send, reply, sh } = await open();
  send(call("a", "file_write", { path: "f", content: FILLER }).slice(0, -10));
  expect((await reply("a")).error.message).toContain("32 MiB");
  send(`\n{"method":"tools/call","params":{"id":5,"x":"${FILLER}"},"jsonrpc":"2.0","id":2}\r\n${PING}`);
  expect([(await reply(2)).error.code, (await reply(9)).result, sh("ls")]).toEqual([-32600, {}, ""]);
});

it("refuses a line that is not UTF-8, and takes one with a BOM or a real U+FFFD", async () => {
  const { send, reply, sh } = await open();
  send(Buffer.from(call(1, "file_write", { path: "a", content: "café" }), "latin1"));
  expect([(await reply(1)).error.message, sh("ls")]).toEqual([expect.stringContaining("not valid UTF-8"), ""]);
  send(`\uFEFF${call(2, "file_write", { path: "a", content: "café \uFFFD" })}`);
  await reply(2);
  expect(sh("cat a")).toBe("café \uFFFD");
});

it("takes a call as consent to read anything and to replace a file unread, while a prompt reads nothing", async () => {
  const { send, reply, sh } = await open({ files: { ".env": "A=hunter2\n", notes: "old\n".repeat(100) } });
  sh("echo dear diary > ~/diary");
  send(call(1, "file_read", { path: ".env" }) + call(2, "file_read", { path: "~/diary" }));
  send(call(3, "file_write", { path: "notes", content: "new\n" }));
  expect([(await reply(1)).content, (await reply(2)).content]).toEqual([
    expect.stringContaining("hunter2"),
    expect.stringContaining("dear diary"),
  ]);
  await reply(3);
  expect(sh("cat notes")).toBe("new\n");
  for (const name of ["review-script", "generate-bats-test", "posix-check"]) {
    send(
      `${JSON.stringify({ jsonrpc: "2.0", id: name, method: "prompts/get", params: { name, arguments: { path: ".env" } } })}\n`,
    );
    const { text } = (await reply(name)).result.messages[0].content;
    expect([text.includes(".env"), text.includes("hunter2")]).toEqual([true, false]);
  }
});

it("runs a call after an earlier write, without waiting for that script's lint", async () => {
  const bin = tempFolder({ shellcheck: '#!/bin/sh\nuntil [ -e "$HOME/release" ]; do sleep 0.05; done\n' });
  spawnSync("chmod", ["+x", `${bin}/shellcheck`]);
  const { send, reply, find, sh } = await open({ env: { PATH: `${bin}:${process.env.PATH}` } });
  send(
    call(1, "file_write", { path: "a.sh", content: "#!/bin/sh\necho hi\n" }) +
      call(2, "bash_execute", { command: "sh a.sh" }),
  );
  expect([(await reply(2)).stdout, find(1)]).toEqual(["hi\n", undefined]);
  sh("touch ~/release");
  await reply(1);
});

it("says that a silent command still runs, and gives one behind it up at its own time limit", async () => {
  const { send, reply, output, find } = await open();
  send(call(1, "bash_execute", { command: "sleep 7310" }, { _meta: { progressToken: 1 } }));
  await expect.poll(() => output.stdout).toContain("Still running");
  send(call(2, "bash_execute", { command: "true", timeout_ms: 500 }));
  expect([JSON.stringify(await reply(2)), find(1)]).toEqual([expect.stringMatching(/timed_out\\?": ?true/), undefined]);
});
