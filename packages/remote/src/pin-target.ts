import { type Environment, HostWorkspace, installedPrograms } from "@gaia/core";
import { RemoteError } from "./remote-error.ts";
import type { LocalSettings, Target } from "./targets.ts";

const TIMEOUT_MS = 10_000;

/** The target that a name means under this machine's settings now, with the `id` that its workspace gets. */
export async function pinTarget(
  target: Target,
  options: { env?: Environment; signal?: AbortSignal } = {},
): Promise<Target> {
  if (!target.pin) return target;
  const host = new HostWorkspace({ env: options.env });
  const { env, find } = await installedPrograms(host);
  const output: LocalSettings["output"] = async ([name = "", ...args]) => {
    const program = await find(name);
    if (!program) return "";
    const run = await host.run([program, ...args], { env, timeoutMs: TIMEOUT_MS, signal: options.signal });
    if (run.timedOut) {
      const cause = `${name} did not tell its context in ${TIMEOUT_MS / 1000} seconds`;
      throw new RemoteError("unreachable", `Cannot reach ${target.label}, so nothing was run: ${cause}.`);
    }
    return run.exitCode === 0 ? run.stdout.trim() : "";
  };
  return { ...(await target.pin({ env, output })), folder: target.folder };
}
