import type { Tool, ToolContext, ToolPlan } from "../tools/tool.ts";

/** Why a call is refused without anyone being asked. */
export interface Prohibition {
  /** A clause, such as "this run is read-only". */
  reason: string;
  /** Sentences for the model: what stood in the way, and what to do instead. */
  advice: string;
}

/** Stands before approval, and binds every call: those that `--yes` approves, and the caller's own too. */
export interface CallGuard {
  /** Why a tool is not offered at all. */
  withholds(tool: Tool): Prohibition | undefined;
  /** Why a call that has been planned must not run. */
  forbids(
    call: { tool: Tool; input: Record<string, unknown>; context: ToolContext },
    plan: ToolPlan,
  ): Promise<Prohibition | undefined>;
}

/** The prohibition that a deny rule makes. `because` is a sentence on how the call falls under it. */
export function deniedBy(rule: string, because = ""): Prohibition {
  const advice = `${because} Do not try another way to do this; tell the user.`.trim();
  return { reason: `the deny rule ${rule} forbids it`, advice };
}
