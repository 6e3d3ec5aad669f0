import { constants } from "node:os";
import { openWorkspace, workspaceFromFlags } from "@gaia/bash-agent";
import type { Workspace } from "@gaia/core";
import type { Args } from "./args.ts";
import { userAtTerminal } from "./descriptors.ts";
import { Interrupted } from "./exit-codes.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The target that the command line names, if any. ssh may ask things, so the terminal must not have been taken yet. */
export async function connect(args: Args): Promise<Workspace | undefined> {
  const { target } = workspaceFromFlags(args);
  if (!target) return undefined;
  const { signal, release } = abortOnSignal();
  return openWorkspace({ target, prompt: userAtTerminal(), signal }).finally(release);
}

/** An ssh that asks for a password does not end with us, so a signal must make us end it. */
export function abortOnSignal(): { signal: AbortSignal; release(): void } {
  const stop = new AbortController();
  const abort = (name: NodeJS.Signals): void => stop.abort(new Interrupted(128 + constants.signals[name]));
  for (const name of SIGNALS) process.once(name, abort);
  const release = (): void => {
    for (const name of SIGNALS) process.off(name, abort);
  };
  return { signal: stop.signal, release };
}
