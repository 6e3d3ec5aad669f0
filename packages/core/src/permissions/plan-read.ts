import type { ToolContext, ToolPlan, ToolResult } from "../tools/tool.ts";
import { lookAt, ReadPolicy, type ReadRestriction } from "./read-policy.ts";

/** The plan of a tool that reads `paths`: it runs at once, or first asks about those that the policy restricts. */
export async function planRead(
  context: ToolContext,
  paths: readonly string[],
  run: () => Promise<ToolResult>,
): Promise<ToolPlan> {
  const { workspace, direct } = context;
  const [policy, ...found] = direct
    ? []
    : await Promise.all([ReadPolicy.open(workspace, paths), ...paths.map((path) => lookAt(workspace, path))]);
  const verdicts = await Promise.all(paths.map((path, index) => policy?.restriction(path, found[index])));
  return readPlan(paths, verdicts, run);
}

/** The same plan for paths that have been judged already. */
export function readPlan(
  paths: readonly string[],
  verdicts: readonly (ReadRestriction | undefined)[],
  run: () => Promise<ToolResult>,
): ToolPlan {
  const restricted = verdicts.filter((verdict) => verdict !== undefined);
  return {
    needsApproval: restricted.length > 0,
    intent: () => ({
      summary: `Read ${(restricted.length > 0 ? restricted.map(({ path }) => path) : paths).join(", ")}`,
      detail: [
        ...new Set(restricted.map(({ reason }) => `This needs your approval because ${reason}.`)),
        "What is read goes to the model and into the saved session.",
      ].join("\n"),
      scopes: restricted.map(({ scope }) => scope),
    }),
    run,
  };
}
