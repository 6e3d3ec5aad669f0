import { existsSync } from "node:fs";
import {
  type Conversation,
  type Message,
  type ModelInfo,
  type Session,
  SessionError,
  type SessionLog,
  type SessionModel,
  SessionStore,
  type Workspace,
} from "@gaia/core";
import { join, resolve } from "@gaia/core/path";
import type { Config } from "./config.ts";
import { shellWord } from "./prompts/listing.ts";
import type { Settings } from "./settings/resolve.ts";

const SHELL_GONE = "[The session was resumed: shell variables, functions and jobs from before may be gone.]";

/** Where the apps keep their sessions, beside those of the C++ agent. `machine` is a workspace's `id`. */
export function sessionStore({ dataFolder }: Config, machine?: string, { readOnly = false } = {}): SessionStore {
  return new SessionStore(join(dataFolder, "sessions"), { machine, advice: adviceForOtherMachine, readOnly });
}

/** The flag that leads back to a folder of another machine. Empty for this one. */
export function targetFlag(machine: string, folder: string | undefined): string {
  const [, kind, address] = /^(\w+):(\S*)/.exec(machine) ?? [];
  return kind ? `--${kind} ${shellWord(folder ? `${address}:${folder}` : `${address}`)}` : "";
}

/** Refuses a session of another machine, since the model would take that machine's files for this one's. */
export function checkSession(session: Session | undefined, { id }: Workspace): void {
  const machine = session?.machine ?? "local";
  if (session && machine !== id)
    throw new SessionError("other_target", `The session ${session.id} belongs to ${machine}, not to ${id}.`);
}

/** A saved session. Where it can be read but not written, it goes on unsaved, with a warning. */
export async function openSession(store: SessionStore, id: string): Promise<Session> {
  try {
    return await store.open(id);
  } catch (error) {
    if (!(error instanceof SessionError) || error.code !== "io") throw error;
    return store.openUnsaved(id, [`${error.message} What is said from here on will not be saved.`]);
  }
}

/** Tells the model of a resumed session that its shell is a new one, if it has used the old one. */
export function noteResumed(conversation: Conversation): void {
  const last = conversation.entries.findLast(({ message }) => message.content === SHELL_GONE || usedShell(message));
  // A model that trusts an earlier `dir=build` would go on to remove "$dir"/*.
  if (last && usedShell(last.message)) conversation.note(SHELL_GONE);
}

/** Whether a message reports a command of the model's, or one of the user's own. */
function usedShell(message: Message): boolean {
  if (message.role === "tool") return message.name === "bash_execute";
  return message.role === "user" && message.content.startsWith("[For your information, I ran ");
}

function adviceForOtherMachine(machine: string, folder: string | undefined): string {
  const flag = targetFlag(machine, folder);
  if (flag === "") return "To use it, start without --ssh, --container or --pod.";
  const context = / in (.*)$/s.exec(machine)?.[1];
  return `To use it, ${context ? `switch to ${context} and ` : ""}start with ${flag}.`;
}

/** How a session names a model, so that it can be found again from another folder. */
export function sessionModelOf(id: string, { engine }: ModelInfo): SessionModel {
  if (!engine.startsWith("the embedded")) return { name: id };
  return { name: existsSync(id) ? resolve(id) : id, embedded: true };
}

/** Wraps a log so that a user's message also records the `current` model, whenever the model has changed. */
export function withModelRecorded(log: SessionLog, current: () => SessionModel | undefined): SessionLog {
  let recorded = lastModelIn(log);
  return {
    entries: log.entries,
    append(entry): void {
      const model = current();
      const isRequest = entry.type === "message" && entry.message.role === "user" && !entry.aside;
      const changed = isRequest && model !== undefined && model.name !== recorded?.name;
      if (changed) recorded = model;
      log.append(changed ? { ...entry, model } : entry);
    },
  };
}

/** The settings for going on with a session: its own model comes first, unless `--model` or `--profile` gives one. */
export function withSessionModel(config: Config, settings: Settings, session: Session | undefined): Config {
  const model = session && lastModelIn(session);
  const named = settings
    .given("model")
    .some(({ origin, inProfile }) => origin === "flag" || (inProfile && settings.profileByFlag));
  const { preferredModels = [] } = config;
  if (!model || named || (preferredModels.length === 0 && model.name === config.model)) return config;
  // A cloud model is accepted here, because this conversation has been sent to it before.
  return { ...config, preferredModels: [{ ...model, source: "The session", mayBeRemote: true }, ...preferredModels] };
}

function lastModelIn({ entries }: SessionLog): SessionModel | undefined {
  const models = entries.map((entry) => (entry.type === "message" ? entry.model : undefined));
  const model = models.findLast((each) => typeof each?.name === "string");
  return model && { name: model.name, embedded: model.embedded };
}
