import { optionsFromFlags, sessionStore } from "@gaia/bash-agent";
import {
  findProjectRoot,
  HostWorkspace,
  isInside,
  parentsOf,
  repositoriesAmong,
  type SessionSummary,
  type Workspace,
} from "@gaia/core";
import type { Args } from "./args.ts";
import type { Frontend } from "./commands/frontend.ts";
import { offerSession } from "./text/describe.ts";

/**
 * For a bare `--resume`: lets the user pick one of this project's sessions, and gives the flags with its id. With no pick
 * they start a new conversation. `limit` is how many sessions the front end can show.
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
