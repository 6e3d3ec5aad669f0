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
import { showProgress } from "../workflows/steps.ts";
import { type FoundScript, findScripts } from "./find-scripts.ts";

interface FormattedScript extends FoundScript {
  realPath: string;
  before: Buffer;
  after: Buffer;
}

/** The results so far. */
interface FormatRun {
  changes: FormattedScript[];
  unchanged: number;
  /** A sentence for each script that was skipped, and for each that could not be formatted. */
  skipped: string[];
  failed: string[];
}

/** Formats scripts, as one step for undo. With `check` it shows the diff instead, and fails if there is one. */
export async function runFormat(names: readonly string[], context: CommandContext, check: boolean): Promise<Outcome> {
  const { agent, frontend, signal } = context;
  const scripts = await findScripts(names, context);
  const results: FormatRun = { changes: [], unchanged: 0, skipped: [], failed: [] };
  const path = clipMiddle(names.join(" "), 200);
  const events = agent.job(`/fmt ${check ? "--check " : ""}${path}`, { signal }, async (turn) => {
    await formatAll(turn, scripts, results);
    if (!check && results.changes.length > 0) await saveFormattedScripts(turn, context, results);
    for (const { name, before, after } of check ? results.changes : []) {
      const diff = unifiedDiff(printable(name), decodeText(before), decodeText(after));
      frontend.show(diff, "diff");
    }
    const result = resultOf(results, check);
    return showStep(turn, "script_format", { path }, async () => ({ value: { text: result.text }, result }));
  });
  const outcome = outcomeOf(await frontend.follow(events));
  const passed = results.failed.length === 0 && !(check && results.changes.length > 0);
  return outcome === "ok" && !passed ? "failed" : outcome;
}

async function formatAll(turn: Turn, scripts: readonly FoundScript[], results: FormatRun): Promise<void> {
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
      if ("skipped" in formatted) results.skipped.push(`${printable(script.name)} was skipped: ${formatted.skipped}.`);
      else if (formatted.bytes.equals(before)) results.unchanged += 1;
      else results.changes.push({ ...script, realPath, before, after: formatted.bytes });
    } catch (error) {
      results.failed.push(leftAsItWas(script, error, turn.signal));
    }
  }
}

/** All writes are one tool call, so that undo saves the files first. The user's command counts as the approval. */
async function saveFormattedScripts(
  { tools, signal, emit }: Turn,
  { agent }: CommandContext,
  results: FormatRun,
): Promise<void> {
  const { workspace } = tools;
  const planned: FormattedScript[] = [];
  // Each file is checked on its own, since a deny rule against one of them would refuse the whole call.
  for (const change of results.changes.splice(0)) {
    await agent.guard.checkWrite(change.realPath).then(
      () => planned.push(change),
      (error: unknown) => results.failed.push(describeError(error)),
    );
  }
  if (planned.length === 0) return;
  const save = async ({ path, realPath, before, after }: FormattedScript): Promise<void> => {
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
            () => results.changes.push(change),
            (error: unknown) => results.failed.push(leftAsItWas(change, error, signal)),
          );
        }
        return resultOf(results, false);
      },
    }),
  });
  const result = await tools.call(tool.name, {}, { tool, approved: true, signal });
  signal.throwIfAborted();
  if (!result.ok) results.failed.push(result.text);
}

function leftAsItWas({ name }: FoundScript, error: unknown, signal: AbortSignal): string {
  signal.throwIfAborted();
  if (isLinkFailure(error)) throw error;
  const reason = errorCode(error) === "ECHANGED" ? "it changed while it was being formatted" : describeError(error);
  return `${printable(name)} was not formatted: ${reason.replace(/\.$/, "")}.`;
}

function resultOf({ changes, unchanged, skipped, failed }: FormatRun, check: boolean): ToolResult {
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
