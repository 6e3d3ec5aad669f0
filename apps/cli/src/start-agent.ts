import { realpathSync } from "node:fs";
import {
  BashAgent,
  type BashAgentOptions,
  type Config,
  openSession,
  optionsFromFlags,
  sessionStore,
  targetFlag,
  withSessionModel,
} from "@gaia/bash-agent";
import {
  type ChatModel,
  describeError,
  findProjectRoot,
  HostWorkspace,
  isInside,
  parentsOf,
  repositoriesAmong,
  type Session,
  SessionError,
  type SessionStore,
  type Workspace,
} from "@gaia/core";
import { type Args, UsageError } from "./args.ts";
import { connect } from "./connect.ts";
import { withDebugLog } from "./debug-log.ts";
import { afterResume } from "./resumed.ts";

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

/** The command that resumes an agent's session. Undefined if nothing was saved. */
export function resumeCommand(agent: BashAgent, { profile }: Args = {}): string | undefined {
  const {
    conversation,
    session,
    tools: { workspace },
  } = agent;
  if (!session || session.unsaved || conversation.entries.length === 0) return undefined;
  // The profile may hold the server, or limits that the user counts on.
  const named = profile && `--profile ${/^[\w.-]+$/.test(profile) ? profile : `'${profile.replaceAll("'", "'\\''")}'`}`;
  return ["gaia-bash", named, targetFlag(workspace.id, workspace.root), "--resume", session.id]
    .filter(Boolean)
    .join(" ");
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
      ? await resume(store, args.resume, workspace ?? new HostWorkspace({ root: folder }))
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

/** A new session; none under `--no-session`; or none with a warning, as a full disk is no reason to refuse an answer. */
export async function newSession(
  store: SessionStore,
  folder: string,
  warn: (message: string) => void,
): Promise<Session | undefined> {
  if (store.readOnly) return undefined;
  try {
    return await store.create({ folder });
  } catch (error) {
    if (!(error instanceof SessionError)) throw error;
    warn(`${error.message} This conversation will not be saved.`);
    return undefined;
  }
}

/** The session that `--continue` means: the latest in which something was said, of this folder or else its repository. */
export async function latestSessionId(store: SessionStore, workspace: Workspace): Promise<string | undefined> {
  const sessions = (await store.list()).filter(({ messageCount }) => messageCount > 0);
  const own = sessions.find(({ folder }) => folder === workspace.root);
  if (own) return own.id;
  const project = await findProjectRoot(workspace);
  for (const { id, folder } of sessions) {
    if (folder === undefined || !isInside(project, folder)) continue;
    // A repository inside this one is a project of its own.
    if ((await repositoriesAmong(workspace, [folder, ...parentsOf(folder)]))[0] === project) return id;
  }
  return undefined;
}

async function resume(store: SessionStore, id: Args["resume"], workspace: Workspace): Promise<Session> {
  if (id === true) {
    throw new UsageError(
      "--resume needs a session's id here: one can be picked only in a conversation at a terminal. --list-sessions shows the ids, and --continue takes the latest.",
    );
  }
  const { root: folder, target } = workspace;
  const chosen = id ?? (await latestSessionId(store, workspace));
  if (chosen === undefined)
    throw new Error(
      `No session was started in ${folder}${target ? ` on ${target}` : ""}. --list-sessions shows the others.`,
    );
  return openSession(store, chosen).catch((error: unknown) => {
    if (!(error instanceof SessionError)) throw error;
    if (error.code === "bad_id") throw new UsageError(error.message);
    throw error.code === "not_found"
      ? new Error(`${error.message} gaia-bash --list-sessions shows those there are.`)
      : error;
  });
}

function currentFolder(): string {
  try {
    return realpathSync(process.cwd());
  } catch (error) {
    throw new Error(`The current folder cannot be used: ${describeError(error)}. Change to another one.`);
  }
}
