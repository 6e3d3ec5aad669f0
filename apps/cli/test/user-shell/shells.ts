import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { APPS, type MachineOptions, machine, needsPrograms, quoted, tempFolder } from "@gaia/test-kit";
import { expect, onTestFinished, type TestContext } from "vitest";
import { openScreen } from "../tui/screen.ts";

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

/** The lines that docs/shell.md gives for an rc file. */
export const LOAD = {
  bash: 'eval "$(gaia-bash --shell-init bash)"',
  zsh: 'eval "$(gaia-bash --shell-init zsh)"',
  fish: "gaia-bash --shell-init fish | source",
};
export const LOAD_SAVED = {
  bash: `source ~/.gaia/shell/init.bash 2>/dev/null || ${LOAD.bash}`,
  zsh: `source ~/.gaia/shell/init.zsh 2>/dev/null || ${LOAD.zsh}`,
  fish: `source ~/.gaia/shell/init.fish 2>/dev/null; or ${LOAD.fish}`,
};
/** A prompt of two lines. The second has a number that grows with each command, and the last status. */
const PROMPTS = {
  bash: String.raw`PS1='top\n[\#:$?] '`,
  zsh: "setopt prompt_subst; n=0; precmd() { (( ++n )) }; PS1=$'top\\n[$n:%?] '",
  fish: `set -g n 1; set -g fish_greeting; set -g fish_autosuggestion_enabled 0
    function count_up --on-event fish_postexec; set -g n (math $n + 1); end
    function fish_mode_prompt; end
    function fish_prompt; set -l last $status; echo top; echo -n "[$n:$last] "; end`,
};

export const fenced = (code: string) => `\`\`\`sh\n${code}\n\`\`\``;

interface ShellOptions extends MachineOptions {
  rc?: string;
  /** The settings of a tmux to run in. */
  tmux?: string;
}

/** A machine with gaia-bash on its PATH, and a way to open real shells on it. */
export async function shellMachine(
  context: TestContext,
  shell: Shell,
  { rc = LOAD[shell], tmux, ...options }: ShellOptions = {},
) {
  needsPrograms(context, shell, ...(tmux === undefined ? [] : ["tmux"]));
  const host = await machine(options);
  const own = tempFolder({
    "gaia-bash": `#!/bin/sh\necho >> "$0.starts"\nexec ${quoted(process.execPath, APPS.cli)} "$@"\n`,
    "tmux.conf": `set -g status off\n${tmux}\n`,
    // Without this folder, fish starts to read every manual page in the background.
    "data/fish/generated_completions/.keep": "",
  });
  host.sh(`chmod +x ${quoted(join(own, "gaia-bash"))}`);
  writeFileSync(join(own, ".zshrc"), `${PROMPTS[shell]}\n${rc}\n`);
  const file = quoted(join(own, ".zshrc"));
  const start = { bash: `bash --rcfile ${file}`, zsh: "zsh -d", fish: `fish -C ${quoted(`source ${file}`)}` }[shell];
  const socket = join(own, "socket");
  const script =
    tmux === undefined ? start : `tmux -S ${quoted(socket)} -f ${quoted(join(own, "tmux.conf"))} new ${quoted(start)}`;
  if (tmux !== undefined) onTestFinished(() => void spawnSync("tmux", ["-S", socket, "kill-server"]));
  const env = {
    PATH: `${own}:${host.env.PATH}`,
    ZDOTDIR: own,
    XDG_DATA_HOME: join(own, "data"),
    SHELL: "/bin/sh",
    HISTFILE: "",
  };

  const open = async () => {
    const screen = openScreen(host, { script: `exec ${script}`, env, columns: 120, rows: 40 });
    /** The line that the cursor is on. */
    const line = () => screen.lines()[screen.terminal.buffer.active.cursorY];
    const number = () => Number(/^\[(\d+):\d+\]$/.exec(line())?.[1] ?? 0);
    await expect.poll(number, { interval: 15 }).toBeGreaterThan(0);
    return {
      ...screen,
      line,
      holds: (text: string) => expect.poll(() => line().replace(/^\[\S+\] ?/, ""), { interval: 15 }).toBe(text),
      /** Runs a line, and waits for the next prompt. */
      run: async (command: string) => {
        const before = number();
        screen.send(command);
        await expect.poll(() => number() > before || screen.text(), { interval: 15 }).toBe(true);
      },
    };
  };
  const starts = join(own, "gaia-bash.starts");
  return {
    ...host,
    open,
    nodeStarts: () => (existsSync(starts) ? readFileSync(starts, "utf8").length : 0),
    lastRequest: () => String(host.lemonade.chats.at(-1).messages.findLast(({ role }) => role === "user").content),
  };
}
