import { join } from "node:path";
import { HostWorkspace } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import { openRepair } from "../src/index.ts";

/** A script after the fixes that need no model. */
export async function fix(text: string, port = false) {
  const workspace = new HostWorkspace({ root: tempFolder() });
  onTestFinished(() => workspace.close());
  const options = { port, signal: new AbortController().signal, test: async () => undefined };
  const repair = await openRepair(workspace, join(workspace.root, "s.sh"), Buffer.from(text), options);
  await repair.useTools();
  return repair;
}
