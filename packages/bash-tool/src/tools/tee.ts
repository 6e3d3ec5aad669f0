import { randomUUID } from "node:crypto";

const TEE_FOLDER = "/tmp/bash-tool";

/** Where one stage of a pipeline left its stdout. */
export interface TeeFile {
  command: string;
  stdoutFile: string;
}

/**
 * Makes each stage of the top-level pipelines copy its stdout to a file. The rest of the text stays as it was, and
 * text that does not parse is left for the shell to explain.
 */
export async function addTees(command: string): Promise<{ command: string; teeFiles: TeeFile[] }> {
  const { parse } = await import("unbash");
  const script = parse(command);
  const stages = script.commands
    .flatMap(({ command: node }) => (node.type === "AndOr" ? node.commands : [node]))
    .flatMap((node) => (node.type === "Pipeline" && node.commands.length > 1 ? node.commands : []));
  if (script.errors?.length || stages.length === 0) return { command, teeFiles: [] };

  const id = randomUUID().slice(0, 8);
  const teeFiles: TeeFile[] = [];
  let text = "";
  let copied = 0;
  for (const { pos, end } of stages) {
    const file = { command: command.slice(pos, end), stdoutFile: `${TEE_FOLDER}/${id}-${teeFiles.length}.stdout.txt` };
    teeFiles.push(file);
    // A subshell for each stage keeps PIPESTATUS, pipefail and `&&` working as before. It has no newline, which would
    // start a pending here-document.
    text += `${command.slice(copied, pos)}( ${file.command} | tee ${file.stdoutFile}; exit "\${PIPESTATUS[0]}" )`;
    copied = end;
  }
  return { command: `mkdir -p ${TEE_FOLDER}; ${text}${command.slice(copied)}`, teeFiles };
}
