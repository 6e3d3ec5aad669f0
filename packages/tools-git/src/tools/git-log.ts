import { clipMiddle, counted, defineTool, type Tool, type ToolResult, visible } from "@gaia/core";
import * as z from "zod";
import { LOG_FLAGS } from "../inert-git.ts";
import type { Repository } from "../repository.ts";
import { submoduleHint } from "../submodules.ts";
import { gitIsInstalled, inRepository, PATH_ALIASES, planReading } from "./common.ts";

const MAX_COUNT = 100;

export function gitLog(): Tool {
  return defineTool({
    name: "git_log",
    kind: "read",
    description: "List the latest commits of the current branch, newest first.",
    brief: "List recent commits.",
    policy: "allow",
    input: z.object({
      count: z.int().default(10).describe(`How many commits; clamped to 1..${MAX_COUNT}`),
      oneline: z.boolean().default(true).describe("One line each; false adds author, date and the whole message"),
      path: z.string().optional().describe("Only commits that touch this file, folder or glob"),
    }),
    output: () => z.object({ log: z.string(), commits: z.int() }),
    aliases: { ...PATH_ALIASES, n: "count", limit: "count", max_count: "count", number: "count" },
    otherNames: ["git_history"],
    available: gitIsInstalled,
    plan: (input, context) =>
      inRepository(context, (repository) => planReading(repository, () => list(repository, input))),
  });
}

async function list(
  repository: Repository,
  { count, oneline, path }: { count: number; oneline: boolean; path?: string },
): Promise<ToolResult> {
  const pathspecs = path ? [await repository.pathspec(path)] : [];
  if (!(await repository.lookUp("HEAD"))) {
    const message = "There are no commits yet.";
    return { ok: true, data: { log: "", commits: 0, message }, text: message, summary: "no commits" };
  }
  const what = [...LOG_FLAGS, `--max-count=${Math.min(Math.max(count, 1), MAX_COUNT)}`, "--", ...pathspecs];
  const [{ stdout }, ids] = await Promise.all([
    repository.git.run(["log", oneline ? "--oneline" : "--pretty=medium", ...what]),
    repository.git.fields(["log", "-z", "--format=tformat:%h", ...what]),
  ]);
  const log = stdout.trimEnd();
  const hint = pathspecs[0] && (await submoduleHint(repository, pathspecs[0]));
  const text = [log || `No commit touches ${path}.`, hint].filter(Boolean).join("\n");
  return {
    ok: true,
    data: { log, commits: ids.length },
    text: clipMiddle(visible(text), repository.context.textLimit, "ask for fewer"),
    summary: counted(ids.length, "commit"),
  };
}
