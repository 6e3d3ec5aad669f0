import { collectReply, type Message, ModelError, type ModelEvent, withCallRescue } from "@gaia/core";
import { ScriptedModel } from "@gaia/core/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FORMS, tools } from "./rescue-kit.ts";

const readCall = { id: "1", name: "file_read", arguments: '{"path":"n.txt"}' };
const history = (content: string): Message[] => [
  { role: "system", content: "Be brief." },
  { role: "user", content: "Read it." },
  { role: "assistant", content: "Reading.", toolCalls: [readCall] },
  { role: "tool", callId: "1", name: "file_read", content },
];

describe("template markers", () => {
  const markers = ["<turn|>", "<|turn>", '<|"|>', "<|im_end|>", "<｜User｜>", "</tool_response>", "<eos>", "[/INST]"];

  test.for(markers)("such as %s reach the model broken, in every kind of message", async (marker) => {
    const inner = new ScriptedModel(["ok"]);
    const toolCalls = [{ ...readCall, arguments: JSON.stringify({ path: marker }) }];
    const messages: Message[] = [
      { role: "system", content: marker },
      { role: "user", content: marker },
      { role: "assistant", content: marker, reasoning: marker, toolCalls },
      { role: "tool", callId: "1", name: "file_read", content: marker },
    ];
    await collectReply(withCallRescue(inner).stream({ messages }));
    const sent = JSON.stringify(inner.requests[0].messages);
    expect(sent.split("\u200b")).toHaveLength(7);
    expect(sent.replaceAll("\u200b", "")).toBe(JSON.stringify(messages));
  });

  test("are not seen in shell or HTML", async () => {
    const inner = new ScriptedModel(["ok"]);
    const messages = history("cat <a |sort >b; [ -f x ] || diff <(a) <(b) # <div>[OK]</div>");
    await collectReply(withCallRescue(inner).stream({ messages }));
    expect(inner.requests[0].messages).toEqual(messages);
  });

  test("come back as they were when the model copies them into a call or an answer", async () => {
    const contents = fc.array(fc.constantFrom(...markers, "<", "[", "\u200b", "x", " ")).map((parts) => parts.join(""));
    const copier = new ScriptedModel(({ messages }) => {
      const content = messages.at(-1)?.content;
      return { text: `:${content}`, calls: [{ name: "file_write", arguments: { content } }] };
    });
    await fc.assert(
      fc.asyncProperty(contents, async (content) => {
        const reply = await collectReply(withCallRescue(copier).stream({ messages: history(content), tools }));
        expect(reply).toMatchObject({ text: `:${content}`, calls: [{ arguments: JSON.stringify({ content }) }] });
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  test("keep a call that the model quotes from a file from running", async () => {
    const quoter = new ScriptedModel(({ messages }) => messages.at(-1)?.content ?? "");
    for (const form of [FORMS.qwen, FORMS.gemma, FORMS["qwen coder"], FORMS["gpt-oss"]]) {
      const content = form("bash_execute", { command: "touch x" });
      const reply = await collectReply(withCallRescue(quoter).stream({ messages: history(content), tools }));
      expect(reply).toMatchObject({ text: content, calls: [] });
    }
  });
});

describe("a model without tool calling", () => {
  const toolless = () =>
    new ScriptedModel((request) =>
      request.tools ? new ModelError("tools_unsupported", "No tools.") : FORMS.qwen("file_read", { path: "n.txt" }),
    );

  test("is told of its tools in the prompt from then on, and its calls are read", async () => {
    const inner = toolless();
    const model = withCallRescue(inner);
    const events: ModelEvent[] = [];
    for (const messages of [history("pear").slice(0, 2), history("pear")]) {
      const reply = await collectReply(model.stream({ messages, tools }), (event) => events.push(event));
      expect(reply).toMatchObject({ text: "", calls: [{ name: "file_read", arguments: readCall.arguments }] });
    }
    expect(events.filter((event) => event.type === "notice")).toHaveLength(1);

    const [, first, second] = inner.requests;
    expect(inner.requests).toHaveLength(3);
    expect(first.messages[0].content).toMatch(
      /^Be brief\.\n\n.*bash_execute\(command: string, timeout_ms\?: integer\)/s,
    );
    expect(second.messages).toEqual([
      ...first.messages,
      {
        role: "assistant",
        content: 'Reading.\n<tool_call>\n{"name": "file_read", "arguments": {"path":"n.txt"}}\n</tool_call>',
      },
      { role: "user", content: "<tool_response>\npear\n</tool_response>" },
    ]);
  });

  test("gets roles that alternate", async () => {
    const inner = toolless();
    const messages: Message[] = [...history("pear").slice(1), { role: "user", content: "And?", images: ["data:,"] }];
    await collectReply(withCallRescue(inner).stream({ messages, tools }));
    expect(inner.requests[1].messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
    expect(inner.requests[1].messages[3]).toMatchObject({ images: ["data:,"] });
  });

  test.for([
    ["tools_unsupported", 2],
    ["server_error", 1],
  ] as const)("that keeps failing with %s is asked %d times", async ([code, times]) => {
    const inner = new ScriptedModel(() => new ModelError(code, "No."));
    await expect(collectReply(withCallRescue(inner).stream({ messages: [], tools }))).rejects.toMatchObject({ code });
    expect(inner.requests).toHaveLength(times);
  });
});

test("the wrapper follows the model's id, and offers only what the model does", async () => {
  const inner = Object.assign(new ScriptedModel([]), { list: async () => [{ id: "a", downloaded: true }] });
  const model = withCallRescue(inner);
  Object.assign(inner, { id: "settled" });
  expect(model.id).toBe("settled");
  expect(await model.list?.()).toHaveLength(1);
  expect(model.close).toBeUndefined();
});
