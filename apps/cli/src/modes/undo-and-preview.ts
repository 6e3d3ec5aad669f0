import {
  BashAgent,
  optionsFromFlags,
  redoTurns,
  sessionStore,
  showPendingUndo,
  showPreview,
  undoTurns,
} from "@gaia/bash-agent";
import { HostWorkspace, type Session, type SessionStore, type Workspace } from "@gaia/core";
import type { Args } from "../args.ts";
import { connect } from "../connect.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { EXIT } from "../exit-codes.ts";
import { latestSessionId } from "../sessions.ts";
import { watchForShutdown } from "../signals.ts";

/** `--preview`, `--diff`, `--undo` and `--redo`, which need no model. */
export async function undoOrPreview(args: Args): Promise<number> {
  const remote = await connect(args);
  return runInWorkspace(args, remote).finally(() => remote?.close());
}

async function runInWorkspace(args: Args, workspace: Workspace | undefined): Promise<number> {
  const shutdown = watchForShutdown();
  const frontend = new ConsoleFrontend();
  const { config, deny, readOnly, ruleSources } = optionsFromFlags(args);
  const undoOrRedo = args.undo ? undoTurns : args.redo ? redoTurns : undefined;
  const session = undoOrRedo && (await latestSession(sessionStore(config, workspace?.id), workspace));
  // Only undo's warnings matter for these flags, so the agent's other warnings are not shown.
  const agent = await BashAgent.open({ config, deny, readOnly, ruleSources, session, workspace });
  agent.undo.onWarning = (message) => frontend.show(message, "warning");
  try {
    const worked = await (args.preview
      ? showPreview(agent, args.preview, frontend, shutdown.signal)
      : (undoOrRedo ?? showPendingUndo)(agent, frontend));
    return shutdown.exitCode ?? (worked ? EXIT.ok : EXIT.failed);
  } finally {
    await agent.close();
  }
}

/** The session that `--continue` would resume, so that its model is told of the undo. The undo works without it too. */
async function latestSession(store: SessionStore, workspace?: Workspace): Promise<Session | undefined> {
  try {
    const id = await latestSessionId(store, workspace ?? new HostWorkspace());
    return id === undefined ? undefined : await store.open(id);
  } catch {
    return undefined;
  }
}
