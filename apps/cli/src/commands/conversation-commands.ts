import { afterResume } from "../resumed.ts";
import { newSession, openSession } from "../start-agent.ts";
import { describeSession, describeSize } from "../text/describe.ts";
import type { Command, CommandContext } from "./command.ts";
import { describeRunningJobs } from "./job-commands.ts";

const MAX_SESSIONS_OFFERED = 50;

/** The commands that steer the conversation and its model. */
export function conversationCommands(): Command[] {
  return [
    { name: "model", argument: "[name]", help: "Show the models, or switch to one", run: model },
    { name: "think", argument: "[on|off|auto]", help: "Show or set whether the model thinks first", run: think },
    {
      name: "compact",
      help: "Summarise the conversation to make room",
      run: async (_, { agent, frontend, signal }) =>
        (await frontend.follow(agent.conversation.compact({ signal }))).outcome === "answered",
    },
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

async function model(argument: string, { agent, frontend, signal }: CommandContext): Promise<boolean> {
  const current = agent.conversation.model;
  let name: string | undefined = argument;
  if (name === "") {
    frontend.show(`The model is ${current.id}.`);
    const listed = (await current.list?.(signal)) ?? [];
    const models = [...listed.filter((each) => each.downloaded), ...listed.filter((each) => !each.downloaded)];
    const labels = models.map(({ id, downloaded, sizeBytes }) => {
      if (id === current.id) return `${id} (in use)`;
      return downloaded ? id : `${id} (to download${sizeBytes ? `: ${describeSize(sizeBytes)}` : ""})`;
    });
    name = models.length > 0 ? models[(await frontend.choose("Models", labels)) ?? -1]?.id : undefined;
    if (name === undefined || name === current.id) return true;
  }
  if ((await frontend.follow(agent.useModel(name, { signal }))).outcome !== "answered") return false;
  frontend.show(`The model is now ${agent.conversation.model.id}.`, "info");
  return true;
}

async function think(argument: string, { agent: { conversation }, frontend }: CommandContext): Promise<boolean> {
  if (!["", "on", "off", "auto"].includes(argument)) throw new Error("Usage: /think [on|off|auto]");
  if (argument !== "")
    conversation.sampling = { ...conversation.sampling, thinking: argument === "auto" ? undefined : argument === "on" };
  const { thinking } = conversation.sampling;
  frontend.show(
    `Thinking is ${thinking === undefined ? "off, unless the model needs it" : thinking ? "on" : "off"}.`,
    "info",
  );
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

async function history(argument: string, { agent, config, store, frontend }: CommandContext): Promise<boolean> {
  let id: string | undefined = argument;
  if (id === "") {
    const sessions = (await store.list()).slice(0, MAX_SESSIONS_OFFERED);
    if (sessions.length === 0) frontend.show("There are no saved sessions yet.", "info");
    else id = sessions[(await frontend.choose("Saved sessions", sessions.map(describeSession))) ?? -1]?.id;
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
