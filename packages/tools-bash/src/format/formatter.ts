import { isUtf8 } from "node:buffer";
import { decoderFor, hasBom, installedPrograms, type Workspace } from "@gaia/core";
import { parse } from "unbash";
import { parseText } from "../lint/check-syntax.ts";
import { scriptFrom } from "../lint/script-file.ts";
import { type ShellDialect, scriptKind } from "../lint/script-kind.ts";
import { EditorConfig } from "./editor-config.ts";
import { meaningChange, movesOwnLines } from "./same-meaning.ts";
import { Shfmt, type Style } from "./shfmt.ts";

/** A character for private use, which stands for a tab while shfmt runs. */
const TAB_STAND_IN = "\uf709";
/** For some scripts, shfmt's output changes when it is formatted again, so it runs until the text is stable. */
const MAX_PASSES = 4;
const BOM_LENGTH = 3;
/**
 * shfmt reads only UTF-8. In any other encoding, a byte from 0x80 up is passed as this private-use code point plus the
 * byte.
 */
const PRIVATE_USE = 0xf700;

/** A script's formatted bytes, which may be unchanged, or the reason why it was skipped. */
export type Formatted = { bytes: Buffer } | { skipped: string };

/** Formats scripts as their .editorconfig asks. It writes nothing. */
export class Formatter {
  readonly #workspace: Workspace;
  readonly #editorConfig: EditorConfig;
  readonly #shfmt = new Shfmt();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#editorConfig = new EditorConfig(workspace);
  }

  /** Keeps the encoding, a byte order mark and CRLF. Throws, with the cause, if the script cannot be formatted safely. */
  async format(path: string, bytes: Buffer, signal: AbortSignal): Promise<Formatted> {
    const kind = scriptKind(path, scriptFrom(bytes).text);
    if (kind.basis === "other") throw new Error(kind.reason);
    if (kind.basis === "unknown" && !kind.readsLikeShell) throw new Error("nothing in it shows a shell script");
    const dialect = kind.basis === "unknown" ? "bash" : kind.dialect;
    if (dialect === "zsh") return { skipped: "zsh is not supported" };
    const { style, ignored, wantsLf } = await this.#editorConfig.settingsFor(path, dialect);
    if (ignored) return { skipped: ".editorconfig says to ignore it" };
    if (decoderFor(bytes).encoding !== "utf-8") throw new Error("it is saved as UTF-16, which no shell reads");
    if (bytes.includes(0)) throw new Error("it holds binary data");

    const mark = bytes.subarray(0, hasBom(bytes) ? BOM_LENGTH : 0);
    const { text: saved, encode } = decodeLosslessly(bytes.subarray(mark.length));
    const isCrlf = saved.includes("\r\n") && !/(?<!\r)\n/.test(saved);
    const text = isCrlf ? saved.replaceAll("\r\n", "\n") : saved;
    if (text.trim() === "") return { bytes };
    if (/\r(?!\n)/.test(text) && !text.includes("\n"))
      throw new Error("it has old Mac (CR) line endings; convert them to LF");
    const result = withTabsHidden(text, (hidden) => this.#formatUntilStable(hidden, style));
    if (result !== text) await this.#verify(path, dialect, text, result, signal);
    return { bytes: Buffer.concat([mark, encode(isCrlf && !wantsLf ? result.replaceAll("\n", "\r\n") : result)]) };
  }

  #formatUntilStable(text: string, style: Style): string {
    let current = text;
    for (let pass = 0; pass < MAX_PASSES; pass += 1) {
      const next = this.#shfmt.format(current, style);
      if (next === current) return current;
      current = next;
    }
    throw new Error("shfmt lays it out differently each time");
  }

  async #verify(
    path: string,
    dialect: ShellDialect,
    before: string,
    after: string,
    signal: AbortSignal,
  ): Promise<void> {
    const change = meaningChange(before, after, dialect === "sh" || dialect === "dash") ?? movesOwnLines(before, after);
    if (change) throw new Error(before.includes("\r\n") ? `${change}; it mixes CRLF and LF line endings` : change);
    const parser = { workspace: this.#workspace, programs: await installedPrograms(this.#workspace), signal };
    const check = (text: string): ReturnType<typeof parseText> => parseText(dialect, { path, text }, parser);
    const { shell, status, output } = await check(after);
    if (status !== "failed") return;
    const original = await check(before);
    const [what, said] = original.status === "failed" ? ["it", original.output] : ["shfmt's result", output];
    throw new Error(`${shell} cannot parse ${what}: ${said.split("\n", 1)[0]}`);
  }
}

/** Decodes bytes of any encoding in such a way that `encode` restores them exactly. */
function decodeLosslessly(bytes: Buffer): { text: string; encode(text: string): Buffer } {
  if (isUtf8(bytes)) return { text: bytes.toString(), encode: (text) => Buffer.from(text) };
  const text = bytes
    .toString("latin1")
    .replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(PRIVATE_USE + byte.charCodeAt(0)));
  // Latin-1 keeps the low byte of each character.
  return { text, encode: (result) => Buffer.from(result, "latin1") };
}

/**
 * Hides the tabs inside the lines of a `<<-` here-document from `format`, because shfmt would turn them into spaces.
 */
function withTabsHidden(text: string, format: (text: string) => string): string {
  if (!text.includes("<<-") || text.includes(TAB_STAND_IN)) return format(text);
  let hidden = text;
  for (const { pos, end } of indentedBodies(parse(text))) {
    const body = text.slice(pos, end).replace(/[^\t\n].*/g, (rest) => rest.replaceAll("\t", TAB_STAND_IN));
    hidden = hidden.slice(0, pos) + body + hidden.slice(end);
  }
  return format(hidden).replaceAll(TAB_STAND_IN, "\t");
}

function indentedBodies(node: unknown): { pos: number; end: number }[] {
  if (typeof node !== "object" || node === null) return [];
  if ("operator" in node && node.operator === "<<-" && "body" in node)
    return [node.body as { pos: number; end: number }];
  return Object.values(node).flatMap(indentedBodies);
}
