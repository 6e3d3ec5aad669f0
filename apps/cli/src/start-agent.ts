import { realpathSync } from "node:fs";
import {
  BashAgent,
  type BashAgentOptions,
  type Config,
  optionsFromFlags,
  sessionStore,
  withSessionModel,
} from "@gaia/bash-agent";
import { type ChatModel, describeError, HostWorkspace, type SessionStore, type Workspace } from "@gaia/core";
import type { Args } from "./args.ts";
import { connect } from "./connect.ts";
import { withDebugLog } from "./debug-log.ts";
import { afterResume, newSession, resumeSession } from "./sessions.ts";

/** The callbacks that a mode gives the agent, to ask and to warn the user. */
export interface Hooks extends Pick<BashAgentOptions, "ask" | "confirmDownload" | "delivery" | "terminal" | "user"> {
  onWarning(message: string): void;
  /** Where `--debug` writes. Defaults to stderr. */
  debug?(line: string): void;
}

export interface Started {
  agent: BashAgent;
  config: Config;
  store: SessionStore;
  /** Closes the agent, and then the connection to its target. */
  close(): Promise<void>;
}

/** Opens the agent that the command line asks for, with its session. It takes over a target that is `connected` already. */
export async function startAgent(args: Args, hooks: Hooks, connected?: Workspace): Promise<Started> {
  const remote = connected ?? (await connect(args));
  try {
    const opened = await openAgent(args, hooks, remote);
    return { ...opened, close: () => opened.agent.close().finally(() => remote?.close()) };
  } catch (error) {
    await remote?.close();
    throw error;
  }
}

async function openAgent(
  args: Args,
  { debug, ...hooks }: Hooks,
  workspace: Workspace | undefined,
): Promise<Omit<Started, "close">> {
  const options = optionsFromFlags(args);
  for (const warning of options.warnings) hooks.onWarning(warning);
  const store = sessionStore(options.config, workspace?.id, { readOnly: args["no-session"] });
  const folder = workspace?.root ?? currentFolder();
  const session =
    args.resume || args.continue
      ? await resumeSession(store, args.resume, workspace ?? new HostWorkspace({ root: folder }))
      : await newSession(store, folder, hooks.onWarning);
  for (const warning of session?.warnings ?? []) hooks.onWarning(warning);
  if (session?.folder !== undefined && session.folder !== folder) {
    hooks.onWarning(`${session.id} was started in ${session.folder}; it goes on here, in ${folder}.`);
  }
  const config = withSessionModel(options.config, options.settings, session);
  const log = debug ?? ((line: string) => process.stderr.write(`${line}\n`));
  const wrapModel = args.debug ? (model: ChatModel): ChatModel => withDebugLog(model, log) : undefined;
  const agent = await BashAgent.open({ ...hooks, ...options, config, workspace, session, wrapModel });
  if (args.resume || args.continue) await afterResume({ agent, config });
  return { agent, config, store };
}

function currentFolder(): string {
  try {
    return realpathSync(process.cwd());
  } catch (error) {
    throw new Error(`The current folder cannot be used: ${describeError(error)}. Change to another one.`);
  }
}
