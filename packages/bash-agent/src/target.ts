import type { Environment, Workspace } from "@gaia/core";
import type { Target } from "@gaia/remote";
import { ConfigError } from "./settings/config-error.ts";

/** Another machine to work on, written as after the flag of that name. */
export type TargetOption = { ssh: string } | { container: string } | { pod: string };

export interface ConnectOptions {
  /** The machine that the tools work on, if it is not this one. Nothing falls back to this one. */
  target?: TargetOption;
  /** Lets ssh ask at the terminal for a password or about a host key, on the first connection. */
  prompt?: boolean;
  /** Gives up on connecting. */
  signal?: AbortSignal;
}

/** Connects to a target. `root` is the folder there, where the target names none. */
export async function openTarget(
  option: TargetOption,
  { root, env, prompt, signal }: ConnectOptions & { root?: string; env: Environment },
): Promise<Workspace> {
  const [{ openRemote }, target] = await Promise.all([import("@gaia/remote"), parseTarget(option)]);
  return openRemote({ ...target, folder: target.folder || root }, { env, prompt, signal });
}

/** The `id` that a target's workspace has, found without connecting. */
export async function targetId(option: TargetOption | undefined): Promise<string> {
  if (!option) return "local";
  const [{ pinTarget }, target] = await Promise.all([import("@gaia/remote"), parseTarget(option)]);
  return (await pinTarget(target)).id;
}

async function parseTarget(option: TargetOption): Promise<Target> {
  const { containerTarget, podTarget, RemoteError, sshTarget } = await import("@gaia/remote");
  const parsers = new Map(Object.entries({ ssh: sshTarget, container: containerTarget, pod: podTarget }));
  const [[kind, address] = [], second] = Object.entries(option);
  const parse = parsers.get(kind ?? "");
  if (!parse || second || typeof address !== "string")
    throw new ConfigError('A target is one of { ssh }, { container } and { pod }, such as { ssh: "prod:/app" }.');
  try {
    return parse(address);
  } catch (error) {
    throw error instanceof RemoteError ? new ConfigError(error.message) : error;
  }
}
