import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { ReadStream } from "node:tty";
import type { UserScreen } from "@gaia/core";

const ALTERNATE_SCREEN = /\x1b\[\?(?:1049|1047|47)([hl])/g;
/** Resets the text style, cursor, wrapping, key modes and scrolling region, and turns mouse and paste reports off. */
const USUAL_MODES = "\x1b[0m\x1b[?25h\x1b[?7h\x1b[?1l\x1b>\x1b[?1000;1002;1003;1004;1006;2004l\x1b7\x1b[r\x1b8";

/**
 * Reads the terminal in raw mode through a separate stream, so that no listener on stdin sees the keys. The caller must
 * pause stdin first.
 */
export async function withRawKeyboard<Value>(work: (keyboard: ReadStream) => Promise<Value>): Promise<Value> {
  const descriptor = openTerminal();
  const keyboard = new ReadStream(descriptor);
  // libuv reopens the terminal where it can, and then never closes the descriptor that it was given.
  if ((keyboard as unknown as { _handle: { fd: number } })._handle.fd !== descriptor) closeSync(descriptor);
  keyboard.on("error", () => {}).setRawMode(true);
  try {
    return await work(keyboard);
  } finally {
    if (!keyboard.destroyed) keyboard.setRawMode(false).destroy();
  }
}

/** Lets `work` draw on the terminal and read its keys. Then resets the modes that a killed program may have left on. */
export function withRawScreen<Value>(work: (screen: UserScreen) => Promise<Value>): Promise<Value> {
  const output = process.stdout.isTTY ? process.stdout : process.stderr;
  return withRawKeyboard(async (keyboard) => {
    keepLineFeeds();
    let resized = (): void => {};
    const onResize = (): void => resized();
    let tail = "";
    let alternate = false;
    output.on("resize", onResize);
    try {
      return await work({
        type: process.env.TERM || "dumb",
        get size(): UserScreen["size"] {
          return { columns: output.columns || 80, rows: output.rows || 24 };
        },
        write: (bytes) => {
          tail = tail.slice(-8) + Buffer.from(bytes).toString("latin1");
          for (const [, state] of tail.matchAll(ALTERNATE_SCREEN)) alternate = state === "h";
          output.write(bytes);
        },
        listen: (listener) => {
          resized = listener.resized;
          keyboard.on("data", listener.keys);
        },
      });
    } finally {
      output.off("resize", onResize);
      if (tail !== "" && process.env.TERM !== "dumb") output.write(`${alternate ? "\x1b[?1049l" : ""}${USUAL_MODES}`);
    }
  });
}

/**
 * Turns output processing off. In Node's raw mode a line feed still returns the cursor to the first column, but
 * full-screen programs use it to move straight down.
 */
function keepLineFeeds(): void {
  const terminal = openTerminal();
  spawnSync("stty", ["-opost"], { stdio: [terminal, "ignore", "ignore"], timeout: 2000 });
  closeSync(terminal);
}

function openTerminal(): number {
  try {
    return openSync("/dev/tty", "r");
  } catch {
    // After setsid, stdin is a terminal but not the controlling one.
    return openSync("/dev/stdin", "r");
  }
}
