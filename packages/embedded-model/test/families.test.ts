// The templates here are the least that shows each family's habits.
import { withCallRescue } from "@gaia/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ReplyReader } from "../src/chat/reply-reader.ts";
import { ChatTemplate } from "../src/chat/template.ts";
import { ask, FILE_READ, scripted, user } from "./scripted.ts";

const tools = [FILE_READ];
const load = (source) => new ChatTemplate(source, { bos: "", eos: "" });
const render = (source, request) => load(source).render(request, (text) => text).text;
const CONTENTS = "{% for m in messages %}{{ m.content }}\n{% endfor %}";
const writing = (call, calls = "m.tool_calls or []") =>
  `{{ tools | tojson if tools }}{% for m in messages %}{{ m.content }}|{% for c in ${calls} %}{% set f = c.function %}${call}{% endfor %}{% endfor %}`;
const FIRST_CALL = "(m.tool_calls or [])[:1]";
const json = JSON.stringify;

const FAMILIES = {
  "Llama 3": {
    source: writing(
      '<|end_header_id|>\n\n{"name": "{{ f.name }}", "parameters": {{ f.arguments | tojson }}}',
      FIRST_CALL,
    ),
    reply: (paths) => paths.map((path) => json({ name: "file_read", parameters: { path, start_line: 3 } })).join("; "),
  },
  "Mistral Nemo": {
    source: writing("[TOOL_CALLS][{{ f | tojson }}]"),
    reply: (paths) =>
      `[TOOL_CALLS]${json(paths.map((path) => ({ name: "file_read", arguments: { path, start_line: 3 }, id: "a" })))}`,
  },
  "Mistral Small": {
    source: writing("[TOOL_CALLS]{{ f.name }}[ARGS]{{ f.arguments | tojson }}"),
    reply: (paths) =>
      paths.map((path) => `[TOOL_CALLS]file_read[CALL_ID]a1[ARGS]${json({ path, start_line: 3 })}`).join(""),
  },
  GLM: {
    source: writing(
      "<tool_call>{{ f.name }}<arg_key>key</arg_key><arg_value>{{ f.arguments | tojson }}</arg_value></tool_call>",
    ),
    reply: (paths) =>
      paths
        .map(
          (path) =>
            `<tool_call>file_read\n<arg_key>path</arg_key>\n<arg_value>${path}</arg_value>\n<arg_key>start_line</arg_key><arg_value>3</arg_value></tool_call>`,
        )
        .join("\n"),
  },
  LFM2: {
    source: `List of tools: {{ tools | tojson }}${CONTENTS}`,
    reply: (paths) =>
      `<|tool_call_start|>[${paths.map((path) => `file_read(path=${json(path)}, start_line=3)`).join(", ")}]<|tool_call_end|>`,
  },
  SmolLM3: {
    source: `{{ xml_tools | join }}Reply with <tool_call>{"name": NAME}</tool_call>${CONTENTS}`,
    reply: (paths) =>
      paths
        .map((path) => `<tool_call>${json({ name: "file_read", arguments: { path, start_line: 3 } })}</tool_call>`)
        .join(""),
  },
};

const toolCalls = ["ONE", "TWO"].map((path) => ({ id: path, name: "file_read", arguments: json({ path }) }));
const HISTORY = [
  { role: "system", content: "Be brief." },
  user("Read them"),
  { role: "assistant", content: "", toolCalls },
  ...toolCalls.map(({ id }) => ({ role: "tool", callId: id, name: "file_read", content: `${id.toLowerCase()} says` })),
];

function read({ dialect }, pieces) {
  const events = [];
  const reader = new ReplyReader(dialect, { tools }, (event) => events.push(event));
  for (const piece of pieces) reader.push(piece);
  reader.end();
  const text = events.map((event) => (event.type === "text" ? event.text : "")).join("");
  return { text, calls: events.filter(({ type }) => type === "call").map((call) => call.arguments) };
}

