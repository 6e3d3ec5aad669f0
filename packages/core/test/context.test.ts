import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { defineTool, ModelError } from "../src/index.ts";
import { agent, pairsAreValid, run, shTool } from "./agent-kit.ts";

const isSummary = (request) => request.tools === undefined;
const tokens = (request, perByte = 0.25) =>
  Math.ceil(JSON.stringify([request.messages, request.tools]).length * perByte);
const overflow = (contextSize, promptTokens) =>
  new ModelError("context_overflow", "Too long.", { contextSize, promptTokens });

/** A server that counts tokens and enforces a window, around a script for the agent's own requests. */
function server(window, reply, perByte) {
  let step = 0;
  return (request) => {
    const promptTokens = tokens(request, perByte);
    if (promptTokens > window) return overflow(window, promptTokens);
    if (isSummary(request)) return "NOTES";
    return { ...reply(step++), usage: { promptTokens, cachedTokens: 0, completionTokens: 1 } };
  };
}

describe("a filling window", () => {
  it("first loses old tool output, in rare cuts, and keeps the log whole", async () => {
    const script = server(8192, (step) => (step < 18 ? run(`echo ${step}; seq 800`) : { text: "Done." }));
    const { turn, model, conversation } = await agent(script, { contextSize: 8192 });
    const { end, events } = await turn("THE TASK");
    expect(end.answer).toBe("Done.");
    expect(events.filter((event) => event.type === "retry")).toEqual([]);
    const cuts = events.filter((event) => event.type === "notice");
    expect(cuts[0].message).toContain("Old tool output");
    expect(cuts.length).toBeLessThanOrEqual(4);
    expect(model.requests.at(-1).messages.at(-1).content).toContain("\n400\n");
    const results = conversation.entries.filter((entry) => entry.message.role === "tool");
    expect(results.every((entry) => entry.message.content.includes("\n400\n"))).toBe(true);
  });

  it("then gets a summary that keeps the first and the latest request", async () => {
    const long = (step) => run(`: ${step} ${"word ".repeat(1000)}`);
    const script = server(8192, (step) => (step === 0 || step > 12 ? { text: "Done." } : long(step)));
    const { turn, model } = await agent(script, { contextSize: 8192 });
    await turn("FIRST");
    expect((await turn("LATEST")).end.outcome).toBe("answered");
    expect(model.requests.at(-1).messages[1].content).toMatch(/FIRST[\s\S]*NOTES[\s\S]*LATEST/);
  });

  it("keeps the current directory through a summary", async () => {
    const script = server(16384, (step) => ({ text: `Answer ${step}. ${"Detail, ".repeat(150)}` }));
    const { conversation, model, root } = await agent(script);
    for (const n of [1, 2, 3, 4]) await conversation.ask(`Question ${n}`);
    conversation.tools.state.cwd = `${root}/deep`;
    for await (const event of conversation.compact()) expect(event.error).toBeUndefined();
    await conversation.ask("Next");
    expect(model.requests.at(-1).messages[1].content).toContain(`${root}/deep`);
  });

  it("shrinks to a window that only the server's refusal reveals", async () => {
    const script = server(4096, (step) => (step < 8 ? run(`echo ${step}; seq 700`) : { text: "Done." }));
    const { turn } = await agent(script, { contextSize: 32768 });
    const { end, events } = await turn("go");
    expect(end.answer).toBe("Done.");
    expect(events.filter((event) => event.type === "retry")).toHaveLength(1);
  });

  it.for([
    [8192, 1],
    [2048, 0],
  ])("of %d gives up on a request that cannot fit, and is usable afterwards", async ([contextSize, sent]) => {
    const { turn, model } = await agent(
      server(contextSize, () => ({ text: "Hello." })),
      { contextSize },
    );
    expect((await turn("big ".repeat(20_000))).end.error.code).toBe("context_overflow");
    expect(model.requests).toHaveLength(sent);
    expect((await turn("hi")).end.answer).toBe("Hello.");
  });

  it("tries a bounded number of times when the server refuses everything", async () => {
    const history = Array.from({ length: 40 }, (_, n) => ({
      role: n % 2 ? "assistant" : "user",
      content: `${n} `.repeat(200),
    }));
    const { turn, model } = await agent(() => overflow(16384, 17000), { history });
    expect((await turn("go")).end.error.code).toBe("context_overflow");
    expect(model.requests.filter((request) => !isSummary(request)).length).toBeLessThanOrEqual(4);
  });

  it("gets room and a second try when it runs out under a reply, and is named if that cannot help", async () => {
    const filling = {
      text: "Half",
      finish: "length",
      usage: { promptTokens: 3000, cachedTokens: 0, completionTokens: 1096 },
    };
    const replies = [run("seq 600"), run("seq 2 600"), filling, "Whole."];
    const long = await agent((request) => (isSummary(request) ? "NOTES" : replies.shift()), { contextSize: 4096 });
    expect((await long.turn("go")).end).toMatchObject({ answer: "Whole." });

    const { events, end } = await (await agent([filling], { contextSize: 4096 })).turn("go");
    expect([end.truncated, events.at(-2).message]).toEqual([true, expect.stringContaining("window of 4096 tokens")]);
  });

  it("leaves the model its newest results, however much the system prompt takes", async () => {
    const replies = [run("seq 300"), run("seq 2 900", "seq 3 900", "seq 4 900; echo NEWEST"), { text: "Done." }];
    const script = server(4096, (step) => replies[step], 0.33);
    const { turn, model } = await agent(script, { contextSize: 4096, system: "rule ".repeat(1000) });
    await turn("go");
    expect(model.requests.at(-1).messages.at(-1)).toMatchObject({
      role: "tool",
      content: expect.stringContaining("NEWEST"),
    });
  });

  it("is called too small, once, when the system prompt takes most of it", async () => {
    const { turn } = await agent(() => "ok", { contextSize: 2048, system: "rule ".repeat(1300) });
    const notices = [...(await turn("a")).events, ...(await turn("b")).events].filter(({ type }) => type === "notice");
    expect(notices.map(({ message }) => message)).toEqual([expect.stringContaining("little room")]);
  });

  it("is compacted on demand", async () => {
    const script = server(16384, (step) => ({ text: `Answer ${step}. ${"Detail, ".repeat(150)}` }));
    const { conversation, model } = await agent(script);
    for (const n of [1, 2, 3, 4, 5, 6]) await conversation.ask(`Question ${n}`);
    const before = tokens(model.requests.at(-1));
    for await (const event of conversation.compact()) expect(event.error).toBeUndefined();
    await conversation.ask("Next");
    expect(tokens(model.requests.at(-1))).toBeLessThan(before / 2);
    expect(conversation.entries).toHaveLength(14);
  });

  it("always keeps the task and valid pairs, whatever the sizes and the tokenizer", async () => {
    const step = fc.array(fc.record({ args: fc.nat(1500), output: fc.nat(2500) }), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(
      fc.array(step, { maxLength: 8, size: "max" }),
      fc.constantFrom(0.2, 0.4, 0.8),
      fc.constantFrom(2048, 4096, 8192),
      async (steps, perByte, contextSize) => {
        const reply = (n) =>
          steps[n]
            ? run(...steps[n].map(({ args, output }) => `seq ${output} # ${n} ${"x".repeat(args)}`))
            : { text: "Done." };
        const { turn, model } = await agent(server(contextSize, reply, perByte), { contextSize });
        expect((await turn("THE TASK")).end.answer).toBe("Done.");
        for (const { messages } of model.requests.filter((request) => !isSummary(request))) {
          expect(pairsAreValid(messages)).toBe(true);
          expect(messages[1].content).toContain("THE TASK");
        }
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 25 });
  });
});

describe("instructions from a tool", () => {
  const rules = (name) => Array.from({ length: 60 }, (_, n) => `${name} rule ${n}: do it in just this way.`).join("\n");
  const guide = defineTool({
    name: "guide",
    description: "Gives rules",
    input: z.object({ name: z.string() }),
    policy: "allow",
    instructs: true,
    run: async ({ name }) => ({ ok: true, data: {}, text: rules(name), summary: name }),
  });
  const load = (name) => ({ calls: [{ name: "guide", arguments: { name } }] });
  const copies = (request, name) =>
    request.messages.flatMap(({ content }) => content.split(rules(name)).slice(1)).length;
  const work = async (replies) => {
    const script = server(8192, (step) => replies[step] ?? { text: "Done." });
    const started = await agent(script, { contextSize: 8192, tools: [shTool, guide], maxSteps: 40 });
    const { end, events } = await started.turn("go");
    expect(end.answer).toBe("Done.");
    return { ...started, notices: events.map(({ message }) => message).join() };
  };
  const steps = (command) => Array.from({ length: 12 }, (_, n) => run(`echo ${n}; ${command}`));

  it.for([
    ["Old tool output", "seq 1000"],
    ["summarised", `: ${"word ".repeat(600)}`],
  ])("are in every request, once, past the notice %j", async ([notice, command]) => {
    const { model, notices } = await work([load("a"), ...steps(command)]);
    expect(notices).toContain(notice);
    const requests = model.requests.slice(1).filter((request) => !isSummary(request));
    expect(requests.map((request) => copies(request, "a"))).toEqual(requests.map(() => 1));
  });

  it("are kept once when loaded twice", async () => {
    const { model } = await work([load("a"), run("true"), load("a"), ...steps("seq 1000")]);
    expect(copies(model.requests.at(-1), "a")).toBe(1);
  });

  it("give way oldest first, and say how to get them again", async () => {
    const { model } = await work([...["a", "b", "c", "d", "e"].map(load), ...steps("seq 1000")]);
    const last = model.requests.at(-1);
    expect([copies(last, "a"), copies(last, "e")]).toEqual([0, 1]);
    expect(last.messages.map(({ content }) => content).join()).toMatch(/"a" were dropped.*again with guide/);
  });

  it.for([4000, 5800])("give way to a request of %d words, which needs their room", async (words) => {
    const { turn, model } = await work([load("a")]);
    expect((await turn("word ".repeat(words))).end.answer).toBe("Done.");
    expect(model.requests.at(-1).messages[1].content).toContain("go");
    expect(copies(model.requests.at(-1), "a")).toBe(0);
  });
});

describe("instructions from a tool, in a small window", () => {
  it("outlast the shortening of the steps, once", async () => {
    const text = "Always answer in French.";
    const guide = defineTool({
      name: "guide",
      description: "Gives rules",
      input: z.object({}),
      policy: "allow",
      instructs: true,
      run: async () => ({ ok: true, data: {}, text: `${"Take care. ".repeat(40)}${text}`, summary: "rules" }),
    });
    const replies = [{ calls: [{ name: "guide", arguments: {} }] }, ...[1, 2, 3, 4, 5].map((n) => run(`seq ${n} 900`))];
    const { turn, model } = await agent([...replies, "Done."], { contextSize: 2048, tools: [shTool, guide] });
    await turn("go");
    const { content } = model.requests.at(-1).messages[1];
    expect([content.split(text).length - 1, content]).toEqual([1, expect.stringContaining("Done so far")]);
  });
});
