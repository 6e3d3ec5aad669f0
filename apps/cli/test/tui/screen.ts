import { setTimeout as sleep } from "node:timers/promises";
import { APPS, type LemonadeReply, type Machine, type MachineOptions, machine } from "@gaia/test-kit";
import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { expect, onTestFinished } from "vitest";

export const KEY = {
  enter: "\r",
  esc: "\x1b",
  tab: "\t",
  up: "\x1b[A",
  down: "\x1b[B",
  pgup: "\x1b[5~",
  pgdn: "\x1b[6~",
  end: "\x1b[F",
  ctrl: (letter: string) => String.fromCharCode(letter.charCodeAt(0) & 0x1f),
  paste: (text: string) => `\x1b[200~${text}\x1b[201~`,
};

export interface ScreenOptions {
  args?: string[];
  columns?: number;
  rows?: number;
  env?: NodeJS.ProcessEnv;
  /** Runs this in bash instead, with the CLI as "$@". */
  script?: string;
}

/** A machine whose replies are for real turns only: the warm-up uses none up. */
export function tuiMachine({ replies = [], ...rest }: MachineOptions & { replies?: LemonadeReply[] } = {}) {
  const left = [...replies];
  return machine({ ...rest, replies: (chat) => (isWarmUp(chat) ? "." : (left.shift() ?? "No reply was scripted.")) });
}

export const isWarmUp = (chat) => (chat.max_tokens ?? chat.max_completion_tokens) === 1;
export const turns = ({ lemonade }: Machine) => lemonade.chats.filter((chat) => !isWarmUp(chat));

/** The built CLI in a real pty, with a terminal emulator that shows what a user would see. */
export function openScreen(host: Machine, { args = [], columns = 80, rows = 24, env, script }: ScreenOptions = {}) {
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const command = [process.execPath, APPS.cli, ...args];
  const [program, ...argv] = script ? ["bash", "-c", script, "bash", ...command] : command;
  const pty = spawn(program, argv, {
    cols: columns,
    rows,
    cwd: host.root,
    env: { TERM: "xterm-256color", ...host.env, ...env },
  });
  let raw = "";
  let alive = true;
  pty.onData((data) => {
    raw += data;
    terminal.write(data);
  });
  const ended = new Promise<number>((resolve) =>
    pty.onExit(({ exitCode, signal }) => {
      alive = false;
      terminal.write("", () => resolve(signal ? -signal : exitCode));
    }),
  );
  onTestFinished(async () => {
    if (alive) pty.kill("SIGHUP");
    await ended;
  });

  const line = (y: number) => terminal.buffer.active.getLine(terminal.buffer.active.baseY + y);
  const lines = () => Array.from({ length: terminal.rows }, (_, y) => line(y)?.translateToString(true).trimEnd() ?? "");
  const text = () => lines().join("\n");
  const shows = (wanted: string | RegExp) => expect.poll(text, { interval: 15 }).toMatch(wanted);
  /** The cell at which a text begins. */
  const cellAt = (wanted: string) => {
    const y = lines().findIndex((each) => each.includes(wanted));
    return line(y)?.getCell(lines()[y].indexOf(wanted));
  };
  const idle = () => shows(/^\[(ok|!)\]/m);
  return {
    pty,
    terminal,
    ended,
    lines,
    text,
    shows,
    cellAt,
    idle,
    raw: () => raw,
    hides: (unwanted: string | RegExp) => expect.poll(text, { interval: 15 }).not.toMatch(unwanted),
    type: (keys: string) => pty.write(keys),
    send: (message: string) => pty.write(`${message}\r`),
    /** Sends a line, and pauses as a person does, so that the next one makes no paste with it. */
    enter: async (line: string) => {
      pty.write(`${line}\r`);
      await sleep(400);
    },
    /** Types a key at a time. */
    typeSlowly: async (text: string, gapMs = 120) => {
      for (const key of text) {
        pty.write(key);
        await sleep(gapMs);
      }
    },
    /** Waits for a dialog that shows `wanted` to take answers, which it signals by making its keys bold. */
    asks: async (wanted: string | RegExp, hint = "y allow once") => {
      await shows(wanted);
      await expect.poll(() => text().includes(hint) && cellAt(hint)?.isBold(), { interval: 15 }).toBeTruthy();
    },
    /** Waits for a list to take keys, which it signals by putting the cursor in its filter. */
    offers: async (wanted: string) => {
      await shows(wanted);
      await expect.poll(() => lines()[terminal.buffer.active.cursorY], { interval: 15 }).toContain("Filter:");
    },
    resize: (width: number, height: number) => {
      terminal.resize(width, height);
      pty.resize(width, height);
    },
  };
}

/** A TUI on a machine of its own, ready for input. */
export async function tui({
  args,
  columns,
  rows,
  script,
  ...options
}: Parameters<typeof tuiMachine>[0] & ScreenOptions = {}) {
  const host = await tuiMachine(options);
  const screen = openScreen(host, { args, columns, rows, script });
  await screen.shows(/^\[(ok|!|\.\.)\]/m);
  if (!args?.includes("--tui")) await screen.idle();
  return { ...screen, host };
}

export const running = (command: string): LemonadeReply => ({
  calls: [{ name: "bash_execute", arguments: { command } }],
});

/** A promise for a scripted reply to wait on. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
