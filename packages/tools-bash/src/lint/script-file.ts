import { isUtf8 } from "node:buffer";
import { decoderFor, decodeText, hasBom, looksBinary, readBytes, type Workspace } from "@gaia/core";
import { scriptKind } from "./script-kind.ts";

/** One finding in a script. `code` is ShellCheck's, or a word of ours such as `crlf`, `syntax` or `cron-field`. */
export interface Diagnostic {
  line: number;
  column: number;
  severity: "error" | "warning" | "info" | "style";
  code: string;
  message: string;
}

export const MAX_SCRIPT_BYTES: number = 1024 * 1024;
/** Enough for a shebang, and for a first impression of a file without one. */
const START_BYTES = 8192;

/** A script's text with LF line ends, and the faults in how it was saved, such as CRLF or a byte order mark. */
export interface ScriptFile {
  text: string;
  faults: Diagnostic[];
}

/** Reads a script however it was saved. Throws, with the cause, for what is too large or is not text. */
export async function readScript(workspace: Workspace, path: string): Promise<ScriptFile> {
  return scriptFrom((await readBytes(workspace, path, MAX_SCRIPT_BYTES + 1)).bytes);
}

/** Decodes a script's bytes. Throws, with the cause, for what is too large or is not text. */
export function scriptFrom(bytes: Buffer): ScriptFile {
  if (bytes.length > MAX_SCRIPT_BYTES) throw new Error("it is larger than the limit of 1 MiB");
  if (looksBinary(bytes)) throw new Error("it is a binary file, or UTF-16 without a byte order mark");
  const text = decodeText(bytes);
  const wide = decoderFor(bytes).encoding !== "utf-8";

  const faults: Diagnostic[] = [];
  const fault = (code: string, severity: Diagnostic["severity"], line: number, message: string): void => {
    faults.push({ line, column: 1, severity, code, message });
  };
  if (wide) {
    fault("encoding", "error", 1, "The file is saved as UTF-16, which no shell reads. Save it as UTF-8 (iconv).");
  } else if (hasBom(bytes)) {
    fault("bom", "error", 1, "The file starts with a byte order mark (BOM), which breaks line 1. Save it without one.");
  }
  if (!wide && !isUtf8(bytes)) {
    const lines = bytes.toString("latin1").split("\n");
    const line = lines.findIndex((each) => !isUtf8(Buffer.from(each, "latin1"))) + 1;
    fault("encoding", "warning", line, "This line is not UTF-8. Save the file as UTF-8 (iconv).");
  }
  if (/^[^\n]*\0/.test(text)) {
    fault("encoding", "error", 1, "The first line holds a NUL byte, so a shell takes the file for a binary one.");
  }
  const [ending, name] = text.includes("\n") ? ["\r\n", "Windows (CRLF)"] : ["\r", "old Mac (CR)"];
  if (text.includes(ending)) {
    const line = text.slice(0, text.indexOf(ending)).split("\n").length;
    fault("crlf", "error", line, `${name} line endings: a shell takes the CR as part of the command. Convert to LF.`);
  }
  return { text: text.replaceAll(ending, "\n"), faults };
}

/** Whether a file's start, or its name, says that it is a shell script or BATS file. */
export function isShellScript(path: string, start: Uint8Array): boolean {
  const { basis } = scriptKind(path, decodeText(start.subarray(0, START_BYTES)).replace(/\r\n?/g, "\n"));
  return basis === "stated" || basis === "extension";
}
