import { createInterface, type Interface } from "node:readline";
import { PassThrough } from "node:stream";
import { visible } from "@gaia/core";

/** Readline cannot show an entry of several lines, so a recalled one has this in place of its line ends. */
const LINE_END = " ⏎ ";
const HISTORY_SIZE = 1000;

export interface EditorListener {
  line(text: string): void;
  /** Whether the line that is being ended belongs in the history. */
  addsToHistory(): boolean;
  complete(line: string): Promise<[string[], string]>;
  interrupt(): void;
  stopProcess(): void;
  /** Ctrl-x ctrl-e. */
  openEditor(): void;
  /** Ctrl-d on an empty line. Gives whether it is to end the input. */
  mayEnd(): boolean;
  closed(): void;
}

/** The line that is being typed. */
export interface LineEditor {
  readonly line: string;
  keys(input: string): void;
  /** Adds text in which nothing is a key, though a newline ends the line. */
  insert(text: string): void;
  prompt(text: string): void;
  clear(): void;
  /** Takes a line out of what the up key recalls. */
  forget(text: string): void;
  close(): void;
}

/** Editing by readline, for a terminal that can move its cursor. `history` is earlier input, oldest first. */
export function readlineEditor(listener: EditorListener, history: readonly string[] = []): LineEditor {
  let lastKey = "";
  const input = new PassThrough();
  // Readline keeps this very array as its history, with the newest line first.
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

/** For a terminal that edits and shows lines itself. The keys that it would act on get here only in raw mode. */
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
        // Linux hands over a waiting ctrl-d as a NUL.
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
