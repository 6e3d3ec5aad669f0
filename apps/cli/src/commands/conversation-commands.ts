import { modelCommands, openSession } from "@gaia/bash-agent";
import { afterResume, newSession } from "../sessions.ts";
import { describeSession, offerSession } from "../text/describe.ts";
import type { Command, CommandContext } from "./command.ts";
import { describeRunningJobs } from "./job-commands.ts";

const MAX_SESSIONS_OFFERED = 50;

/** The commands that choose the model, switch conversations and quit. */
export function conversationCommands(): Command[] {
  return [
    ...modelCommands(),
    { name: "clear", help: "Start a new conversation; the old one stays saved", run: clear },
    { name: "history", argument: "[id]", help: "Browse the saved sessions, or resume one", run: history },
    { name: "exit", help: "Quit", run: exit },
  ];
}

async function exit(_: string, { agent, frontend, typed }: CommandContext): Promise<boolean> {
  await agent.jobs.dropEnded();
  const jobs = typed && describeRunningJobs(agent);
  if (!jobs || (await frontend.confirm(`Quitting stops ${jobs}. Quit?`))) frontend.exit();
  return true;
}

async function clear(_: string, { agent, store, frontend }: CommandContext): Promise<boolean> {
  await agent.useSession(
    agent.session &&
      (await newSession(store, agent.tools.workspace.root, (message) => frontend.show(message, "warning"))),
  );
  frontend.showConversation([]);
  frontend.show("A new conversation has begun.", "info");
  return true;
}

async function history(argument: string, { agent, config, store, frontend, typed }: CommandContext): Promise<boolean> {
  let id: string | undefined = argument;
  if (id === "") {
    const sessions = (await store.list()).slice(0, MAX_SESSIONS_OFFERED);
    const choices = sessions.map(typed ? offerSession : describeSession);
    if (sessions.length === 0) frontend.show("There are no saved sessions yet.", "info");
    else id = sessions[(await frontend.choose("Saved sessions", choices)) ?? -1]?.id;
  }
  if (!id || id === agent.session?.id) return true;
  const session = await openSession(store, id);
  await agent.useSession(session);
  await afterResume({ agent, config });
  frontend.showConversation(agent.conversation.entries);
  for (const warning of session.warnings) frontend.show(warning, "warning");
  frontend.show(`Resumed ${id}.`, "info");
  return true;
}
