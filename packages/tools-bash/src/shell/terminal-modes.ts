const USUAL_SIZE = ["cols", "120", "rows", "40"];

/** With these settings of stty, a read of the terminal gets end of file at once. */
export const NEVER_WAIT: readonly string[] = ["-icanon", "-echo", "min", "0", "time", "0", ...USUAL_SIZE];
/** With these it waits for a line, as in a login. The keys that would stop a program or its output are off. */
export const WAIT_FOR_LINES: readonly string[] = ["sane", "iutf8", "-ixon", "susp", "undef"];

/** What a terminal's settings say about the program that uses it. */
export interface TerminalModes {
  /** The terminal hands over whole lines. */
  lines: boolean;
  echo: boolean;
  /** A read waits for input. */
  waits: boolean;
  /** The program takes each key by itself, and is no line editor or relay such as readline, ssh or sudo's. */
  singleKeys: boolean;
}

/** Reads the output of `stty -a`. */
export function parseModes(settings: string): TerminalModes {
  const on = (name: string): boolean => settings.split(/[\s;]+/).includes(name);
  const lines = on("icanon");
  const waits = lines || /(?:min|time) = [1-9]/.test(settings);
  return { lines, echo: on("echo"), waits, singleKeys: !lines && on("icrnl") };
}
