import { join } from "node:path";
import { type Intent, RuleBook, ToolRegistry } from "@gaia/core";
import { cleanEnvironment, type Files, tempFolder, testWorkspace } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import { shellTools } from "../src/index.ts";

/** A project in which commands are put up for approval, with real rules, but are never run unless by `run`. */
export async function project(files: Files = {}, env = cleanEnvironment()) {
  const root = tempFolder(files);
  const workspace = await testWorkspace(root, env);
  const settings = tempFolder();
  let books = 0;
  let book: RuleBook;
  let outcome: { intent: Intent; offered?: string[] };
  const registry = new ToolRegistry({
    tools: shellTools().map((tool) => ({ ...tool, mend: undefined })),
    workspace,
    permitted: (scope, tool) => book.covers(scope, tool),
    async approve(request, signal) {
      outcome = { intent: request.intent };
      const ask = async ({ savableRules }) => {
        outcome.offered = savableRules;
        return { allow: false };
      };
      await book.approver(ask)(request, signal);
      return { allow: false };
    },
  });
  onTestFinished(() => registry.close());

  async function propose(command: string, rules: string[] = [], how: "saved" | "typed" = "saved") {
    const file = join(settings, `${books++}.json`);
    book = new RuleBook({ file, project: root, granted: how === "typed" ? rules : [] });
    if (how === "saved" && rules.length > 0) await book.save(rules);
    const { data, text } = await registry.call("bash_execute", { command });
    if (data.code !== "denied") throw new Error(text);
    return outcome;
  }
  return {
    root,
    env,
    state: registry.state,
    run: async (command: string) => (await registry.call("bash_execute", { command }, { approved: true })).data,
    intent: async (command: string) => (await propose(command)).intent,
    scopes: async (command: string) => (await propose(command)).intent.scopes ?? [],
    /** What "always" would save. */
    saved: async (command: string) => (await propose(command)).offered ?? [],
    covered: async (command: string, rules: string[], how?: "saved" | "typed") =>
      (await propose(command, rules, how)).offered === undefined,
  };
}
