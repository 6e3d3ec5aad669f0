import { constants } from "node:os";
import { openWorkspace, workspaceFromFlags } from "@gaia/bash-agent";
import type { Workspace } from "@gaia/core";
import type { Args } from "./args.ts";
import { Interrupted } from "./exit-codes.ts";
import { userAtTerminal } from "./input-source.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Connects to the target that the flags name, if any. Call it before taking over the terminal, since ssh may prompt. */
export async function connect(args: Args): Promise<Workspace | undefined> {
  const { target } = workspaceFromFlags(args);
  if (!target) return undefined;
  const { signal, release } = abortOnSignal();
  return openWorkspace({ target, prompt: userAtTerminal(), signal }).finally(release);
}

/** Aborts on SIGINT, SIGTERM or SIGHUP. An ssh that is asking for a password would otherwise outlive this process. */
export function abortOnSignal(): { signal: AbortSignal; release(): void } {
  const stop = new AbortController();
  const abort = (name: NodeJS.Signals): void => stop.abort(new Interrupted(128 + constants.signals[name]));
  for (const name of SIGNALS) process.once(name, abort);
  const release = (): void => {
    for (const name of SIGNALS) process.off(name, abort);
  };
  return { signal: stop.signal, release };
}
