import { tempFolder, testToolbelt, testWorkspace } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";
import { Conversation, defineTool, inputSchema, splitRule, statusOf, ToolRegistry, toolSpec } from "../src/index.ts";
import { entryLine, headerLine } from "../src/sessions/format.ts";
import { parseSession } from "../src/sessions/parse-session.ts";
import { ScriptedModel } from "../src/testing/scripted-model.ts";
import { resolveName } from "../src/tools/resolve-name.ts";

const SCHEMA = { type: "object", properties: { a: { $ref: "#/$defs/a" } }, $defs: { a: { type: ["string", "null"] } } };
const echo = (name, input, extra = {}) =>
  defineTool({
    name,
    description: name,
    input,
    policy: "allow",
    run: async (given) => ({ ok: true, data: { given }, text: "done", summary: "done" }),
    ...extra,
  });
const write = echo("file_write", z.object({}), { otherNames: ["create_file"], kind: "edit", policy: "confirm" });

describe("a tool whose input is JSON Schema", () => {
  const tool = echo("tracker.close_issue", SCHEMA, { brief: "Short." });

  it("is offered with that very schema", () => {
    expect([inputSchema(tool), toolSpec(tool).parameters]).toEqual([SCHEMA, SCHEMA]);
  });

  it.for([{ a: null, extra: 1 }, { arguments: { a: "x" } }, { A: "2", cwd: "/", timeout: 5 }])(
    "gets %j as it is",
    async (args) => {
      const result = await (await testToolbelt([tool])).call(tool.name, args);
      expect(result).toMatchObject({ text: "done" });
      expect(result.data.given).toEqual(args);
    },
  );

  it("still needs an object", async () => {
    expect((await (await testToolbelt([tool])).call(tool.name, [1])).data.code).toBe("invalid_arguments");
  });
});

it.for([
  ["create_file", "file_write"],
  ["functions.create_file", "file_write"],
  ["file.write", "file_write"],
  ["github.create_file", undefined],
  ["github/file_write", undefined],
  ["functions.github:write", undefined],
  ["functions.tracker.close_issue<|channel|>commentary", "tracker.close_issue"],
  ["tracker.close_issues", undefined],
  ["issue", undefined],
  ["write", "file_write"],
])("the name %j means %s", async ([asked, meant]) => {
  const tools = [write, echo("tracker.close_issue", SCHEMA), echo("wiki_write", SCHEMA)];
  expect((await testToolbelt(tools)).registry.find(asked)?.name).toBe(meant);
  if (!asked.includes("create_file")) expect(resolveName(tools.map(toolSpec), asked)?.name).toBe(meant);
});

it("ties an approval to its call, and says that the call was denied", async () => {
  const requests = [];
  const approve = async (request) => {
    requests.push(request);
    return { allow: false };
  };
  const tools = new ToolRegistry({ tools: [write], workspace: await testWorkspace(tempFolder()), approve });
  const model = new ScriptedModel([{ calls: [{ name: "file_write", arguments: {} }] }, "No."]);
  const conversation = new Conversation({ model, tools, system: "" });
  onTestFinished(() => conversation.close());
  const events = [];
  for await (const event of conversation.send("Write.")) events.push(event);
  const start = events.find(({ type }) => type === "tool_start");
  expect(start.kind).toBe("edit");
  expect(requests).toMatchObject([{ callId: start.id, kind: "edit" }]);
  expect(statusOf(events.find(({ type }) => type === "tool_end").result)).toBe("denied");
  expect(conversation.entries.find(({ outcome }) => outcome).outcome.status).toBe("denied");
});

it.for([
  ["exit 2", "failed"],
  ["timed out", "failed"],
  ["exit 0", "succeeded"],
])("a result stored with only the summary %j has %s", ([summary, status]) => {
  const message = { role: "tool", callId: "1", name: "bash_execute", content: "" };
  const file = headerLine("x", "/") + entryLine({ type: "message", message, outcome: { ok: true, summary } });
  expect(statusOf(parseSession("x", Buffer.from(file)).entries[0].outcome)).toBe(status);
});

it("splits a rule at its kind", () => {
  expect(splitRule("exact:echo a:b\nc")).toEqual({ kind: "exact", value: "echo a:b\nc" });
  expect(splitRule("npm run:x")).toEqual({ kind: undefined, value: "npm run:x" });
});
