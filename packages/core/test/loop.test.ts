import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { processesMatching } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { ModelError } from "../src/index.ts";
import { agent, pairsAreValid, run } from "./agent-kit.ts";

const lastMessage = (model) => model.requests.at(-1).messages.at(-1);

describe("a turn", () => {
  it("streams, runs several calls in order, and ends with one turn_end", async () => {
    const usage = { promptTokens: 100, cachedTokens: 40, completionTokens: 5 };
    const { turn, model } = await agent([
      { reasoning: "Let me see.", ...run("echo a > f", "cat f"), usage },
      { text: "It holds a.", usage },
    ]);
    const { events, end } = await turn("go");
    expect(events.filter((event) => event.type === "text").map((event) => event.text)).toEqual(["It", " holds", " a."]);
    expect(events.filter((event) => event.type === "turn_end")).toEqual([
      {
        type: "turn_end",
        outcome: "answered",
        answer: "It holds a.",
        steps: 2,
        toolsUsed: ["sh", "sh"],
        usage: { promptTokens: 200, cachedTokens: 80, completionTokens: 10 },
      },
    ]);
    expect(JSON.parse(JSON.stringify(events))).toEqual(events);
    expect(end.type).toBe("turn_end");
    expect(model.requests[1].messages.slice(-2).map((message) => message.content)).toEqual(["(no output)", "a\n"]);
  });

  it("stops at the step limit", async () => {
    const { turn, model } = await agent((_, index) => run(`echo ${index}`), { maxSteps: 3 });
    expect((await turn("go")).end.error).toMatchObject({ code: "step_limit", message: expect.stringContaining("3") });
    expect(model.requests).toHaveLength(3);
  });

  it("extends the previous request exactly, across turns", async () => {
    const { turn, model } = await agent((_, index) =>
      index % 2 ? "Done." : { reasoning: "Hm.", ...run(`echo ${index}`) },
    );
    for (const text of ["one", "two", "three"]) await turn(text);
    for (const [index, request] of model.requests.slice(1).entries()) {
      const previous = model.requests[index];
      expect(request.messages.slice(0, previous.messages.length)).toEqual(previous.messages);
      expect(request.tools).toEqual(previous.tools);
    }
  });

  it("marks an answer that hit the token limit", async () => {
    const { turn } = await agent([{ text: "Half a sent", finish: "length" }]);
    expect((await turn("go")).end).toMatchObject({ outcome: "answered", answer: "Half a sent", truncated: true });
  });

  it("refuses a second turn while one runs", async () => {
    const { turn, conversation, model } = await agent([{ finish: "never" }]);
    const first = turn("one");
    await expect.poll(() => model.requests.length).toBe(1);
    expect((await turn("two")).end.error.code).toBe("busy");
    await conversation.close();
    expect((await first).end.outcome).toBe("cancelled");
  });

  it("passes a note on with the next message", async () => {
    const { conversation, model } = await agent(["Fine."]);
    conversation.note("The user undid a.sh.");
    await conversation.ask("hi");
    expect(lastMessage(model).content).toBe("The user undid a.sh.\n\nhi");
  });

  it("leaves long output in a file and shows its start and end", async () => {
    const { turn, model } = await agent([run("seq 5000"), "Done."]);
    await turn("go");
    const { content } = lastMessage(model);
    expect(content).toMatch(/^1\n2\n[\s\S]*left out[\s\S]*5000\n$/);
    expect(content.length).toBeLessThan(8300);
    expect(readFileSync(/grep (\S+) for/.exec(content)[1], "utf8")).toContain("\n2500\n");
  });

  it("warms the cache with the very prefix of the next request, and gives way to it", async () => {
    const { conversation, model } = await agent([{ finish: "never" }, "Hello."]);
    const warming = conversation.warmUp();
    await expect.poll(() => model.requests.length).toBe(1);
    expect(await conversation.ask("hi")).toBe("Hello.");
    await warming;
    const [warm, real] = model.requests;
    expect(warm).toMatchObject({ maxTokens: 1, tools: real.tools });
    expect(warm.messages.slice(0, -1)).toEqual(real.messages.slice(0, -1));
  });
});

describe("cancelling", () => {
  it("kills the running command, skips the rest, and leaves a valid history", async () => {
    const { turn, model, root } = await agent([run("echo up; sleep 6071", "touch late"), "Hello."]);
    const stop = new AbortController();
    const { end } = await turn("go", { signal: stop.signal }, (event) => event.type === "tool_output" && stop.abort());
    expect(end.outcome).toBe("cancelled");
    await expect.poll(() => processesMatching("sleep 6071")).toEqual([]);
    expect(existsSync(join(root, "late"))).toBe(false);
    await turn("hi");
    expect(pairsAreValid(model.requests[1].messages)).toBe(true);
    expect(model.requests[1].messages.at(-2).content).toContain("Cancelled");
  });

  it("happens when the caller leaves the loop, and keeps the text so far", async () => {
    const { conversation } = await agent([{ text: "Partly", finish: "never" }]);
    for await (const event of conversation.send("go")) if (event.type === "text") break;
    expect(conversation.busy).toBe(false);
    expect(conversation.entries.at(-1).message.content).toMatch(/^Partly\n.*Cancelled/);
  });
});

