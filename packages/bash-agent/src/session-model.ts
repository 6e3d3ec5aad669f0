import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ModelInfo, Session, SessionLog, SessionModel } from "@gaia/core";
import type { Config } from "./config.ts";
import type { Settings } from "./settings/resolve.ts";

/** How a session names a model, so that it can be found again from another folder. */
export function sessionModelOf(id: string, { engine }: ModelInfo): SessionModel {
  if (!engine.startsWith("the embedded")) return { name: id };
  return { name: existsSync(id) ? resolve(id) : id, embedded: true };
}

/** A log that notes the `current` model beside a message of the user's, whenever that has changed. */
export function notingModel(log: SessionLog, current: () => SessionModel | undefined): SessionLog {
  let noted = lastModelIn(log);
  return {
    entries: log.entries,
    append(entry): void {
      const model = current();
      const isRequest = entry.type === "message" && entry.message.role === "user" && !entry.aside;
      const changed = isRequest && model !== undefined && model.name !== noted?.name;
      if (changed) noted = model;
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
  // The conversation has been sent to this model before, wherever it runs.
  return { ...config, preferredModels: [{ ...model, source: "The session", mayBeRemote: true }, ...preferredModels] };
}

function lastModelIn({ entries }: SessionLog): SessionModel | undefined {
  const models = entries.map((entry) => (entry.type === "message" ? entry.model : undefined));
  const model = models.findLast((each) => typeof each?.name === "string");
  return model && { name: model.name, embedded: model.embedded };
}
