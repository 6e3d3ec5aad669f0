import { describeFlags, settingList } from "@gaia/bash-agent/command-line";
import { FLAGS } from "./flags.ts";

const INTRODUCTION = `gaia-bash: a bash coding agent that runs on your own machine

Usage:
  gaia-bash                          Start a conversation
  gaia-bash "write a backup script"  Do one thing and exit
  gaia-bash "/review deploy.sh"      Run one slash command (/help lists them)
  gaia-bash --ssh prod:/srv/app      Work on another machine
  cat error.log | gaia-bash -p "what went wrong?"`;

const ENDING = `Settings can be kept in ~/.gaia/gaia-bash.json, and in a project's
.gaia/gaia-bash.json. Variables override the files, and flags override both.

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 nobody to approve a call,
            124 timed out, 130 interrupted, 141 the reader of stdout left`;

export function helpText(): string {
  return `${[INTRODUCTION, describeFlags(FLAGS), describeVariables(), ENDING].join("\n\n")}\n`;
}

function describeVariables(): string {
  const lines = settingList().flatMap(([, { variables = [], about, otherwise, default: given }]) => {
    // Lemonade's own names are the ones that its users know.
    const name = variables.find((each) => each.startsWith("LEMONADE_")) ?? variables[0];
    if (name === undefined) return [];
    const line = `  ${name.padEnd(22)} ${about}`;
    const usual = otherwise ?? (given === undefined ? undefined : Number(given));
    if (usual === undefined) return line;
    const remark = `(default: ${usual})`;
    return line.length + remark.length < 80 ? `${line} ${remark}` : [line, `${" ".repeat(25)}${remark}`];
  });
  return ["Environment:", ...lines, `  ${"GAIA_PROFILE".padEnd(22)} As --profile`].join("\n");
}
