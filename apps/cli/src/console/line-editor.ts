import { createInterface, type Interface } from "node:readline";
import { PassThrough } from "node:stream";
import { visible } from "@gaia/core";

/** Readline cannot show an entry of several lines, so a recalled one has this in place of its line ends. */
const LINE_END = " ⏎ ";
const HISTORY_SIZE = 1000;

export interface EditorListener {
  line(text: string): void;
  /** Whether the line that is being entered should be added to the history. */
  addsToHistory(): boolean;
  complete(line: string): Promise<[string[], string]>;
  interrupt(): void;
  stopProcess(): void;
  /** Called for ctrl-x ctrl-e. */
  openEditor(): void;
  /** Called for ctrl-d on an empty line. Returns whether the input should end. */
  mayEnd(): boolean;
  closed(): void;
}

/** Edits the line that is being typed. */
export interface LineEditor {
  readonly line: string;
  keys(input: string): void;
  /** Inserts text without treating any of it as a key. A newline still enters the line. */
  insert(text: string): void;
  prompt(text: string): void;
  clear(): void;
  /** Removes a line from the history. */
  forget(text: string): void;
  close(): void;
}

/** An editor that uses readline, for a terminal that can move its cursor. `history` is earlier input, oldest first. */
export function readlineEditor(listener: EditorListener, history: readonly string[] = []): LineEditor {
  let lastKey = "";
  const input = new PassThrough();
  // Readline uses this array itself, newest line first, so `forget` can change it in place.
  const recalled = history.map((entry) => visible(entry).replaceAll("\n", LINE_END)).reverse();
  const lines: Interface = createInterface({
    input,
    output: process.stderr,
    terminal: true,
    prompt: "",
    crlfDelay: Number.POSITIVE_INFINITY,
    history: recalled,
    historySize: HISTORY_SIZE,
    completer: async (line: string, done: (error: null, result: [string[], string]) => void) =>
      done(null, await listener.complete(line).catch((): [string[], string] => [[], line])),
  });
  lines
    .on("line", (line) => {
      lines.setPrompt("");
      listener.line(line.replaceAll(LINE_END, "\n"));
    })
    .on("history", (entries) => listener.addsToHistory() || entries.shift())
    .on("SIGINT", listener.interrupt)
    .on("SIGTSTP", () => {
      listener.stopProcess();
      lines.prompt(true);
    })
    .on("close", listener.closed);
  return {
    get line(): string {
      return lines.line;
    },
    keys: (keys) => {
      for (const key of keys.split(/([\x04\x05\x18])/).filter(Boolean)) {
        if (key === "\x05" && lastKey === "\x18") listener.openEditor();
        else if (key !== "\x04" || lines.line !== "" || listener.mayEnd()) input.write(key);
        lastKey = key;
      }
    },
    insert: (text) => lines.write(visible(text)),
    prompt: (text) => {
      const lastRow = text.lastIndexOf("\n") + 1;
      process.stderr.write(text.slice(0, lastRow));
      lines.setPrompt(text.slice(lastRow));
      if (lastRow < text.length || lines.line !== "") lines.prompt(true);
    },
    clear: () => {
      if (lines.line !== "") for (const name of ["e", "u"]) lines.write(null, { ctrl: true, name });
    },
    forget: (text) => void recalled.splice(0, recalled.length, ...recalled.filter((entry) => entry !== text)),
    close: () => lines.close(),
  };
}

/**
 * An editor for a dumb terminal, whose driver edits and echoes each line. Control keys such as backspace arrive here
 * only while the terminal is in raw mode.
 */
export function plainEditor(listener: EditorListener): LineEditor {
  let line = "";
  const insert = (text: string): void => {
    const lines = (line + text).split(/\r\n?|\n/);
    line = lines.pop() ?? "";
    for (const each of lines) listener.line(each);
  };
  return {
    get line(): string {
      return line;
    },
    keys: (keys) => {
      for (const part of keys.split(/([\0\x03\x04\x7f])/)) {
        if (part === "\x03") listener.interrupt();
        // Linux delivers a buffered ctrl-d as NUL after a switch to raw mode.
        else if (part === "\x04" || part === "\0") line === "" && listener.closed();
        else if (part === "\x7f") line = line.replace(/.$/u, "");
        else insert(part);
      }
    },
    insert,
    prompt: (text) => void process.stderr.write(text + visible(line)),
    clear: () => {
      line = "";
    },
    forget: () => {},
    close: listener.closed,
  };
}
