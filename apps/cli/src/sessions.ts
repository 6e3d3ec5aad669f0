import {
  type BashAgent,
  type Config,
  noteResumed,
  openSession,
  optionsFromFlags,
  sessionStore,
  targetFlag,
} from "@gaia/bash-agent";
import { UsageError } from "@gaia/bash-agent/command-line";
import {
  findProjectRoot,
  HostWorkspace,
  isInside,
  parentsOf,
  repositoriesAmong,
  type Session,
  SessionError,
  type SessionStore,
  type SessionSummary,
  singleQuoted,
  type Workspace,
} from "@gaia/core";
import type { Args } from "./args.ts";
import type { Frontend } from "./commands/frontend.ts";
import { allowEarlierInputs } from "./input/saved-inputs.ts";
import { offerSession } from "./text/describe.ts";

/** Creates a session, unless `--no-session` is given. A failure only warns: a full disk is no reason to refuse an answer. */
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

/** Opens the session that `--resume` names or, with no id, the one that `--continue` means. */
export async function resumeSession(store: SessionStore, id: Args["resume"], workspace: Workspace): Promise<Session> {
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

/** Prepares an agent that has just resumed a saved session. */
export async function afterResume(started: { agent: BashAgent; config: Config }): Promise<void> {
  noteResumed(started.agent.conversation);
  await allowEarlierInputs(started);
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
  const named = profile && `--profile ${/^[\w.-]+$/.test(profile) ? profile : singleQuoted(profile)}`;
  return ["gaia-bash", named, targetFlag(workspace.id, workspace.root), "--resume", session.id]
    .filter(Boolean)
    .join(" ");
}

/** The session that `--continue` means: the latest in which something was said, of this folder or else its repository. */
export async function latestSessionId(store: SessionStore, workspace: Workspace): Promise<string | undefined> {
  const all = await store.list();
  const own = all.find(({ folder, messageCount }) => folder === workspace.root && messageCount > 0);
  return (own ?? (await ofProject(all, workspace))[0])?.id;
}

/**
 * For a bare `--resume`: lets the user pick one of this project's sessions, and returns the flags with its id. If none
 * is picked, a new conversation starts. `limit` is how many sessions the front end can show.
 */
export async function pickSession(
  args: Args,
  remote: Workspace | undefined,
  frontend: Pick<Frontend, "choose" | "show">,
  limit?: number,
): Promise<Args> {
  const all = await sessionStore(optionsFromFlags(args).config, remote?.id).list();
  const sessions = (await ofProject(all, remote ?? new HostWorkspace())).slice(0, limit);
  if (sessions.length === 0) {
    frontend.show("This project has no saved session, so a new one has begun. /history lists the others.", "info");
    return { ...args, resume: undefined };
  }
  const picked = await frontend.choose("Sessions of this project", sessions.map(offerSession));
  return { ...args, resume: sessions[picked ?? -1]?.id };
}

/** The sessions in which something was said, and that began in the workspace's folder or elsewhere in its repository. */
async function ofProject(sessions: readonly SessionSummary[], workspace: Workspace): Promise<SessionSummary[]> {
  const project = await findProjectRoot(workspace);
  const folders = new Set([workspace.root]);
  for (const folder of new Set(sessions.map((session) => session.folder))) {
    if (folder === undefined || !isInside(project, folder)) continue;
    // A repository inside this one is a project of its own.
    if ((await repositoriesAmong(workspace, [folder, ...parentsOf(folder)]))[0] === project) folders.add(folder);
  }
  return sessions.filter(({ folder, messageCount }) => messageCount > 0 && folder !== undefined && folders.has(folder));
}
