import type { BashAgent } from "@gaia/bash-agent";
import { describeRule } from "../text/describe.ts";
import { fullyVisible } from "../text/visible.ts";
import type { Command, CommandContext } from "./command.ts";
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
      help: "Take back the last turn's file changes",
      run: (_, { agent, frontend }) => undoLastTurn(agent, frontend),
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

export async function undoLastTurn(agent: BashAgent, frontend: Frontend): Promise<boolean> {
  const undone = await agent.undo.takeBack();
  frontend.show(undone?.text ?? nothingToUndo(agent), undone ? "plain" : "warning");
  return undone !== undefined && undone.report.restored.length + undone.report.removed.length > 0;
}

function nothingToUndo({ tools }: BashAgent): string {
  return `There is nothing to undo: no turn of an agent started in ${tools.workspace.root} is on record as changing files.`;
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
