import {
  type Intent,
  planRead,
  ReadPolicy,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
  toolFailure,
} from "@gaia/core";
import { type Location, locate } from "./locate.ts";
import { cannotOpen, notFound } from "./paths.ts";
import { type Change, planWrite, stale, type Target } from "./plan-write.ts";
import { isKnown } from "./read-record.ts";
import { takeSnapshot } from "./snapshot.ts";
import { shownPath } from "./text/display.ts";

/** How file_write and file_edit differ. */
export interface ChangeRequest {
  /** Only a write makes a file that is not there. */
  action: "write" | "edit";
  path: string;
  /** Refuses a file by its size, before it is read. */
  refuseSize?(size: number): ToolResult | undefined;
  decide(target: Target): Change | ToolResult;
}

/** Plans a change to a file, or refuses it. */
export async function planChange(context: ToolContext, request: ChangeRequest): Promise<ToolPlan | ToolResult> {
  const location = await locate(context, request.path);
  const target = await openTarget(context, location, request);
  if ("ok" in target) return asRead(context, location, target);
  const change = request.decide(target);
  const outcome = "ok" in change ? change : planWrite(context, target, change);
  const { real, before } = target;
  const tellsNothingNew = before
    ? context.state.seen.has(real) && isKnown(context.state, real, before)
    : "run" in outcome;
  return tellsNothingNew ? outcome : asRead(context, location, outcome);
}

/**
 * A refusal tells something of a file's content, and so does a success. For a file that the model may not read,
 * either therefore needs the approval that a read would.
 */
async function asRead(
  context: ToolContext,
  { absolute }: Location,
  outcome: ToolPlan | ToolResult,
): Promise<ToolPlan | ToolResult> {
  if (context.direct) return outcome;
  if (!("run" in outcome)) {
    const asking = await planRead(context, [absolute], async () => outcome);
    return asking.needsApproval ? asking : outcome;
  }
  const restriction = await (await ReadPolicy.open(context.workspace)).restriction(absolute);
  if (!restriction) return outcome;
  return {
    run: outcome.run,
    footprint: outcome.footprint,
    async intent(): Promise<Intent> {
      const intent = await outcome.intent();
      return { ...intent, scopes: [...(intent.scopes ?? []), restriction.scope] };
    },
  };
}

/** Looks at a file that is to be changed, and refuses one that differs from what the caller last saw. */
async function openTarget(
  context: ToolContext,
  location: Location,
  { action, path: given, refuseSize }: ChangeRequest,
): Promise<Target | ToolResult> {
  const { workspace, state } = context;
  const { path, absolute, lookAlike } = location;
  try {
    const real = await workspace.realPath(absolute);
    // Taken first, so that a write that lands during the read cannot vouch for it.
    const seen = state.seen.get(real);
    // Whoever edits what they have read means that file. A write may be meant as a copy under a cleaner name.
    if (lookAlike && !(seen && action === "edit")) {
      const message =
        `${shownPath(given)} only looks like a name that exists. Nothing was written. ` +
        `${lookAlike} Use that name, or one that can be told from it.`;
      return toolFailure(message, { path: given });
    }
    const tooLarge = refuseSize?.((await workspace.stat(real))?.size ?? 0);
    if (tooLarge) return tooLarge;
    const before = await takeSnapshot(context, real);
    if (seen && before && seen.hash !== before.hash) {
      return stale(path, "since it was last read or written (a shell command counts too)", seen, before);
    }
    if (!before && action === "edit") throw notFound();
    return { ...location, real, before };
  } catch (error) {
    return cannotOpen(context, action, location, error);
  }
}
