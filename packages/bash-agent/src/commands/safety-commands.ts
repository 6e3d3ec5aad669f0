import { fullyVisible } from "@gaia/core";
import type { BashAgent } from "../agent.ts";
import type { Command, CommandContext } from "./command.ts";
import { describeRule } from "./describe-rule.ts";
import type { Frontend } from "./frontend.ts";
import { showPreview } from "./preview.ts";

const SOURCES = { run: "for this run", project: "in this project", everywhere: "in every project" } as const;

/** The commands for seeing changes, taking them back, and saying what may run unasked. */
export function safetyCommands(): Command[] {
  return [
    {
      name: "preview",
      argument: "<command>",
      help: "Show what a command would do, without doing it",
      run: (command, { agent, frontend, signal }) => showPreview(agent, command, frontend, signal),
    },
    {
      name: "diff",
      help: "Show what /undo would take back",
      run: (_, { agent, frontend }) => showPendingUndo(agent, frontend),
    },
    {
      name: "undo",
      argument: "[N]",
      help: "Take back the file changes of the last turn, or the last N",
      run: (count, { agent, frontend }) => undoTurns(agent, frontend, turnCount(count, "undo")),
    },
    {
      name: "redo",
      argument: "[N]",
      help: "Make again the changes that /undo took back",
      run: (count, { agent, frontend }) => redoTurns(agent, frontend, turnCount(count, "redo")),
    },
    { name: "permissions", argument: "[remove N]", help: "List what runs unasked, or remove a rule", run: permissions },
  ];
}

export async function showPendingUndo(agent: BashAgent, frontend: Frontend): Promise<boolean> {
  const pending = await agent.undo.pending();
  if (pending?.diff) frontend.show(pending.diff, "diff");
  frontend.show(pending?.text ?? nothingToUndo(agent));
  return true;
}

export async function undoTurns(agent: BashAgent, frontend: Frontend, count = 1): Promise<boolean> {
  const undone = await agent.undo.takeBack(count);
  frontend.show(undone?.text ?? nothingToUndo(agent), undone ? "plain" : "warning");
  return undone?.ok ?? false;
}

export async function redoTurns(agent: BashAgent, frontend: Frontend, count = 1): Promise<boolean> {
  const redone = await agent.undo.redo(count);
  const nothing = "There is nothing to redo: no turn has been undone since files were last changed.";
  frontend.show(redone?.text ?? nothing, redone ? "plain" : "warning");
  return redone?.ok ?? false;
}

function turnCount(argument: string, command: string): number {
  if (argument === "") return 1;
  if (/^[1-9]\d{0,5}$/.test(argument)) return Number(argument);
  throw new Error(`Usage: /${command} [N], where N is a number of turns from 1 up. Nothing was changed.`);
}

function nothingToUndo({ tools: { workspace } }: BashAgent): string {
  const place = workspace.target ? `${workspace.root} on ${workspace.target}` : workspace.root;
  return `There is nothing to undo: no turn in the project of ${place} is on record as changing files.`;
}

async function permissions(argument: string, { agent, frontend }: CommandContext): Promise<boolean> {
  const rules = await agent.rules.list();
  const labels = rules.map(({ rule, source }) => `${fullyVisible(describeRule(rule))}, ${SOURCES[source]}`);
  if (argument === "" && rules.length === 0) {
    frontend.show('No rules yet. Answering "always" to an approval saves one.');
    return true;
  }
  const named = /^(?:remove|rm)\s+(.+)$/s.exec(argument)?.[1];
  if (argument !== "" && named === undefined) throw new Error("Usage: /permissions [remove N]");
  let index: number | undefined;
  if (named === undefined) index = await frontend.choose("These run unasked. Pick one to remove it.", labels);
  else
    index = /^\d+$/.test(named)
      ? Number(named) - 1
      : rules.findIndex(({ rule }) => rule === named || rule === `run:${named}`);
  if (index === undefined) return true;
  const rule = rules[index];
  if (!rule) throw new Error(`There is no rule ${named}. /permissions lists them.`);
  await agent.rules.remove(rule);
  frontend.show(`No longer allowed: ${labels[index]}.`, "info");
  return true;
}
