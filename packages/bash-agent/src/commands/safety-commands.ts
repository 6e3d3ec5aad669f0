import type { BashAgent } from "../agent.ts";
import type { Command, Frontend } from "./command.ts";
import { permissions } from "./permissions.ts";
import { showPreview } from "./preview.ts";

/** The commands that preview changes, undo them, and set what may run without asking. */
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
    {
      name: "permissions",
      argument: "[...]",
      help: "List the rules; or allow <rule>, deny <rule>, remove N",
      run: permissions,
    },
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
