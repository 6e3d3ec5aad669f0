import { type ApprovalRequest, describeError, oneLine, plainText } from "@gaia/core";
import type { BashAgent } from "../agent.ts";
import type { Frontend } from "./command.ts";

const GIT_OBJECT = /^(\.\.\/)*\.git\/objects\/[0-9a-f]{2}(\/|$)/;
const BLIND_SPOTS =
  "A preview shows nothing of what a real run does outside this folder, on the network or to other processes. " +
  "It has an empty /tmp, and none of the shell's functions, aliases or unexported variables.";

/** Shows a command's output and the files that it would change. Returns false if no preview could be made. */
export async function showPreview(
  agent: BashAgent,
  command: string,
  frontend: Pick<Frontend, "show">,
  signal: AbortSignal,
): Promise<boolean> {
  if (!agent.tools.workspace.target) frontend.show("Previewing on a throw-away copy, with no network...", "info");
  const preview = await agent.preview(command, { signal }).catch((error: unknown) => {
    frontend.show(signal.aborted ? "Cancelled." : describeError(error), signal.aborted ? "info" : "error");
  });
  if (!preview) return false;
  const { stdout, stderr, exitCode, timedOut, changes, omittedChanges } = preview;
  for (const output of [stdout, stderr]) if (output.trim() !== "") frontend.show(plainText(output));

  const count = changes.length + omittedChanges;
  const ending = timedOut
    ? "It was stopped after 30 seconds; by then it"
    : `In the preview it exited with ${exitCode}. It`;
  const listed = changes.filter(({ change, path }) => change !== "created" || !GIT_OBJECT.test(path));
  const lines = listed.map(({ change, path, kind, notes }) => {
    const name = `${oneLine(path, 1000)}${kind === "directory" ? "/" : ""}`;
    return `  ${change.padEnd(7)} ${name}${notes.length > 0 ? ` (${oneLine(notes.join("; "), 300)})` : ""}`;
  });
  if (listed.length < changes.length) lines.push(`  and ${changes.length - listed.length} new in .git/objects`);
  if (omittedChanges > 0) lines.push(`  and ${omittedChanges} more`);
  const verdict = count === 0 ? "no files in this folder." : `${count} ${count === 1 ? "path" : "paths"}:`;
  frontend.show([`${ending} would change ${verdict}`, ...lines].join("\n"));
  const diff = changes.map((change) => change.diff).join("");
  if (diff !== "") frontend.show(diff, "diff");
  // Without this warning, a command that the sandbox stopped would look harmless.
  if (`${stdout}${stderr}`.includes("Read-only file system")) {
    const forReal = agent.tools.workspace.confined ? "The sandbox blocks that too." : "A real run will not be blocked.";
    frontend.show(`It tried to write outside this folder, which the preview blocked. ${forReal}`, "warning");
  }
  frontend.show(BLIND_SPOTS, "info");
  return true;
}

/** The shell command of a call that waits for approval, if it is one that can be previewed. */
export function previewable({ kind, input, intent, target }: ApprovalRequest): string | undefined {
  if (target) return undefined;
  return kind === "execute" && intent.command === input.command ? intent.command : undefined;
}
