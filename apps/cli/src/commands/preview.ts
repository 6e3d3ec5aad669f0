import type { BashAgent } from "@gaia/bash-agent";
import { type ApprovalRequest, describeError, plainText } from "@gaia/core";
import { oneLine } from "../text/visible.ts";
import type { Frontend } from "./frontend.ts";

/** Shows a command's output and the files that it would change. False if no preview could be made. */
export async function showPreview(
  agent: BashAgent,
  command: string,
  frontend: Pick<Frontend, "show">,
  signal: AbortSignal,
): Promise<boolean> {
  frontend.show("Previewing on a throw-away copy, with no network...", "info");
  const preview = await agent.preview(command, { signal }).catch((error: unknown) => {
    frontend.show(signal.aborted ? "Cancelled." : describeError(error), signal.aborted ? "info" : "error");
  });
  if (!preview) return false;
  const { stdout, stderr, exitCode, timedOut, changes, omittedChanges } = preview;
  for (const output of [stdout, stderr]) if (output.trim() !== "") frontend.show(plainText(output));

  const count = changes.length + omittedChanges;
  const ending = timedOut ? "It was stopped after 30 seconds; by then it" : `It would exit with ${exitCode}. It`;
  const lines = changes.map(({ change, path, kind, notes }) => {
    const name = `${oneLine(path, 1000)}${kind === "directory" ? "/" : ""}`;
    return `  ${change.padEnd(7)} ${name}${notes.length > 0 ? ` (${oneLine(notes.join("; "), 300)})` : ""}`;
  });
  if (omittedChanges > 0) lines.push(`  and ${omittedChanges} more`);
  const verdict = count === 0 ? "no files in this folder." : `${count} ${count === 1 ? "path" : "paths"}:`;
  frontend.show([`${ending} would change ${verdict}`, ...lines].join("\n"));
  const diff = changes.map((change) => change.diff).join("");
  if (diff !== "") frontend.show(diff, "diff");
  return true;
}

/** The shell command of a call that waits for approval, if it is one. */
export function previewable({ tool, intent }: ApprovalRequest): string | undefined {
  return tool === "bash_execute" || tool === "bash_background" ? intent.command : undefined;
}
