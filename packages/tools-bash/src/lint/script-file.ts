import { isUtf8 } from "node:buffer";
import { basename, extname } from "node:path";
import { decodeText, looksBinary, readBytes, type Workspace } from "@gaia/core";

/** One finding in a script. `code` is ShellCheck's, or one of `crlf`, `bom`, `encoding` and `syntax`. */
export interface Diagnostic {
  line: number;
  column: number;
  severity: "error" | "warning" | "info" | "style";
  code: string;
  message: string;
}

export const DIALECTS = ["sh", "bash", "dash", "ksh", "zsh", "bats"] as const;
export type Dialect = (typeof DIALECTS)[number];

export const MAX_SCRIPT_BYTES: number = 1024 * 1024;
const STARTUP_FILES = /^\.?(bashrc|bash_(profile|login|logout|aliases))$|^\.(envrc|profile)$/;
const ZSH_STARTUP_FILES = /^\.?z(shrc|shenv|profile|login|logout)$/;

/** A script as it was meant, with LF line ends, and the ways in which its bytes differ from that. */
export interface ScriptFile {
  text: string;
  faults: Diagnostic[];
}

/** Reads a script however it was saved. Throws, with the cause, for what is too large or is not text. */
export async function readScript(workspace: Workspace, path: string): Promise<ScriptFile> {
  return scriptFrom((await readBytes(workspace, path, MAX_SCRIPT_BYTES + 1)).bytes);
}

/** The same for bytes that are at hand. */
export function scriptFrom(bytes: Buffer): ScriptFile {
  if (bytes.length > MAX_SCRIPT_BYTES) throw new Error("it is larger than the limit of 1 MiB");
  const { text, wide } = decode(bytes);
  if (!wide && (looksBinary(bytes) || bytes.subarray(0, 80).includes(0))) throw new Error("it is a binary file");

  const faults: Diagnostic[] = [];
  const fault = (code: string, severity: Diagnostic["severity"], line: number, message: string): void => {
    faults.push({ line, column: 1, severity, code, message });
  };
  if (wide) {
    fault("encoding", "error", 1, "The file is saved as UTF-16, which no shell reads. Save it as UTF-8 (iconv).");
  } else if (bytes.subarray(0, 3).equals(Buffer.from("\uFEFF"))) {
    fault("bom", "error", 1, "The file starts with a byte order mark (BOM), which breaks line 1. Save it without one.");
  }
  if (!wide && !isUtf8(bytes)) {
    const lines = bytes.toString("latin1").split("\n");
    const line = lines.findIndex((each) => !isUtf8(Buffer.from(each, "latin1"))) + 1;
    fault("encoding", "warning", line, "This line is not UTF-8 (read as Latin-1). Save the file as UTF-8 (iconv).");
  }
  const [ending, name] = text.includes("\n") ? ["\r\n", "Windows (CRLF)"] : ["\r", "old Mac (CR)"];
  if (text.includes(ending)) {
    const line = text.slice(0, text.indexOf(ending)).split("\n").length;
    fault("crlf", "error", line, `${name} line endings: a shell takes the CR as part of the command. Convert to LF.`);
  }
  return { text: text.replaceAll(ending, "\n"), faults };
}

/** Whether a file is a shell script or BATS file: by its shebang if it has one, else by its name. */
export async function isShellScript(workspace: Workspace, path: string): Promise<boolean> {
  const start = await readBytes(workspace, path, 512).catch(() => undefined);
  if (!start) return false;
  const program = interpreterOf(decode(start.bytes).text);
  return (program === undefined ? dialectByName(path) : dialectNamed(program)) !== undefined;
}

/** The program that a shebang names, looking through `env` and its options. */
export function interpreterOf(text: string): string | undefined {
  const words = /^#![ \t]*([^\r\n]+)/.exec(text)?.[1]?.split(/\s+/) ?? [];
  const program = words.find((word) => basename(word) !== "env" && !/^-|=/.test(word));
  return program && basename(program);
}

/** The dialect that a shell's name or path stands for. */
export function dialectNamed(shell: string): Dialect | undefined {
  const name = basename(shell.trim().toLowerCase()).replace(/[-\d.]+$/, "");
  if (/^posix([ -]sh(ell)?)?$/.test(name)) return "sh";
  if (/^(ash|busybox( a?sh)?)$/.test(name)) return "dash";
  return /^[mo]ksh$/.test(name) ? "ksh" : DIALECTS.find((dialect) => dialect === name);
}

/** The dialect that a file's name suggests. `.sh` says only that it is some shell's, and most are bash's. */
export function dialectByName(path: string): Dialect | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  if (extension === "sh" || STARTUP_FILES.test(basename(path))) return "bash";
  return ZSH_STARTUP_FILES.test(basename(path)) ? "zsh" : DIALECTS.find((dialect) => dialect === extension);
}

function decode(bytes: Buffer): { text: string; wide: boolean } {
  const start = bytes.subarray(0, 4).toString("latin1");
  const missingMark = start === "#\0!\0" ? [0xff, 0xfe] : start === "\0#\0!" ? [0xfe, 0xff] : [];
  const wide = missingMark.length > 0 || /^(\xff\xfe|\xfe\xff)/.test(start);
  return { text: decodeText(Buffer.concat([Buffer.from(missingMark), bytes])), wide };
}
