import { createHash } from "node:crypto";
import {
  counted,
  decodeText,
  defineTool,
  describeError,
  diffHunks,
  errorCode,
  type FileChange,
  isLinkFailure,
  printable,
  type ToolResult,
  type Turn,
  unifiedDiff,
  withWriteLock,
  writeScopes,
} from "@gaia/core";
import * as z from "zod";
import { inform } from "../steps.ts";
import { type FixedScript, type FixRun, isChanged, warningsFor } from "./report.ts";

export function diffOf(script: FixedScript): string {
  return unifiedDiff(printable(script.name), ...beforeAndAfter(script));
}

/**
 * Writes all changed scripts in one tool call, so that there is one approval and undo saves them all first. Returns
 * whether the approval showed the diff to the user.
 */
export async function saveFixedScripts(turn: Turn, run: FixRun, approved: boolean): Promise<boolean> {
  const { tools, signal } = turn;
  const { workspace } = tools;
  const scripts = run.fixed.filter(isChanged);
  const scopeOf = await writeScopes(workspace);
  const scopes = scripts.map(({ realPath }) => scopeOf(realPath));
  const changesOf = (list: readonly FixedScript[]): FileChange[] =>
    list.map((script) => ({ path: script.realPath, change: "changed", hunks: diffHunks(...beforeAndAfter(script)) }));

  const write = async (script: FixedScript): Promise<void> => {
    const { path, realPath, before, result } = script;
    const options = { expect: createHash("sha256").update(before).digest("hex"), expectPath: realPath };
    const remote = workspace.target === undefined ? undefined : { id: workspace.id, stat: await workspace.stat(path) };
    try {
      await withWriteLock(realPath, () => workspace.write(path, result.content, options), { remote });
    } catch (error) {
      if (isLinkFailure(error)) throw error;
      const isStale = errorCode(error) === "ECHANGED";
      const reason = isStale ? "it changed while it was being fixed. Run the command again" : describeError(error);
      run.fixed.splice(run.fixed.indexOf(script), 1);
      run.untouched.push({ name: script.name, reason, failed: true });
    }
  };

  let asked = false;
  const tool = defineTool({
    name: "file_edit",
    kind: "edit",
    description: "Saves fixed scripts.",
    policy: "confirm",
    input: z.object({}),
    async plan(_, context) {
      asked = (await Promise.all(scopes.map((scope) => context.permitted(scope)))).includes(false);
      const subject = scripts.length === 1 ? printable(scripts[0]?.name ?? "") : counted(scripts.length, "script");
      return {
        intent: () => ({
          summary: `${run.port ? "Port" : "Fix"} ${subject}`,
          detail: scripts.flatMap(warningsFor).join("\n") || undefined,
          diff: scripts.map(diffOf).join(""),
          changes: changesOf(scripts),
          scopes,
        }),
        footprint: async () => ({
          paths: scripts.map(({ realPath }) => ({ path: realPath })),
          unknown: [],
          otherEffects: [],
        }),
        // A cancel does not stop the writes once they have begun, since a half-saved run would be confusing.
        async run(): Promise<ToolResult> {
          for (const script of scripts) await write(script);
          run.state = "saved";
          return { ok: true, data: {}, text: "Saved.", summary: "saved" };
        },
      };
    },
  });
  const result = await tools.call(tool.name, {}, { tool, approved, signal });
  if (run.state !== "saved") signal.throwIfAborted();
  if (result.unapproved) run.unapproved = true;
  if (result.forbidden) inform(turn, `Nothing was saved, as ${result.forbidden}.`);
  else if (!result.ok && result.status !== "denied") throw new Error(String(result.data.error));
  return asked && !result.unapproved;
}

function beforeAndAfter({ before, result }: FixedScript): [string, string] {
  const text = (bytes: Buffer): string => decodeText(bytes).replaceAll("\r\n", "\n");
  return [text(before), text(result.content)];
}
