import type { ChatRequest, ModelEvent } from "@gaia/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TOOL_TEMPLATE } from "../../../tooling/scripted-gguf/tool-template.ts";
import { ReplyReader } from "../src/chat/reply-reader.ts";
import { ChatTemplate } from "../src/chat/template.ts";
import { FILE_READ, user } from "./scripted.ts";

const tools = [FILE_READ];
const load = (source?: string) => new ChatTemplate(source, { bos: "<s>", eos: "</s>" });
const writingCalls = (call: string) =>
  load(`{{ tools | tojson }}{% for m in messages %}{% for c in m.tool_calls or [] %}${call}{% endfor %}{% endfor %}`);

const FAMILIES = {
  json: {
    template: load(TOOL_TEMPLATE),
    thought: "<think>\nHm.\n</think>\n\n",
    call: (path: string) =>
      `<tool_call>\n{"name": "file_read", "arguments": ${JSON.stringify({ path, start_line: 3 })}}\n</tool_call>`,
  },
  xml: {
    template: writingCalls("<tool_call>\n<function={{ c.function.name }}>\n</function>\n</tool_call>"),
    thought: "<think>Hm.</think>",
    call: (path: string) =>
      `<tool_call>\n<function=file_read>\n<parameter=path>\n${path}\n</parameter>\n` +
      "<parameter=start_line>\n3\n</parameter>\n</function>\n</tool_call>",
  },
  gemma: {
    template: writingCalls("<|tool_call>call:{{ c.function.name }}{}<tool_call|>"),
    thought: "<|channel>thought\nHm.<channel|>",
    call: (path: string) => `<|tool_call>call:file_read{path:<|"|>${path}<|"|>,start_line:3}<tool_call|>`,
  },
};

function read(template: ChatTemplate, pieces: string[]) {
  const events: ModelEvent[] = [];
  const reader = new ReplyReader(template.dialect, { tools }, (event) => events.push(event));
  for (const piece of pieces) reader.push(piece);
  reader.end();
  const joined = (type: string) =>
    events.map((event) => (event.type === type && "text" in event ? event.text : "")).join("");
  return {
    text: joined("text"),
    reasoning: joined("reasoning"),
    calls: events.filter((event) => event.type === "call"),
  };
}

describe.for(Object.entries(FAMILIES))("a reply in the %s dialect", ([, { template, thought, call }]) => {
  it("gives the same calls whatever its values hold and wherever it is cut into pieces", () => {
    const awkward = ["</tool_call>", "<tool_call|>", "</think>", '"', "\\", "\n", "  ", "{a:1}", "12", "é", "$&", "<"];
    const value = fc.array(fc.constantFrom(...awkward)).map((parts) => parts.join(""));
    const property = fc.property(value, value, fc.integer({ min: 1, max: 12 }), (first, second, size) => {
      const reply = `${thought}Two files:\n${call(first)}\n${call(second)}\n`;
      const { calls, ...prose } = read(template, reply.match(new RegExp(`.{1,${size}}`, "gs")) ?? []);
      expect(prose).toEqual({ reasoning: "Hm.", text: "Two files:" });
      expect(calls.map((made) => JSON.parse(made.arguments))).toEqual(
        [first, second].map((path) => ({ path, start_line: 3 })),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("never passes off a call that was cut short as a whole one", () => {
    const whole = call("some/long/path");
    for (let end = 0; end < whole.length; end++) {
      for (const made of read(template, [whole.slice(0, end)]).calls) {
        const parsed = () => JSON.parse(made.arguments);
        if (end <= whole.lastIndexOf("3")) expect(parsed).toThrow();
      }
    }
  });

  it("goes on after a call that is malformed", () => {
    const broken = call("a")
      .replace(/"a"|\na\n<\/parameter>|a<\|"\|>/, '"a')
      .replace(/<\/parameter>/, "");
    const reply = read(template, [...`${broken}\nDone.`]);
    expect(reply).toMatchObject({ text: "Done.", calls: [{ name: "file_read", arguments: "{" }] });
  });

  it("leaves prose as it is", () => {
    const prose = "  if a <b; then\n\n  <think> is a tag <tool\n";
    expect(read(template, [...prose])).toEqual({ text: prose, reasoning: "", calls: [] });
  });
});

describe("a prompt", () => {
  const request: ChatRequest = {
    tools,
    messages: [
      { role: "system", content: "Be brief." },
      user("Read it"),
      { role: "assistant", content: "", toolCalls: [{ id: "1", name: "file_read", arguments: '{"path":"a"}' }] },
      { role: "tool", callId: "1", name: "file_read", content: 'one\n"two"' },
      user("And?"),
    ],
  };
  const render = (source: string | undefined, more: Partial<ChatRequest> = {}) =>
    load(source).render({ ...request, ...more }, (text) => text).text;
  const STRICT =
    "{% for m in messages %}{% if m.role != ['user', 'assistant'][loop.index0 % 2] %}" +
    "{{ raise_exception('Roles must alternate') }}{% endif %}[{{ m.content }}]{% endfor %}";

  it.for([
    ["knows tools", TOOL_TEMPLATE],
    ["knows neither tools nor a system role", STRICT],
    ["is missing", undefined],
  ])("holds the tools, calls and unescaped results when the template %s", ([, source]) => {
    expect(render(source)).toMatch(
      /Be brief\..*(Read a file.*start_line|start_line.*Read a file).*Read it.*"arguments": \{"path": ?"a"\}.*\none\n"two"\n.*And\?/s,
    );
  });

  it("has a reply between a result and the user's next words, for a template that keeps calls", () => {
    expect(render(TOOL_TEMPLATE)).toMatch(/<\/tool_response><\|im_end\|>\n<\|im_start\|>assistant\n\w.*user\nAnd\?/s);
  });

  it("tells the template about thinking only when the request does", () => {
    const source = "{{ enable_thinking if enable_thinking is defined else 'own' }}";
    expect([undefined, true, false].map((thinking) => render(source, { thinking }))).toEqual(["own", "true", "false"]);
  });

  it("passes on the reason for which a template refuses", () => {
    expect(() => render("{{ raise_exception('Too long') }}")).toThrow(/template refused.*Too long/);
  });
});
