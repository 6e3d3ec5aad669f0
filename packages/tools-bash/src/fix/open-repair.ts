import type { Workspace } from "@gaia/core";
import type { Repair, RepairOptions } from "./repair.ts";

export type { Repairer } from "./model/fix-with-model.ts";
export type { LeftFinding, RepairResult } from "./repair.ts";
export { runTestsWith } from "./script-tests.ts";
export type { Repair };

/** Starts fixing a script in memory. Throws, with the cause, for a file that cannot be fixed at all. */
export async function openRepair(
  workspace: Workspace,
  path: string,
  bytes: Buffer,
  options: RepairOptions,
): Promise<Repair> {
  // The parser and the rules are only worth loading once they are needed.
  return (await import("./repair.ts")).Repair.open(workspace, path, bytes, options);
}
