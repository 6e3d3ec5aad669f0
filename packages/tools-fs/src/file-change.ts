import {
  type FileVersion,
  type Inspection,
  type Intent,
  ReadPolicy,
  type ReadRestriction,
  readPlan,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
  toolFailure,
  writeScopes,
} from "@gaia/core";
import { type Location, locate } from "./locate.ts";
import { cannotOpen, notFound } from "./paths.ts";
import { type Change, planWrite, stale, type Target } from "./plan-write.ts";
import { isKnown } from "./read-record.ts";
import { MAX_HELD_BYTES, takeSnapshot } from "./snapshot.ts";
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

/**
 * Plans a change to a file for file_write or file_edit, or refuses it. All that it needs is fetched in one round trip.
 */
export async function planChange(context: ToolContext, request: ChangeRequest): Promise<ToolPlan | ToolResult> {
  const { workspace, state, direct } = context;
  const typed = state.resolve(request.path);
  // Copied before the read, so that a write that lands meanwhile cannot make a stale version look current.
  const seen = new Map(state.seen);
  const inspect = (path: string): Promise<Inspection | Error> =>
    workspace.inspect(path, MAX_HELD_BYTES).catch((error: Error) => error);
  const [location, asTyped, policy, scopeOf] = await Promise.all([
    locate(context, request.path),
    inspect(typed),
    direct ? undefined : ReadPolicy.open(workspace, [typed]),
    direct ? undefined : writeScopes(workspace),
  ]);
  const found = location.lookAlike ? await inspect(location.absolute) : asTyped;
  const asRead = async (outcome: ToolPlan | ToolResult): Promise<ToolPlan | ToolResult> => {
    const restriction = await policy?.restriction(location.absolute, found instanceof Error ? undefined : found);
    return restriction ? restricted(restriction, outcome) : outcome;
  };

  const target = await openTarget(context, { location, found, seen }, request);
  if ("ok" in target) return asRead(target);
  const change = request.decide(target);
  const { real, before } = target;
  const outcome = "ok" in change ? change : planWrite(context, target, change, scopeOf?.(real) ?? []);
  const tellsNothingNew = before ? state.seen.has(real) && isKnown(state, real, before) : "run" in outcome;
  return tellsNothingNew ? outcome : asRead(outcome);
}

/**
 * Both a refusal and a success reveal something of a file's content. So for a file that the model may not read, either
 * needs the approval that a read would.
 */
function restricted(restriction: ReadRestriction, outcome: ToolPlan | ToolResult): ToolPlan {
  if (!("run" in outcome)) return readPlan([restriction.path], [restriction], async () => outcome);
  return {
    ...outcome,
    async intent(): Promise<Intent> {
      const intent = await outcome.intent();
      return { ...intent, scopes: [...(intent.scopes ?? []), restriction.scope] };
    },
  };
}

/** Looks at a file that is to be changed, and refuses one that differs from what the caller last saw. */
async function openTarget(
  context: ToolContext,
  { location, found, seen: allSeen }: { location: Location; found: Inspection | Error; seen: Map<string, FileVersion> },
  { action, path: given, refuseSize }: ChangeRequest,
): Promise<Target | ToolResult> {
  const { path, lookAlike } = location;
  try {
    if (found instanceof Error) throw found;
    const { realPath: real, stat } = found;
    const seen = allSeen.get(real);
    // An edit of a file that was read surely means that file. A write might be meant as a copy under a cleaner name.
    if (lookAlike && !(seen && action === "edit")) {
      const message =
        `${shownPath(given)} only looks like a name that exists. Nothing was written. ` +
        `${lookAlike} Use that name, or one that can be told from it.`;
      return toolFailure(message, { path: given });
    }
    const tooLarge = refuseSize?.(stat?.size ?? 0);
    if (tooLarge) return tooLarge;
    const before = await takeSnapshot(context, found);
    if (seen && before && seen.hash !== before.hash) {
      return stale(path, "since it was last read or written (a shell command counts too)", seen, before);
    }
    if (!before && action === "edit") throw notFound();
    return { ...location, real, stat, before };
  } catch (error) {
    return cannotOpen(context, action, location, error);
  }
}
