import manifest from "../../package.json" with { type: "json" };
import type { Block } from "./paint/blocks.ts";
import { ACCENT, cells, MUTED } from "./paint/cells.ts";
import { wrap } from "./paint/wrap.ts";
import type { Entry } from "./transcript/transcript.ts";

const KEYS = [
  ["enter", "Send; during a turn, the model reads it at its next step"],
  ["!command", "As /run command"],
  ["@file", "Send the file with the message"],
  ["ctrl-x ctrl-e", "Write the message in $VISUAL or $EDITOR"],
  ["ctrl-j, alt-enter", "New line"],
  ["tab", "Complete a command or a path"],
  ["up, down, ctrl-r", "Recall or search earlier input"],
  ["pgup, pgdn", "Scroll; ctrl-home and ctrl-end go to the ends"],
  ["ctrl-o", "Unfold or fold reasoning, output, diffs and long messages"],
  ["esc", "Cancel the turn, or clear the input"],
  ["ctrl-c", "Cancel the turn; press again to quit"],
] as const;

/** The keys, in the layout of /help. */
export function keyHelp(): string {
  return KEYS.map(([key, action]) => `${key.padEnd(23)} ${action}`).join("\n");
}

/** The greeting at the top of the transcript. */
export function welcome(): Entry {
  const lines = [
    [...cells("gaia-bash", { ...ACCENT, bold: true }), ...cells(` ${manifest.version}`, MUTED)],
    cells("!ls runs a command, @file sends a file, /undo undoes, /help lists the rest.", MUTED),
  ];
  const blocks = lines.map(
    (line): Block =>
      (width) =>
        wrap(line, width, { first: cells("  ") }),
  );
  return { blocks: () => blocks };
}
