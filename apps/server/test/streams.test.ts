import { calling } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { inSession, serving, streamOf } from "./serving.ts";

const CUT = { text: "Run rm -rf /tmp/build", finish: "dropped" };
const WHOLE = "Run rm -rf /tmp/build/cache now.";
const LOOK = calling("env_inspect");
const script = (tail) => `#!/bin/bash\ndir=$1\nfind "$dir" -type f -empty${tail}\n`;
const FOR_SCRIPT = "write a script that lists the empty files in a folder";

async function streamed(replies, request = "hi") {
  const server = await serving({ args: ["-y"], replies });
  return { ...server, ...streamOf(await server.chat(request, { stream: true })) };
}

describe("a reply that is asked for again", () => {
  it.for([
    ["a dropped connection", [CUT, WHOLE], WHOLE],
    ["a stream with no finish", [{ ...CUT, finish: "cut" }, WHOLE], WHOLE],
    ["other pieces", [CUT, { text: ["R", "un rm -rf /tmp/build/ca", "che now."] }], WHOLE],
    ["two breaks", [CUT, { text: "Run rm", finish: "cut" }, WHOLE], WHOLE],
    ["a break after the last word", [{ text: WHOLE, finish: "cut" }, WHOLE], WHOLE],
    ["a break after a call", [{ text: "Looking.", ...LOOK }, CUT, WHOLE], `Looking.\n\n${WHOLE}`],
    ["a break before a call", [{ text: "Look", finish: "cut" }, { text: "Looking.", ...LOOK }, "Ok"], "Looking.\n\nOk"],
    ["a break before any word", [{ finish: "cut" }, WHOLE], WHOLE],
    ["an announcement", ["Now let me check it:", LOOK, "Fine."], "Now let me check it:\n\nFine."],
    ["an announcement, then a part of it", ["Now let me check it:", "Now"], "Now let me check it:\n\nNow"],
  ])("comes once after %s", async ([, replies, content]) => {
    expect(await streamed(replies)).toMatchObject({ content, end: "stop", done: true });
  });

  it.for([
    ["other words", [CUT, "Delete the cache."]],
    ["the same start", [CUT, "Run rm -rf /tmp/cache now."]],
    ["less", [CUT, "Run rm"]],
    ["repetition", [{ repeat: { text: "again and " } }, "Delete the cache."]],
    ["thoughts before a lone </think>", ["Run rm -r *\nNo, that is wrong.\n</think>\nDelete the cache."]],
    ["a call in place of the text", [CUT, calling("bash_execute", { command: "touch m" }), "Delete the cache."]],
  ])("ends the stream in an error after %s", async ([, replies]) => {
    const { content, end, done, events, sh } = await streamed(replies);
    expect({ end, done }).toEqual({ end: "answer_withdrawn", done: false });
    expect(content).not.toContain("cache");
    expect(events.filter(({ choices }) => choices?.[0].finish_reason)).toEqual([]);
    expect(sh("ls")).toBe("");
  });

  it("is given whole without stream", async () => {
    const { chat } = await serving({ replies: [CUT, "Delete the cache."] });
    const { json } = await chat("hi", { gaia_events: true });
    expect([json.choices[0].message.content, json.gaia_events]).toMatchObject([
      "Delete the cache.",
      [{ type: "retry" }],
    ]);
  });

  it("makes OpenAI's client throw, stops the model, and leaves the session free", async () => {
    const { openai, lemonade, chat } = await serving({ replies: [CUT, { text: "Other", finish: "never" }, "Fine."] });
    const request = { model: "any", messages: [{ role: "user", content: "hi" }] };
    const stream = openai.chat.completions.stream(request, { headers: inSession("s") });
    await expect(stream.finalContent()).rejects.toThrow("not the answer");
    await expect.poll(() => lemonade.chats[1].hungUp).toBe(true);
    expect((await chat("again", {}, inSession("s"))).status).toBe(200);
  });

  it("never gives a script that failed its checks and then another", async () => {
    const replies = [" -wrong", ""].map((tail) => `\`\`\`bash\n${script(tail)}\`\`\``);
    const { end, content } = await streamed(replies, FOR_SCRIPT);
    expect([end, content]).toEqual(["answer_withdrawn", replies[0]]);
  });

  it("goes on while the model mends a saved script, and says Done once", async () => {
    const writing = (tail) => calling("file_write", { path: "e.sh", content: script(tail) });
    const { end, content, sh } = await streamed([writing(" -wrong"), "Done.", writing(""), "Done."], FOR_SCRIPT);
    expect([end, content, sh("cat e.sh")]).toEqual(["stop", "Done.", script("")]);
  });
});

describe("thoughts", () => {
  const cut = { reasoning: "The user wants", finish: "cut" };

  it.for([
    ["go on where they broke off", "The user wants a list.", "The user wants a list."],
    ["do not start over", "Let me see what the user wants.", "The user wants"],
  ])("%s", async ([, again, reasoning]) => {
    expect(await streamed([cut, { reasoning: again, text: "Ok" }])).toMatchObject({
      reasoning,
      content: "Ok",
      end: "stop",
    });
  });

  it("are sent again from the next step on", async () => {
    const replies = [cut, { reasoning: "Hm.", ...LOOK }, { reasoning: "Good.", text: "Ok" }];
    expect(await streamed(replies)).toMatchObject({ reasoning: "The user wants\n\nGood.", content: "Ok" });
  });

  it("that go round in circles do not cost the answer", async () => {
    expect(await streamed([{ repeat: { reasoning: "wait, " } }, "Ok"])).toMatchObject({ content: "Ok", end: "stop" });
  });

  it("with only a closing mark are held back once the model is known for them, until it stops", async () => {
    const thinking = "No, wrong.\n</think>\nRight.";
    const { chat, end, openai } = await streamed([
      thinking,
      thinking,
      "Plain.",
      { text: "Live words", finish: "never" },
    ]);
    expect(end).toBe("answer_withdrawn");
    const next = async () => streamOf(await chat("hi", { stream: true }));
    expect(await next()).toMatchObject({
      reasoning: expect.stringContaining("No, wrong."),
      content: "Right.",
      end: "stop",
    });
    expect(await next()).toMatchObject({ content: "Plain.", end: "stop" });
    const live = await openai.chat.completions.create({ messages: [{ role: "user", content: "hi" }], stream: true });
    const { value } = await live[Symbol.asyncIterator]().next();
    live.controller.abort();
    expect(value.choices[0].delta.content).toContain("Live");
  });
});

it("says that an answer was cut at the token limit, streamed or not", async () => {
  const { end, content, chat } = await streamed(() => ({ text: "Run rm -rf /tmp", finish: "length" }));
  expect([end, content]).toEqual(["length", "Run rm -rf /tmp"]);
  expect((await chat("hi")).json.choices[0].finish_reason).toBe("length");
});