describe("bad replies", () => {
  it.for(['{"command":"touch made', '{"command":"touch made"}'])(
    "never runs or keeps the cut-off call %s",
    async (args) => {
      const { turn, model, root } = await agent([
        { calls: [{ name: "sh", arguments: args }], finish: "length" },
        "Ok.",
      ]);
      expect((await turn("go")).end.outcome).toBe("answered");
      expect(existsSync(join(root, "made"))).toBe(false);
      expect(JSON.stringify(model.requests[1].messages)).not.toContain("touch");
      expect(lastMessage(model).content).toContain("cut off");
    },
  );

  it("runs the whole calls before a cut-off one", async () => {
    const { turn, root } = await agent([{ ...run("touch first", "touch second"), finish: "length" }, "Ok."]);
    await turn("go");
    expect(["first", "second"].map((name) => existsSync(join(root, name)))).toEqual([true, false]);
  });

  it("keeps valid JSON in the history when the arguments are broken", async () => {
    const { turn, model } = await agent([{ calls: [{ name: "sh", arguments: '{"command": echo}' }] }, "Ok."]);
    await turn("go");
    expect(model.requests[1].messages.at(-2).toolCalls[0].arguments).toBe("{}");
    expect(lastMessage(model).content).toContain("not a valid JSON object");
  });

  it.for(['{"command":"echo a\necho \\"b\\""}', JSON.stringify(JSON.stringify({ command: "echo a; echo b" }))])(
    "understands the arguments %j",
    async (args) => {
      const { turn, model } = await agent([{ calls: [{ name: "SH", arguments: args }] }, "Ok."]);
      await turn("go");
      expect(lastMessage(model)).toMatchObject({ name: "sh", content: "a\nb\n" });
    },
  );

  it.for([1, 2, 3, 4])("warns about a loop of period %i, then stops", async (period) => {
    const { turn, model } = await agent((_, index) => run(`echo ${index % period}`));
    expect((await turn("go")).end.error.code).toBe("loop");
    expect(model.requests).toHaveLength(4 * period);
    expect(model.requests[3 * period].messages.at(-1).content).toContain("Warning");
  });

  it("lets the same call repeat while its result changes", async () => {
    const { turn } = await agent((_, index) => (index < 8 ? run("echo x >> f; wc -l < f") : "Done."));
    expect((await turn("go")).end.outcome).toBe("answered");
  });

  it("asks again without thinking after an empty answer, then gives up", async () => {
    const { turn, model } = await agent(() => ({ reasoning: "Thinking on", finish: "length" }));
    expect((await turn("go")).end.error.code).toBe("empty_answer");
    expect(model.requests.map((request) => request.thinking)).toEqual([undefined, false]);
  });

  it.for(["reasoning", "text", "call_delta"])("abandons endless repetition in %s", async (type) => {
    let ended = 0;
    const model = {
      id: "stuck",
      prepare: async () => ({ contextSize: 16384, engine: "test" }),
      async *stream() {
        try {
          for (;;) for (const text of ["hm,", " once", " more. "]) yield { type, name: "sh", text };
        } finally {
          ended++;
        }
      },
    };
    expect((await (await agent([], { model })).turn("go")).end.error.code).toBe("repetition");
    expect(ended).toBe(2);
  });

  it("lets a long answer with similar lines through", async () => {
    const text = Array.from({ length: 2000 }, (_, line) => `echo "line ${line}"`).join("\n");
    expect(await (await agent([text])).conversation.ask("go")).toBe(text);
  });
});

describe("server failures", () => {
  const dropped = () => new ModelError("server_error", "The backend was reset.", { retryable: true });

  it("tries again after a reset, without running a tool twice", async () => {
    const { turn, root } = await agent([run("echo x >> f"), dropped(), "Done."]);
    const { events, end } = await turn("go");
    expect(end.answer).toBe("Done.");
    expect(events).toContainEqual({ type: "retry", reason: "The backend was reset." });
    expect(readFileSync(join(root, "f"), "utf8")).toBe("x\n");
  });

  it("tries a bounded number of times, and names the context size for a cut stream", async () => {
    const { turn, model } = await agent(() => new ModelError("stream_cut", "It ended.", { retryable: true }));
    expect((await turn("go")).end.error.message).toContain("context size");
    expect(model.requests).toHaveLength(3);
  });

  it("does not repeat what cannot work", async () => {
    const { conversation, model } = await agent(() => new ModelError("unauthorized", "Wrong key."));
    await expect(conversation.ask("go")).rejects.toMatchObject({ code: "unauthorized", message: "Wrong key." });
    expect(model.requests).toHaveLength(1);
  });
});
