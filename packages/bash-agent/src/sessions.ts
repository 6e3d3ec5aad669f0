import { join } from "node:path";
import { type Session, SessionError, SessionStore, type Workspace } from "@gaia/core";
import type { Config } from "./config.ts";
import { shellWord } from "./prompts/listing.ts";

/** Where the apps keep their sessions, beside those of the C++ agent. `machine` is a workspace's `id`. */
export function sessionStore({ dataFolder }: Config, machine?: string, { readOnly = false } = {}): SessionStore {
  return new SessionStore(join(dataFolder, "sessions"), { machine, advice, readOnly });
}

/** The flag that leads back to a folder of another machine. Empty for this one. */
export function targetFlag(machine: string, folder: string | undefined): string {
  const [, kind, address] = /^(\w+):(\S*)/.exec(machine) ?? [];
  return kind ? `--${kind} ${shellWord(folder ? `${address}:${folder}` : `${address}`)}` : "";
}

/** A model that remembers one machine's files must not be let loose on another's. */
export function checkSession(session: Session | undefined, { id }: Workspace): void {
  const machine = session?.machine ?? "local";
  if (session && machine !== id)
    throw new SessionError("other_target", `The session ${session.id} belongs to ${machine}, not to ${id}.`);
}

function advice(machine: string, folder: string | undefined): string {
  const flag = targetFlag(machine, folder);
  if (flag === "") return "To use it, start without --ssh, --container or --pod.";
  const context = / in (.*)$/s.exec(machine)?.[1];
  return `To use it, ${context ? `switch to ${context} and ` : ""}start with ${flag}.`;
}
