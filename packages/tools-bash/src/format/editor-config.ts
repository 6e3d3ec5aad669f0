import { decodeText, describeError, errorCode, isLinkFailure, parentsOf, readBytes, type Workspace } from "@gaia/core";
import { join } from "@gaia/core/path";
import { parseFromFilesSync } from "editorconfig";
import type { ShellDialect } from "../lint/script-kind.ts";
import type { Style } from "./shfmt.ts";

const MAX_BYTES = 64 * 1024;
const SPACES_BY_DEFAULT = 8;
const MAX_INDENT = 32;
const VARIANTS: Readonly<Record<string, Style["variant"]>> = { mksh: "mksh", ksh: "mksh", bats: "bats" };

export interface FormatSettings {
  style: Style;
  /** Whether the file is to be skipped, by `ignore = true`. */
  ignored: boolean;
  /** Whether CRLF is to be converted, by `end_of_line = lf`. */
  wantsLf: boolean;
}

/** Reads .editorconfig files through a workspace, each once, with the keys that shfmt documents. */
export class EditorConfig {
  readonly #workspace: Workspace;
  readonly #texts = new Map<string, Promise<string | undefined>>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  async settingsFor(path: string, dialect: ShellDialect): Promise<FormatSettings> {
    const files: { name: string; contents: Buffer }[] = [];
    for (const name of parentsOf(path).map((folder) => join(folder, ".editorconfig"))) {
      const text = await this.#read(name);
      if (text === undefined) continue;
      files.push({ name, contents: Buffer.from(forLibrary(text, dialect)) });
      if (/^\s*root\s*=\s*true/im.test(text)) break;
    }
    const keys = parseFromFilesSync(path, files, { unset: true });
    const isOn = (key: string): boolean => String(keys[key]).toLowerCase() === "true";
    const size = Number(keys.indent_size);
    const spaces = Number.isInteger(size) && size > 0 && size <= MAX_INDENT ? size : SPACES_BY_DEFAULT;
    const variant = String(keys.shell_variant ?? "auto");
    const style: Style = {
      variant: VARIANTS[variant === "auto" ? dialect : variant] ?? "bash",
      indent: keys.indent_style === "space" ? spaces : 0,
      binaryNextLine: isOn("binary_next_line"),
      switchCaseIndent: isOn("switch_case_indent"),
      spaceRedirects: isOn("space_redirects"),
      funcNextLine: isOn("function_next_line"),
    };
    return { style, ignored: isOn("ignore"), wantsLf: keys.end_of_line === "lf" };
  }

  #read(path: string): Promise<string | undefined> {
    const text = this.#texts.get(path) ?? readEditorConfig(this.#workspace, path);
    this.#texts.set(path, text);
    return text;
  }
}

/** An unreadable file is an error, since formatting without it would rewrite every line in another style. */
async function readEditorConfig(workspace: Workspace, path: string): Promise<string | undefined> {
  try {
    const { bytes, whole } = await readBytes(workspace, path, MAX_BYTES);
    if (!whole) throw new Error("it is larger than the limit of 64 KiB");
    return decodeText(bytes);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw isLinkFailure(error) ? error : new Error(`${path} cannot be read: ${describeError(error)}`);
  }
}

/**
 * Turns shfmt's sections for a language, `[[shell]]` and `[[bash]]`, into globs. It also drops what the library would
 * misread: comments after a value, and lines that are no setting, for which it would ignore the whole file.
 */
function forLibrary(text: string, dialect: ShellDialect): string {
  const languages = ["shell", dialect === "bats" ? "bash" : dialect];
  const lines = text.split(/\r?\n/).flatMap((raw) => {
    const line = raw.replace(/\s[#;].*/, "").trim();
    const language = /^\[\[(\w+)\]\]$/.exec(line)?.[1];
    if (language) return languages.includes(language) ? "[*]" : "[/.]";
    return /^\[.+\]$|^[\w.-]+\s*=\s*\S/.test(line) ? line : [];
  });
  return `${lines.join("\n")}\n`;
}
