import { calling, machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { eventsOf } from "./shell.ts";

const WHOLE = "Remove /tmp/build/cache now.";
const CUT = { text: "Remove /tmp/build", finish: "dropped" };
/** Replies that end in `WHOLE`, after text that it does not begin with. */
const FALSE_STARTS = [
  ["a dropped stream", [{ text: "Delete /", finish: "cut" }, { text: "Remove /tmp", finish: "dropped" }, WHOLE]],
  ["repetition", [{ repeat: { text: "again and " } }, WHOLE]],
  ["a lone </think>", [`Delete it all.\nNo.\n</think>\n${WHOLE}`]],
];
const streaming = { env: { GAIA_STREAMING: "1" } };
const chunks = (events) => events.flatMap(({ type, content }) => (type === "chunk" ? content : [])).join("");

describe("with stdout redirected", () => {
  it.for(FALSE_STARTS)("the answer comes once after %s", async ([, replies]) => {
    for (const [args, stdin] of [
      [["q"], ""],
      [[], "q\n"],
    ]) {
      const { run } = await machine({ replies });
      expect(await run(args, { stdin })).toMatchObject({ code: 0, stdout: `${WHOLE}\n` });
    }
  });

  it("a reply that never comes whole leaves stdout empty", async () => {
    expect(await (await machine({ replies: () => CUT })).run(["q"])).toMatchObject({ code: 1, stdout: "" });
  });

  it("a review keeps its findings, and has the model's part once or not at all", async () => {
    const { run, lemonade } = await machine({
      files: { "a.sh": "#!/bin/sh\necho hi\n" },
      replies: [CUT, `Line 2: ${WHOLE}`],
    });
    const { stdout } = await run(["-p", "/review a.sh"]);
    expect([stdout.match(/Review of|Remove/g), stdout.includes(WHOLE)]).toEqual([["Review of", "Remove"], true]);
    await lemonade.close();
    expect(await run(["/review a.sh"])).toMatchObject({ code: 1, stdout: expect.stringContaining("Review of") });
  });
});

describe("under GAIA_STREAMING=1", () => {
  it("a reply that begins as the broken one did goes on from there", async () => {
    const { run } = await machine({ replies: [CUT, WHOLE, CUT, WHOLE], ...streaming });
    expect(await run(["-p", "q"])).toEqual({ code: 0, stdout: `${WHOLE}\n`, stderr: expect.stringContaining("again") });
    const { code, stdout } = await run(["--json-events", "q"]);
    expect([code, chunks(eventsOf(stdout))]).toEqual([0, WHOLE]);
  });

  it.for(FALSE_STARTS)("%s is an error, which gives the answer apart", async ([, replies]) => {
    const printed = await (await machine({ replies, ...streaming })).run(["-p", "q"]);
    expect(printed).toEqual({
      code: 1,
      stdout: expect.not.stringContaining("cache"),
      stderr: expect.stringContaining(WHOLE),
    });
    const { code, stdout } = await (await machine({ replies, ...streaming })).run(["--json-events", "q"]);
    const events = eventsOf(stdout);
    expect([code, chunks(events).includes("cache")]).toEqual([1, false]);
    expect(events.at(-2)).toMatchObject({ type: "agent_error", code: "stream_spoilt", answer: WHOLE });
  });

  it("a call does not make up for cut text, but does for an announcement", async () => {
    const look = calling("env_inspect");
    const { run } = await machine({ replies: [CUT, look, WHOLE, "Now let me check it:", look, WHOLE], ...streaming });
    expect(await run(["-p", "q"])).toMatchObject({ code: 1, stdout: "Remove /tmp/build\n" });
    expect(await run(["-p", "q"])).toMatchObject({ code: 0, stdout: `Now let me check it:\n${WHOLE}\n` });
  });
});
