import { realpathSync } from "node:fs";
import { BashAgent, optionsFromFlags, sessionStore } from "@gaia/bash-agent";
import type { Session, SessionStore, Workspace } from "@gaia/core";
import type { Args } from "../args.ts";
import { showPreview } from "../commands/preview.ts";
import { showPendingUndo, undoLastTurn } from "../commands/safety-commands.ts";
import { connect } from "../connect.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { EXIT } from "../exit-codes.ts";
import { watchForShutdown } from "../signals.ts";
import { latestSessionId } from "../start-agent.ts";

/** `--preview`, `--diff` and `--undo`, which need no model. */
export async function fileJob(args: Args): Promise<number> {
  const remote = await connect(args);
  return runJob(args, remote).finally(() => remote?.close());
}

async function runJob(args: Args, workspace: Workspace | undefined): Promise<number> {
  const shutdown = watchForShutdown();
  const frontend = new ConsoleFrontend();
  const { config } = optionsFromFlags(args);
  const session = args.undo ? await latestSession(sessionStore(config, workspace?.id), workspace?.root) : undefined;
  const agent = await BashAgent.open({ config, session, workspace });
  try {
    const job = args.preview
      ? showPreview(agent, args.preview, frontend, shutdown.signal)
      : (args.undo ? undoLastTurn : showPendingUndo)(agent, frontend);
    const worked = await job;
    return shutdown.exitCode ?? (worked ? EXIT.ok : EXIT.failed);
  } finally {
    await agent.close();
  }
}

/** The session that `--continue` would resume, so that its model hears of the undo. The undo does not depend on it. */
async function latestSession(store: SessionStore, folder?: string): Promise<Session | undefined> {
  try {
    const id = await latestSessionId(store, folder ?? realpathSync(process.cwd()));
    return id === undefined ? undefined : await store.open(id);
  } catch {
    return undefined;
  }
}
