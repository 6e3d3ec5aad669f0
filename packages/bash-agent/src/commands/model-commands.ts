import { describeSize } from "../wording.ts";
import type { Command, CommandContext } from "./command.ts";

/** The commands that choose and configure the model, for a front end that holds a conversation. */
export function modelCommands(): Command[] {
  return [
    { name: "model", argument: "[name]", help: "Show the models, or switch to one", run: model },
    { name: "think", argument: "[on|off|auto]", help: "Show or set whether the model thinks first", run: think },
    {
      name: "compact",
      help: "Summarise the conversation to make room",
      run: async (_, { agent, frontend, signal }) =>
        (await frontend.follow(agent.conversation.compact({ signal }))).outcome === "answered",
    },
  ];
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
