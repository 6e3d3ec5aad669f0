import { collectReply, type ModelEvent, withCallRescue } from "@gaia/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCallArguments } from "../src/model/call-arguments.ts";
import { FORMS, replaying, rescued, says, tools } from "./rescue-kit.ts";

const args = { path: "a b.sh", content: 'echo "${1}" \\ }\n```\n</parameter> </tool_call> <think> 表\n' };
const write = { name: "file_write", arguments: JSON.stringify(args) };
const status = { name: "git_status", arguments: "{}" };
const native = (call: typeof write): ModelEvent => ({ type: "call", ...call });

describe.for(Object.keys(FORMS))("a call in the %s form", (family) => {
  const form = FORMS[family];
  const markup = form("file_write", args);

  test("is recovered byte for byte, and never shown", async () => {
    expect(await rescued(says(`\n${markup}\n`))).toMatchObject({ text: "", calls: [write] });
  });

  test("may follow an announcement, be one of several, and have a near-miss name", async () => {
    const reply = await rescued(says(`I'll save it.\n\n${form("writeFile", args)}\n${form("git_status", {})}`));
    expect(reply).toMatchObject({ text: "I'll save it.", calls: [write, status] });
  });

  test("at the end of the thoughts counts only when nothing else was said", async () => {
    const thoughts = says(`Let me save it.\n${markup}`, "reasoning");
    expect(await rescued(thoughts)).toMatchObject({ reasoning: "Let me save it.", calls: [write] });
    expect((await rescued([...thoughts, ...says("No need.")])).calls).toEqual([]);
    expect((await rescued([...thoughts, ...says("\nOr rather not.", "reasoning")])).calls).toEqual([]);
  });

  test("stays text as an example, or when no tools were offered", async () => {
    const short = form("git_status", {}).trim();
    for (const text of [
      `A call looks like this:\n${markup}`,
      `For example, ${short}`,
      `The model sends ${short} and waits.`,
      `You could send:\n${short}`,
      `It sends:\n${short}\nThe server parses that.`,
      `Here it is.\n\n~~~\n${markup}\n~~~`,
      `\`\`\`\`\n${short}\n\`\`\`\`\nThat is the form.`,
    ]) {
      expect(await rescued(says(text))).toMatchObject({ text, calls: [] });
    }
    expect((await rescued(says(markup), "stop", [])).calls).toEqual([]);
  });

  test("is whole or unreadable wherever it is cut, never partial", async () => {
    for (const reason of ["length", "stop"] as const) {
      for (let end = 1; end < markup.length; end++) {
        const { calls } = await rescued(says([markup.slice(0, end)]), reason);
        const readable = calls.filter((each) => parseCallArguments(each.arguments));
        expect(readable, markup.slice(0, end)).toEqual(readable.length > 0 ? [write] : []);
      }
    }
  });

  test("is reported as a cut-off call when the limit falls in its arguments", async () => {
    const reply = await rescued(says(markup.slice(0, markup.indexOf("echo"))), "length");
    expect(reply).toMatchObject({ text: "", calls: [{ name: "file_write", arguments: "{" }], finish: "length" });
  });

  test("is dropped when it also came natively", async () => {
    const copy = {
      name: "file_write",
      arguments: JSON.stringify({ content: args.content, path: args.path }, null, 1),
    };
    expect(await rescued([...says(markup), native(copy)])).toMatchObject({ text: "", calls: [copy] });
  });
});

