import { collectReply, type ModelEvent, withCallRescue } from "@gaia/core";
import { describe, expect, test } from "vitest";
import { FORMS, replaying, rescued, says, tools } from "./rescue-kit.ts";

const DRAFT = '```bash\nrm -r "$1"/*\n```';
const ANSWER = '```bash\nls "$1"\n```';

describe.for([
  ["with tools", tools],
  ["without tools", []],
] as const)("a lone </think> %s", ([, offered]) => {
  test.for([
    [`${DRAFT}\nNo, that is wrong.`, "\n</think>\n\n"],
    [`${DRAFT}\nNo, that is wrong.`, " </think> "],
    [`${DRAFT}\nNo, that is wrong`, "</think>"],
    ['It said "no"', "</think>\n"],
    [DRAFT, "</think>\n"],
  ])("makes reasoning of %j before %j", async ([reasoning, close]) => {
    const whole = reasoning + close + ANSWER;
    for (const chunks of [[whole], whole]) {
      expect(await rescued(says(chunks), "stop", [...offered])).toMatchObject({ reasoning, text: ANSWER });
    }
  });

  test("may come twice, or leave no answer", async () => {
    expect((await rescued(says("A.\n</think>\nB.\n</think>\nC."), "stop", [...offered])).text).toBe("C.");
    expect(await rescued(says("Hm.\n</think>\n"), "stop", [...offered])).toMatchObject({ reasoning: "Hm.", text: "" });
  });

  test.for([
    "Thoughts end with </think>",
    "The closing tag is `</think>`, or '</think>'.",
    "It writes <think>this.</think> first.",
    "sed 's|</think>||' log",
    "```bash\ncat <<EOF\n</think>\nEOF\n```",
  ])("is only text in %j", async (text) => {
    expect(await rescued(says(text), "stop", [...offered])).toMatchObject({ text, reasoning: "" });
  });
});

test("text is streamed at once, and taken back when it turns out to be thinking", async () => {
  const events: ModelEvent[] = [];
  const model = replaying([...says(["Hm.", "\n</think>\n", "Yes."]), { type: "finish", reason: "stop" }]);
  await collectReply(withCallRescue(model).stream({ messages: [] }), (event) => events.push(event));
  expect(events.slice(0, -1)).toEqual([
    { type: "text", text: "Hm." },
    { type: "reasoning", text: "Hm.", replacesText: true },
    { type: "text", text: "Yes." },
  ]);
});

test.for<[string, ModelEvent[]]>([
  ["as text", says(FORMS.qwen("bash_execute", { command: "rm x" }))],
  ["natively", [{ type: "call", name: "bash_execute", arguments: '{"command":"rm x"}' }]],
])("a call drafted %s before a lone </think> runs only if nothing follows it", async ([, draft]) => {
  const namesAfter = async (rest: string) => (await rescued([...draft, ...says(rest)])).calls.map(({ name }) => name);
  expect(await namesAfter(`\nNo.\n</think>\n${FORMS.qwen("git_status", {})}`)).toEqual(["git_status"]);
  expect(await namesAfter("\n</think>\nNothing to do.")).toEqual([]);
  expect(await namesAfter("\n</think>")).toEqual(["bash_execute"]);
});

test.for(Object.keys(FORMS))("</think> in the arguments of a %s call is content", async (family) => {
  const args = { path: "a", content: "One.\n</think>\nTwo.</think>" };
  expect(await rescued(says(FORMS[family]("file_write", args)))).toMatchObject({
    reasoning: "",
    calls: [{ arguments: JSON.stringify(args) }],
  });
});
