import { decodeText, describeError, isLinkFailure, looksBinary, readBytes, type Turn, TurnError } from "@gaia/core";

const MAX_SCRIPT_BYTES = 512 * 1024;

/** A script's text with LF line ends. The caller must check that it may be read. */
export async function readScript({ tools }: Turn, path: string): Promise<string> {
  const { bytes, whole } = await readBytes(tools.workspace, tools.state.resolve(path), MAX_SCRIPT_BYTES).catch(
    (error: unknown) => {
      if (isLinkFailure(error)) throw error;
      throw new TurnError("tool_failed", `Cannot read ${path}: ${describeError(error)}.`);
    },
  );
  if (!whole)
    throw new TurnError(
      "tool_failed",
      `${path} is larger than the limit of ${MAX_SCRIPT_BYTES / 1024} KiB for a script.`,
    );
  if (looksBinary(bytes)) throw new TurnError("tool_failed", `${path} is a binary file, not a script.`);
  const text = decodeText(bytes).replaceAll("\r\n", "\n");
  if (text.trim() === "") throw new TurnError("tool_failed", `${path} is empty.`);
  return text;
}