test.for([
  '{"name":"widget","version":"1"}',
  '{"name":"git_status"}',
  '{"name":"widget","arguments":{"path":"x"}}',
  '{"name":"file_read","description":"Reads","parameters":{}}',
  '{"name":"file_read","parameters":{"type":"object","properties":{}}}',
  '{"answer":"42"}',
  "[1, 2]\n{ echo a; }\n[[ -f x ]] && cat <file <<EOF\n",
  '```json\n{"name": "widget"}\n```',
  'The JSON is below.\n{"name":"git_status","arguments":{}}',
  'This asks for the status:\n```json\n{"name":"git_status","arguments":{}}\n```',
  'Use `<tool_call>{"name":"git_status"}</tool_call>`',
  '> <tool_call>{"name":"git_status"}</tool_call>',
  "The <tool_call> tag, <function=name> and <think> are markers, as is <tool_call>",
  "Gemma writes call:file_read{...} when it wants a file. More follows.",
  'Let me show you the JSON:\n{"name":"git_status","arguments":{}}',
  "A turn ends with <|im_end|>",
  "recall:git_status{} and call:unknown{a:1} to=functions.x do nothing",
  "  indented, and trailing space \n\n",
])("ordinary text is left as it is: %j", async (text) => {
  expect(await rescued(says(text))).toMatchObject({ text, reasoning: "", calls: [] });
});

test.for([
  ['{"name":"bash","parameters":{"command":"ls"}}', "bash_execute", { command: "ls" }],
  ['<tool_call>{"name":"shell","command":"a\nb"}', "shell", { command: "a\nb" }],
  ['{"name":"git_status","arguments":{}}\n</tool_call><|im_end|>', "git_status", {}],
  ["<|tool_call>git_status{}<tool_call|>", "git_status", {}],
  ['<function=file_read>{"path":"x"}</function>', "file_read", { path: "x" }],
  [
    "<function=bash_execute><parameter=command>12</parameter><parameter=timeout_ms>5</parameter></function>",
    "bash_execute",
    { command: "12", timeout_ms: 5 },
  ],
  [
    'call:file_read{a:[1, <|"|>x<|"|>],b:{"c":true,d:null},e:"f"}',
    "file_read",
    { a: [1, "x"], b: { c: true, d: null }, e: "f" },
  ],
] as const)("the variation %j is understood", async ([text, name, expected]) => {
  expect(await rescued(says(text))).toMatchObject({ text: "", calls: [{ name, arguments: JSON.stringify(expected) }] });
});

test.for([
  '<tool_call>{"name":"bash_execute","arguments":{"command":"echo "hi"}}</tool_call>',
  '<tool_call>{"name":"bash_execute","arguments":{"command":"ls"}</tool_call>',
  '{"name":"bash_execute","arguments":{"command":"grep \\. x"}}',
  "<tool_call>bash_execute ls</tool_call>",
  "<|tool_call>call:bash_execute{command:ls -l}<tool_call|>",
  `call:bash_execute{a:${"[".repeat(5000)}`,
])("a malformed call is passed on as unreadable, so that the model is told (%#)", async (text) => {
  expect(await rescued(says([text]))).toMatchObject({ text: "", calls: [{ name: "bash_execute", arguments: "{" }] });
});

test.for([
  "First, check the status:\n",
  "I would start with the status:\n",
  "Let me show you the status:\n",
  "Checking the syntax now:\n",
  "It looks like something changed:\n",
  "I'll create an example script:\n",
  "Checking the status ",
  "Here it is:\n```bash\nls\n```",
])("a marked call after %j is meant to run", async (lead) => {
  expect(await rescued(says(lead + FORMS.gemma("git_status", {})))).toMatchObject({
    text: lead.trim(),
    calls: [status],
  });
});

test("thought markers after some text are not shown", async () => {
  expect(await rescued(says("So. <|channel>thought\nHm.<channel|>Yes."))).toMatchObject({
    reasoning: "Hm.",
    text: "So. Yes.",
  });
  expect(await rescued(says("So.\n<think>\nHm.</think>Yes."))).toMatchObject({ reasoning: "Hm.", text: "So.\nYes." });
});

test("words after a call are kept, but not a result that the model made up", async () => {
  const call = FORMS.qwen("git_status", {});
  expect(await rescued(says(`Checking.\n${call}\nOne moment.`))).toMatchObject({
    text: "Checking.\nOne moment.",
    calls: [status],
  });
  const invented = `${call}\n<tool_response>clean</tool_response>\nAll clean.\n${FORMS.qwen("file_write", args)}`;
  expect(await rescued(says(invented))).toMatchObject({ text: "", calls: [status] });
});

