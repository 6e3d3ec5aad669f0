import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ToolLoopAgent } from "ai";
import { Bash } from "just-bash";
import { expect, test } from "vitest";

test.for([
  ["ai", "dist/index", "ToolLoopAgent", ToolLoopAgent],
  ["just-bash", "dist/bundle/index", "Bash", Bash],
])("the tests get %s from the temporary folder", async ([name, entry, exported, inUse]) => {
  const folder = join(process.env.PEERS_FOLDER, "node_modules", name);
  const { type } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const installed = await import(join(folder, `${entry}.${type === "module" ? "js" : "mjs"}`));
  expect(installed[exported]).toBe(inUse);
});