describe.for(Object.entries(FAMILIES))("%s", ([, { source, reply }]) => {
  const template = load(source);

  it("is shown its tools by its own template, and every past call and result", () => {
    const prompt = render(source, { messages: HISTORY, tools });
    expect(prompt).not.toContain("To use a tool");
    for (const part of ["Read a file", "Be brief.", "ONE", "TWO", "one says", "two says"])
      expect(prompt).toContain(part);
  });

  it("gives the same calls whatever their values hold and wherever the reply is cut into pieces", () => {
    const awkward = ['"', "'", "\\", "\n", " ", ", x=", ")]", "), f(", "{a:1}", "12", "é", "</tool_call>", "[ARGS]"];
    const path = fc.array(fc.constantFrom(...awkward)).map((parts) => parts.join(""));
    const property = fc.property(fc.tuple(path, path), fc.integer({ min: 1, max: 12 }), (paths, size) => {
      const { text, calls } = read(template, reply(paths).match(new RegExp(`.{1,${size}}`, "gs")));
      expect([text, calls.map((call) => JSON.parse(call))]).toEqual([
        "",
        paths.map((path) => ({ path, start_line: 3 })),
      ]);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("never passes off a call that was cut short as a whole one", () => {
    const whole = reply(["some/long/path"]);
    const calls = Array.from(
      { length: whole.lastIndexOf("3") + 1 },
      (_, end) => read(template, [whole.slice(0, end)]).calls,
    );
    expect(new Set(calls.flat())).toEqual(new Set(["{"]));
  });

  it("leaves an answer in JSON as it is", () => {
    expect(read(template, [...'{"name": "Ada", "born": 1815}\nDone.'])).toEqual({
      text: '{"name": "Ada", "born": 1815}\nDone.',
      calls: [],
    });
  });
});

it("reads LFM2's Python values, and quotes that it left unescaped", () => {
  const call = String.raw`<|tool_call_start|>[file_read(a='echo 'hi' there', b=True, c=['x', None], d='1\n2')]<|tool_call_end|>`;
  const [args] = read(load(FAMILIES.LFM2.source), [call]).calls;
  expect(JSON.parse(args)).toEqual({ a: "echo 'hi' there", b: true, c: ["x", null], d: "1\n2" });
});

describe("on the engine, where the markers are control tokens", () => {
  const expected = [{ name: "file_read", arguments: '{"path":"a"}' }];

  it("Mistral's call is read", async () => {
    const options = { control: ["[TOOL_CALLS]", "[ARGS]"], template: FAMILIES["Mistral Small"].source };
    const model = scripted(["[TOOL_CALLS]", "file_read", "[ARGS]", '{"path":"a"}'], options);
    expect((await ask(model, { tools })).calls).toMatchObject(expected);
  });

  it("gpt-oss is given its own form, and its call is read", async () => {
    const template = writing(
      "to=functions.{{ f.name }}<|channel|>commentary<|message|>{{ f.arguments | tojson }}",
      FIRST_CALL,
    );
    expect(render(template, { messages: HISTORY, tools })).toMatch(
      /to=functions.*ONE.*one says.*to=functions.*TWO.*two says/,
    );
    const control = ["<|channel|>", "<|constrain|>", "<|message|>"];
    const script = [
      "<|channel|>",
      "commentary to=functions.file_read ",
      "<|constrain|>",
      "json",
      "<|message|>",
      '{"path":"a"}',
    ];
    expect(await ask(withCallRescue(scripted(script, { control, template })), { tools })).toMatchObject({
      text: "",
      calls: expected,
    });
  });
});

describe("a template", () => {
  it.for([
    ["loops over tools that are not there", "{% for tool in tools %}{{ tool.function.name }}{% endfor %}", ""],
    [
      "filters them",
      "{% if tools is not defined %}{% set tools = none %}{% endif %}{{ tools | selectattr('type') | list | length }}",
      "0",
    ],
    ["calls them functions", "{{ 'Use ' + functions + (datetime and '') }}", "Use []"],
    ["formats a string", "{{ '<{}:{}>'.format('a', 1) }}", "<a:1>"],
    [
      "has numbers as keys",
      "{% set t = {10: 'b', 9: 'a'} %}{% for k, v in t | dictsort %}{{ k + 1 }}{{ v }}{% endfor %}{{ t[9] }}",
      "10a11ba",
    ],
  ])("works if it %s", ([, start, shown]) => {
    expect(render(start + CONTENTS, { messages: [user("hi")] })).toBe(`${shown}hi\n`);
  });

  it("gets a description for each parameter if it cannot do without", () => {
    const described =
      "{% for t in tools or [] %}{{ 'Path: ' + t.function.parameters.properties.values()[0].description }}{% endfor %}";
    expect(render(described + FAMILIES.GLM.source, { messages: HISTORY, tools })).toMatch(/^Path: .*<arg_key>/s);
  });

  it("gets no empty list of tools if it can do without", () => {
    expect(render(`{{ tools is defined }}${CONTENTS}`, { messages: [user("hi")] })).toMatch(/^false/i);
  });

  it("keeps the instructions, though it shows a system message only beside the user's last", () => {
    const forgetful = FAMILIES["Mistral Nemo"].source.replace(
      "{{ m.content }}",
      "{{ m.content if m.role != 'system' or messages[-1].role == 'user' }}",
    );
    expect(render(forgetful, { messages: HISTORY, tools })).toContain("Be brief.");
  });
});
