import type { ToolContext, ToolPlan, ToolResult } from "../tools/tool.ts";
import { ReadPolicy } from "./read-policy.ts";

/** The plan of a tool that reads `paths`: it runs at once, or first asks about those that the policy restricts. */
export async function planRead(
  context: ToolContext,
  paths: readonly string[],
  run: () => Promise<ToolResult>,
): Promise<ToolPlan> {
  const policy = context.direct ? undefined : await ReadPolicy.open(context.workspace);
  const verdicts = await Promise.all(paths.map((path) => policy?.restriction(path)));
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
