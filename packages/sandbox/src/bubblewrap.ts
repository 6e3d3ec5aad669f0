import { realpathSync, statSync } from "node:fs";
import { describeError, type Environment, fileError, HostWorkspace, type RunOptions, type RunResult } from "@gaia/core";
import { findHostProgram } from "./host-programs.ts";
import { SandboxError } from "./sandbox-error.ts";

/** These act on bubblewrap itself as it loads, outside the sandbox, so they are set only on the inside. */
const LOADER_VARIABLE = /^(LD_|GCONV_|GLIBC_|MALLOC_)/;
export const PROBE_TIMEOUT_MS = 30_000;
/** Linux's limit on one argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1;

/** Opens the host workspace at `root`, which must be a folder other than /. */
export function hostAt(root: string, env: Environment): HostWorkspace {
  try {
    if (!statSync(root).isDirectory()) throw new Error("it is not a folder");
    if (realpathSync(root) === "/") throw new Error("it would leave the whole machine writable");
    return new HostWorkspace({ root, env });
  } catch (error) {
    throw new SandboxError("bad-request", `Cannot fence in ${root}: ${describeError(error)}. Choose another folder.`);
  }
}

export async function findBubblewrap(root: string, searchPath = ""): Promise<string> {
  if (process.platform !== "linux") {
    const remedy = "Use a Linux container or virtual machine, or WSL 2 on Windows.";
    throw new SandboxError("not-installed", `The sandbox needs bubblewrap, which runs only on Linux. ${remedy}`);
  }
  const found = await findHostProgram("bwrap", root, searchPath);
  if (found !== undefined) return found;
  throw new SandboxError(
    "not-installed",
    "The sandbox needs bubblewrap, and there is no bwrap on the PATH outside the project. " +
      "Install it: apt install bubblewrap, dnf install bubblewrap or pacman -S bubblewrap.",
  );
}

/** Turns what bubblewrap said as it failed into advice. */
export function cannotRun(complaint: string): SandboxError {
  const remedy = /namespace|uid map|RTM_NEW|not permitted|Permission denied/i.test(complaint)
    ? "It needs user namespaces: check the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone. " +
      "On Ubuntu 24.04 and later, load AppArmor's bwrap-userns-restrict profile. " +
      "In a container, the seccomp and AppArmor profiles must allow namespaces and mounts."
    : "See whether this works, and reinstall bubblewrap if not: bwrap --ro-bind / / --unshare-all true";
  return new SandboxError("cannot-run", `bubblewrap cannot run here (${complaint.trim() || "no message"}). ${remedy}`);
}

/** No `--new-session`, which breaks job control: whatever is started has no terminal, or one of its own. */
export function isolation(network: boolean): string[] {
  return ["--unshare-all", ...(network ? ["--share-net"] : []), "--cap-drop", "ALL", "--die-with-parent"];
}

/** Runs `argv` behind `prefix` (bubblewrap and its options), and reports a failed start as the host would. */
export async function runConfined(
  host: HostWorkspace,
  prefix: readonly string[],
  argv: readonly string[],
  { cwd, env, ...options }: RunOptions & { cwd: string; env: Environment },
): Promise<RunResult> {
  const variables = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const late = variables.filter(([name]) => LOADER_VARIABLE.test(name)).flatMap((entry) => ["--setenv", ...entry]);
  const early = Object.fromEntries(variables.filter(([name]) => !LOADER_VARIABLE.test(name)));
  const result = await host.run([...prefix, ...late, "--chdir", cwd, "--", ...argv], {
    ...options,
    cwd: "/",
    env: early,
  });
  if (result.exitCode !== 1) return result;
  const failedAt = (step: string): boolean => result.stderr.startsWith(`bwrap: ${step}: `);
  const denied = result.stderr.endsWith("Permission denied\n");
  if (failedAt(`Can't chdir to ${cwd}`)) throw fileError(denied ? "EACCES" : "ENOENT", cwd);
  if (!failedAt(`execvp ${argv[0]}`)) return result;
  // A search of the PATH also ends in "denied" when one of its folders is closed to the user.
  if (denied && argv[0]?.includes("/")) throw fileError("EACCES", argv[0]);
  return { ...result, exitCode: 127, stderr: `${argv[0]}: not found\n` };
}

/**
 * Starts bubblewrap with a no-op command, and returns its error if it fails. That keeps its own failure from being
 * mistaken for the command's.
 */
export async function probeBubblewrap(
  host: HostWorkspace,
  prefix: string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  const probe = await host.run([...prefix, "/bin/sh", "-c", ":"], { env: {}, timeoutMs: PROBE_TIMEOUT_MS, signal });
  return probe.exitCode === 0 ? undefined : probe.stderr.trim();
}

/** Refuses a command that cannot be passed to bash as an argument. */
export function checkCommand(command: string): void {
  if (command.includes("\0") || Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new SandboxError("bad-request", "Cannot preview a command that holds a NUL byte or is longer than 128 KiB.");
  }
}
