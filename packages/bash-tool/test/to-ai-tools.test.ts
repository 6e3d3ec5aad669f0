import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { defineTool, planRead } from "@gaia/core";
import { tempFolder, testWorkspace } from "@gaia/test-kit";
import { fsTools } from "@gaia/tools-fs";
import { ToolLoopAgent } from "ai";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { toAiTools } from "../src/index.ts";
import { call, modelCalling, runAgent } from "./support/agent.ts";

async function convert(tools, options = {}) {
  const root = tempFolder({ "n.txt": "pear\n" });
  const converted = toAiTools(tools, { workspace: await testWorkspace(root), ...options });
  onTestFinished(converted.close);
  return { root, ...converted };
}

test("a tool that only reads runs unasked; near misses are repaired and failures are tool errors", async () => {
  const { tools } = await convert(fsTools());
  const outputs = await runAgent(tools, ["file_read", { filePath: "n.txt" }], ["file_read", {}]);
  expect(outputs).toMatchObject([
    { text: expect.stringContaining("pear"), data: { content: expect.stringContaining("pear") } },
    { error: expect.stringContaining('"path" is missing') },
  ]);
});

test("the model gets only the text, within the limit, after the middleware", async () => {
  const run = async () => ({ ok: true, data: { private: 1 }, text: "x".repeat(900), summary: "" });
  const long = defineTool({ name: "long", description: "Talks", input: z.object({}), policy: "allow", run });
  const middleware = [(_, next) => next().then((result) => ({ ...result, text: `${result.text}END` }))];
  const { tools } = await convert([long], { textLimit: 100, middleware });
  const model = modelCalling(["long", {}]);
  await new ToolLoopAgent({ model, tools }).generate({ prompt: "Go." });
  const { output } = model.doGenerateCalls[1].prompt.at(-1).content[0];
  expect(output).toEqual({ type: "text", value: expect.stringMatching(/^x{1,50}\n.*left out.*\nx{1,50}END$/) });
});

test.for([true, false])("a confirm tool waits for the SDK's approval (%s)", async (approved) => {
  const { root, tools } = await convert(fsTools());
  const agent = new ToolLoopAgent({ model: modelCalling(["file_write", { path: "new", content: "made" }]), tools });
  const messages = [{ role: "user", content: "Go." }];
  const first = await agent.generate({ messages });
  const { approvalId } = first.content.find(({ type }) => type === "tool-approval-request");
  expect(existsSync(join(root, "new"))).toBe(false);

  const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
  await agent.generate({ messages: [...messages, ...first.response.messages, answer] });
  expect(existsSync(join(root, "new")) && readFileSync(join(root, "new"), "utf8")).toBe(approved && "made");
});

const peek = defineTool({
  name: "peek",
  description: "Reads",
  input: z.object({ path: z.string() }),
  policy: "allow",
  plan: ({ path }, context) =>
    planRead(context, [context.state.resolve(path)], async () => {
      const text = `${readFileSync(context.state.resolve(path), "utf8")}, direct: ${context.direct}`;
      return { ok: true, data: {}, text, summary: "" };
    }),
});

test.for([true, false])("a read of a private file waits for the SDK's approval too (%s)", async (approved) => {
  const path = join(tempFolder({ diary: "dear diary" }), "diary");
  const { tools } = await convert([peek]);
  const model = modelCalling(["peek", { path }]);
  const agent = new ToolLoopAgent({ model, tools });
  const messages = [{ role: "user", content: "Go." }];
  const first = await agent.generate({ messages });
  const { approvalId } = first.content.find(({ type }) => type === "tool-approval-request");
  const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
  await agent.generate({ messages: [...messages, ...first.response.messages, answer] });
  expect(JSON.stringify(model.doGenerateCalls).includes("dear diary, direct: false")).toBe(approved);
});

test("a read that turns private after it was let through does not run", async () => {
  const { root, tools } = await convert([peek]);
  const [input, options] = [{ path: "n.txt" }, { toolCallId: "1", messages: [] }];
  expect(await tools.peek.needsApproval(input, options)).toBe(false);
  rmSync(join(root, "n.txt"));
  symlinkSync(join(tempFolder({ diary: "dear diary" }), "diary"), join(root, "n.txt"));
  await expect(tools.peek.execute(input, options)).rejects.toThrow("now needs approval");
});

test("a write that the SDK approved may replace a file that was never read", async () => {
  const { root, tools } = await convert(fsTools());
  await call(tools.file_write, { path: "n.txt", content: "plum\n" });
  expect(readFileSync(join(root, "n.txt"), "utf8")).toBe("plum\n");
});

test("an abort rejects with its reason, and nothing runs after close", async () => {
  const { tools, close } = await convert(fsTools());
  const aborted = AbortSignal.abort(new Error("enough"));
  await expect(call(tools.file_read, { path: "n.txt" }, aborted)).rejects.toThrow("enough");
  await close();
  await expect(call(tools.file_read, { path: "n.txt" })).rejects.toThrow("has ended");
});
