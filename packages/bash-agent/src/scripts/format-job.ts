import { createHash } from "node:crypto";
import {
  clipMiddle,
  counted,
  decodeText,
  defineTool,
  describeError,
  errorCode,
  isLinkFailure,
  printable,
  showStep,
  type ToolResult,
  type Turn,
  unifiedDiff,
  withWriteLock,
} from "@gaia/core";
import { MAX_SCRIPT_BYTES } from "@gaia/tools-bash";
import { Formatter } from "@gaia/tools-bash/formatter";
import * as z from "zod";
import { type CommandContext, type Outcome, outcomeOf } from "../commands/command.ts";
import { type FoundScript, findScripts } from "./find-scripts.ts";
import { showProgress } from "./progress.ts";

interface Change extends FoundScript {
  realPath: string;
  before: Buffer;
  after: Buffer;
}

/** The results so far. */
interface Tally {
  changes: Change[];
  unchanged: number;
  /** A sentence for each script that was skipped, and for each that could not be formatted. */
  skipped: string[];
  failed: string[];
}

/** Formats scripts, as one step for undo. With `check` it shows the diff instead, and fails if there is one. */
export async function formatJob(names: readonly string[], context: CommandContext, check: boolean): Promise<Outcome> {
  const { agent, frontend, signal } = context;
  const scripts = await findScripts(names, context);
  const tally: Tally = { changes: [], unchanged: 0, skipped: [], failed: [] };
  const path = clipMiddle(names.join(" "), 200);
  const events = agent.job(`/fmt ${check ? "--check " : ""}${path}`, { signal }, async (turn) => {
    await formatAll(turn, scripts, tally);
    if (!check && tally.changes.length > 0) await saveAll(turn, context, tally);
    for (const { name, before, after } of check ? tally.changes : []) {
      const diff = unifiedDiff(printable(name), decodeText(before), decodeText(after));
      frontend.show(diff, "diff");
    }
    const result = resultOf(tally, check);
    return showStep(turn, "script_format", { path }, async () => ({ value: { text: result.text }, result }));
  });
  const outcome = outcomeOf(await frontend.follow(events));
  const passed = tally.failed.length === 0 && !(check && tally.changes.length > 0);
  return outcome === "ok" && !passed ? "failed" : outcome;
}

async function formatAll(turn: Turn, scripts: readonly FoundScript[], tally: Tally): Promise<void> {
  const { workspace } = turn.tools;
  const formatter = new Formatter(workspace);
  for (const [index, script] of scripts.entries()) {
    turn.signal.throwIfAborted();
    showProgress(turn, "Formatting", script.name, index, scripts.length);
    try {
      const { realPath, stat, bytes } = await workspace.inspect(script.path, MAX_SCRIPT_BYTES);
      if (!bytes)
        throw new Error(
          stat && stat.size > MAX_SCRIPT_BYTES ? "it is larger than the limit of 1 MiB" : "it cannot be read",
        );
      const before = Buffer.from(bytes);
      const formatted = await formatter.format(script.path, before, turn.signal);
      if ("skipped" in formatted) tally.skipped.push(`${printable(script.name)} was skipped: ${formatted.skipped}.`);
      else if (formatted.bytes.equals(before)) tally.unchanged += 1;
      else tally.changes.push({ ...script, realPath, before, after: formatted.bytes });
    } catch (error) {
      tally.failed.push(leftAsItWas(script, error, turn.signal));
    }
  }
}

/** All writes are one tool call, so that undo saves the files first. The user's command counts as the approval. */
async function saveAll({ tools, signal, emit }: Turn, { agent }: CommandContext, tally: Tally): Promise<void> {
  const { workspace } = tools;
  const planned: Change[] = [];
  // Each file is checked on its own, since a deny rule against one of them would refuse the whole call.
  for (const change of tally.changes.splice(0)) {
    await agent.guard.demandWrite(change.realPath).then(
      () => planned.push(change),
      (error: unknown) => tally.failed.push(describeError(error)),
    );
  }
  if (planned.length === 0) return;
  const save = async ({ path, realPath, before, after }: Change): Promise<void> => {
    const expect = createHash("sha256").update(before).digest("hex");
    const remote = workspace.target === undefined ? undefined : { id: workspace.id, stat: undefined };
    await withWriteLock(realPath, () => workspace.write(path, after, { expect, expectPath: realPath }), {
      signal,
      remote,
    });
  };
  const tool = defineTool({
    name: "script_format",
    description: "Saves formatted scripts.",
    policy: "confirm",
    input: z.object({}),
    plan: async () => ({
      intent: () => ({ summary: `Format ${counted(planned.length, "script")}` }),
      footprint: async () => ({
        paths: planned.map(({ realPath }) => ({ path: realPath })),
        unknown: [],
        otherEffects: [],
      }),
      async run(): Promise<ToolResult> {
        for (const [index, change] of planned.entries()) {
          signal.throwIfAborted();
          showProgress({ emit }, "Saving", change.name, index, planned.length);
          await save(change).then(
            () => tally.changes.push(change),
            (error: unknown) => tally.failed.push(leftAsItWas(change, error, signal)),
          );
        }
        return resultOf(tally, false);
      },
    }),
  });
  const result = await tools.call(tool.name, {}, { tool, approved: true, signal });
  signal.throwIfAborted();
  if (!result.ok) tally.failed.push(result.text);
}

function leftAsItWas({ name }: FoundScript, error: unknown, signal: AbortSignal): string {
  signal.throwIfAborted();
  if (isLinkFailure(error)) throw error;
  const reason = errorCode(error) === "ECHANGED" ? "it changed while it was being formatted" : describeError(error);
  return `${printable(name)} was not formatted: ${reason.replace(/\.$/, "")}.`;
}

function resultOf({ changes, unchanged, skipped, failed }: Tally, check: boolean): ToolResult {
  const counts = [
    `${counted(changes.length, "script")} ${check ? "would change" : "formatted"}`,
    unchanged > 0 && `${unchanged} already formatted`,
    skipped.length > 0 && `${skipped.length} skipped`,
    failed.length > 0 && `${failed.length} failed`,
  ];
  const summary = counts.filter(Boolean).join(", ");
  const changed = changes.map(({ name }) => name);
  const lines = changed.map((name) => `${check ? "Would format" : "Formatted"} ${printable(name)}`);
  return { ok: true, data: { changed }, text: [...lines, ...skipped, ...failed, `${summary}.`].join("\n"), summary };
}
