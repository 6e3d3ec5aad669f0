import { describe, expect, it } from "vitest";
import { echoingShell, inSession, serving, servingWithin } from "./serving.ts";

const direct = (send, id) => async (name, args) =>
  (await send("POST", `/v1/tools/${name}`, args, inSession(id))).json.result;
const user = (content) => ({ role: "user", content });

describe("a direct call in a kept session", () => {
  it("can be undone", async () => {
    const { send, run, sh } = await servingWithin({}, { files: { a: "one\n" } });
    await direct(send, "s")("bash_execute", { command: "rm a" });
    expect((await run(["--undo"])).stdout).toMatch(/bash_execute.*rm a.*Restored: a/s);
    expect(sh("cat a")).toBe("one\n");
  });

  it("keeps its directory and the stale-edit guarantee when the session is closed meanwhile", async () => {
    const { send, sh } = await servingWithin({ keptConversations: 1 }, { files: { "d/f": "one\n" } });
    const call = direct(send, "s");
    await call("bash_execute", { command: "cd d" });
    await call("file_read", { path: "f" });
    await direct(send, "other")("git_status");
    sh("echo two > d/f");
    expect(await call("file_write", { path: "f", content: "three" })).toMatchObject({ stale: true });
  });

  it("is told to the model, within bounds, and does not cost the first chat its history or shell", async () => {
    const { send, chat, lemonade } = await servingWithin({}, { replies: () => "ok" });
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
    const { chat, lemonade } = await servingWithin({ keptConversations: 1 }, { replies: () => "ok" });
    const afterClosing = async (...messages) => {
      await chat("hi", {}, inSession("other"));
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
    const { send, chat } = await servingWithin({ keptConversations: 1 });
    await direct(send, "s")("bash_execute", { command: "X=7" });
    expect((await chat("hi", {}, inSession("not an id"))).status).toBe(400);
    expect((await direct(send, "s")("bash_execute", { command: "echo $X" })).stdout).toBe("7\n");
  });
});

it("tells whoever runs the server when a turn cannot be undone", async () => {
  const { chat, sh, output } = await serving({ args: ["-y"], replies: echoingShell });
  sh("mkdir -p ~/.gaia; touch ~/.gaia/checkpoints");
  await chat("touch a");
  await expect.poll(() => output.stderr).toContain("Warning: Changes here cannot be undone");
});