test("a reply that opens with a made-up result is no answer", async () => {
  const invented = "\n<tool_response>\nError: not a git repository\n</tool_response>";
  expect(await rescued(says(invented))).toMatchObject({ text: "", calls: [] });
  expect((await rescued(says("Results come in <tool_response> tags."))).text).toContain("<tool_response> tags");
});

test("doubled calls run once, but a call may recur after another", async () => {
  const callsOf = async (calls: (typeof write)[], reason?: "length") =>
    (await rescued(calls.map(native), reason)).calls;
  expect(await callsOf([write, write, status])).toEqual([write, status]);
  expect(await callsOf([write, status, write, status])).toEqual([write, status]);
  expect(await callsOf([status, write, status])).toEqual([status, write, status]);
  expect(await callsOf([write, write, write], "length")).toEqual([write, write]);
});

test.for([
  "\n<think>\nHm.</think>\n\nYes.",
  "<|channel>thought\nHm.<channel|>Yes.<turn|>",
  "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.<|return|>",
])("leaked thoughts become reasoning: %j", async (text) => {
  expect(await rescued(says(text))).toMatchObject({ reasoning: "Hm.", text: "Yes." });
});

describe("before the reply has finished", () => {
  async function seenSoFar(chunks: string[]) {
    const seen = { text: "", call_delta: "" };
    const events = withCallRescue(replaying(says(chunks))).stream({ messages: [], tools });
    const failure = await collectReply(events, (event) => {
      expect(event.type).not.toBe("call");
      if (event.type === "text" || event.type === "call_delta") seen[event.type] += event.text;
    }).catch((error) => error);
    expect(failure).toMatchObject({ code: "stream_cut" });
    return seen;
  }

  test.for(["Plain words", "```bash\nls", '{"version"', '{"name":"widget","version"', "a <b"])(
    "%j is already shown",
    async (text) => expect((await seenSoFar([text])).text).toBe(text),
  );

  test("a call shows as progress only", async () => {
    const seen = await seenSoFar(["Saving.", "<|tool_call>call:file_write{content:", '<|"|>la la']);
    expect(seen).toEqual({ text: "Saving.", call_delta: "la la" });
  });
});

test("any chunking of a reply gives the same result", async () => {
  const calls = Object.values(FORMS).map((form) => form("file_read", { path: "é😀" }));
  const fragments = fc.oneof(
    fc.constantFrom(...calls),
    fc.tuple(fc.constantFrom(...calls), fc.nat(60)).map(([call, end]) => call.slice(0, end)),
    fc.constantFrom("\n", " ", "`", "```\n", "<think>", "</think>", "<turn|>", "<\u200b", "\u200b", "<tool_response>"),
    fc.constantFrom("Let me see.\n", "For example:", "word", "<|channel>thought\n", "<channel|>"),
  );
  const chunked = fc.array(fragments, { maxLength: 6 }).map((parts) => parts.join(""));
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const cut = (text: string, lengths: number[]) => {
    const chunks: string[] = [];
    for (let at = 0; at < text.length; at += chunks.at(-1).length) {
      chunks.push(text.slice(at, at + lengths[chunks.length % lengths.length]));
    }
    return chunks;
  };
  const reasons = fc.constantFrom("stop", "length");
  await fc.assert(
    fc.asyncProperty(chunked, chunked, sizes, reasons, async (thoughts, text, lengths, reason) => {
      const whole = await rescued([...says([thoughts], "reasoning"), ...says([text])], reason);
      const events = [...says(cut(thoughts, lengths), "reasoning"), ...says(cut(text, lengths))];
      expect(await rescued(events, reason)).toEqual(whole);
    }),
    { seed: 7, numRuns: 500 },
  );
});
