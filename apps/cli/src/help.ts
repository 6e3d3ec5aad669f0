import { flagList } from "./flags.ts";

const INTRODUCTION = `gaia-bash: a bash coding agent that runs on your own machine

Usage:
  gaia-bash                          Start a conversation
  gaia-bash "write a backup script"  Do one thing and exit
  gaia-bash "/review deploy.sh"      Run one slash command (/help lists them)
  gaia-bash --ssh prod:/srv/app      Work on another machine
  cat error.log | gaia-bash -p "what went wrong?"`;

const ENVIRONMENT = `Environment:
  LEMONADE_BASE_URL   Lemonade, or any OpenAI-compatible server
                      (default: one that runs on this machine)
  LEMONADE_MODEL      The model (default Gemma-4-E4B-it-GGUF)
  LEMONADE_API_KEY    The server's key, if it wants one
  GAIA_CONTEXT_SIZE   The window to load (default: Lemonade's own, or 16384)
  GAIA_MAX_STEPS      Model replies per turn (default 20)
  GAIA_MAX_TOKENS     Tokens per reply (default 4096)
  GAIA_STREAMING=1    With --print: write tokens as they come

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 nobody to approve a call,
            130 interrupted, 141 the reader of stdout left`;

export function helpText(): string {
  const groups = new Map<string, string[]>();
  for (const [name, { short, value, group, help }] of flagList()) {
    const usage = `${short ? `-${short}, ` : ""}--${name}${value ? ` <${value}>` : ""}`;
    groups.set(group, [...(groups.get(group) ?? []), `  ${usage.padEnd(22)} ${help}`]);
  }
  const sections = [...groups].map(([group, lines]) => `${group}:\n${lines.join("\n")}`);
  return `${[INTRODUCTION, ...sections, ENVIRONMENT].join("\n\n")}\n`;
}
