import { machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { crowdOut, echoingShell, inSession, serving, startOn } from "./serving.ts";

const direct = (send, id) => async (name, args) =>
  (await send("POST", `/v1/tools/${name}`, args, inSession(id))).json.result;
const user = (content) => ({ role: "user", content });

it("a direct call without a session can be undone, each of several at once on its own", async () => {
  const { send, run, sh } = await serving({ files: { a: "one\n", b: "two\n" } });
  await Promise.all([
    send("POST", "/v1/tools/bash_execute", { command: "rm a" }),
    send("POST", "/v1/tools/file_write", { path: "b", content: "new\n" }),
  ]);
  const undone = [await run(["--undo"]), await run(["--undo"])].map(({ stdout }) => stdout.split("\n")[1]);
  expect([undone.sort(), sh("cat a b")]).toEqual([["Restored: a", "Restored: b"], "one\ntwo\n"]);
});

describe("a direct call in a kept session", () => {
  it("can be undone", async () => {
    const { send, run, sh } = await serving({ files: { a: "one\n" } });
    await direct(send, "s")("bash_execute", { command: "rm a" });
    expect((await run(["--undo"])).stdout).toMatch(/bash_execute.*rm a.*Restored: a/s);
    expect(sh("cat a")).toBe("one\n");
  });

  it("keeps its directory and the stale-edit guarantee when the session is closed meanwhile", async () => {
    const { send, sh } = await serving({ files: { "d/f": "one\n" } });
    const call = direct(send, "s");
    await call("bash_execute", { command: "cd d" });
    await call("file_read", { path: "f" });
    await crowdOut(send);
    sh("echo two > d/f");
    expect(await call("file_write", { path: "f", content: "three" })).toMatchObject({ stale: true });
  });

  it("says once that the shell is new after the session was closed", async () => {
    const host = await machine();
    const first = await startOn(host);
    expect((await direct(first.send, "s")("bash_execute", { command: "X=1" })).notes).toBeUndefined();
    first.child.kill();
    await first.ended;
    const call = direct((await startOn(host)).send, "s");
    expect((await call("bash_execute", { command: "echo $X" })).notes).toEqual([expect.stringContaining("new shell")]);
    expect((await call("bash_execute", { command: "echo $X" })).notes).toBeUndefined();
  });

  it("is told to the model, within bounds, and does not cost the first chat its history or shell", async () => {
    const { send, chat, lemonade } = await serving({ replies: () => "ok" });
    const call = direct(send, "s");
    for (let n = 0; n < 7; n++) await call("bash_execute", { command: `X=step${n}` });
    const messages = [user("I am Kim"), { role: "assistant", content: "Hello" }, user("Who am I?")];
    await chat("", { messages }, inSession("s"));
    const sent = JSON.stringify(lemonade.chats[0].messages);
    expect(sent).toMatch(/I am Kim.*Hello.*step2.*step6.*Who am I/);
    expect(sent).not.toContain("step1");
    expect((await call("bash_execute", { command: "echo $X" })).stdout).toBe("step6\n");
  });
});

describe("a kept session", () => {
  it("keeps its system message when it is closed meanwhile, until another is sent", async () => {
    const { chat, send, lemonade } = await serving({ replies: () => "ok" });
    const afterClosing = async (...messages) => {
      await crowdOut(send);
      await chat("", { messages }, inSession("s"));
      return lemonade.chats.at(-1).messages;
    };
    await afterClosing({ role: "system", content: "Speak German." }, user("one"));
    expect((await afterClosing(user("two")))[0].content).toMatch(/Speak German\.$/);
    const changed = await afterClosing({ role: "system", content: "Speak Dutch." }, user("three"));
    expect(changed.at(-1).content).toContain("Speak Dutch.");
    expect((await afterClosing(user("four")))[0].content).toMatch(/Speak Dutch\.$/);
  });

  it("does not lose its shell to a request that is refused", async () => {
    const { send, chat } = await serving();
    await direct(send, "s")("bash_execute", { command: "X=7" });
    for (let n = 1; n < 64; n++) await direct(send, `other${n}`)("file_read");
    expect((await chat("hi", {}, inSession("not an id"))).status).toBe(400);
    expect((await direct(send, "s")("bash_execute", { command: "echo $X" })).stdout).toBe("7\n");
  });
});

it("tells whoever runs the server when a turn cannot be undone", async () => {
  const { chat, sh, output } = await serving({ args: ["-y"], replies: echoingShell });
  sh("mkdir -p ~/.gaia; touch ~/.gaia/checkpoints");
  await chat("touch a");
  await expect.poll(() => output.stderr).toContain("Warning: Undo cannot take back any of this");
});

it("shows the sessions of the CLI, and gives a 409 for one that another process has open", async () => {
  const { run, start, send, chat, lemonade } = await serving({ replies: ["Hello.", { finish: "never" }] });
  await run(["-p", "from the terminal"]);
  const [{ id, preview }] = (await send("GET", "/sessions")).json;
  expect(preview).toBe("from the terminal");
  start(["-p", "-c", "again"]);
  await expect.poll(() => lemonade.chats.length).toBe(2);
  expect(await chat("hi", {}, inSession(id))).toMatchObject({
    status: 409,
    json: { error: { code: "session_in_use" } },
  });
});
