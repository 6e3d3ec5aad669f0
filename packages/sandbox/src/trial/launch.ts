import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type HostWorkspace, type RunResult, toByteString } from "@gaia/core";
import { isolation } from "../bubblewrap.ts";
import { peek, readRegularFile } from "../host-paths.ts";
import { SYSTEM_SEARCH_PATH } from "../host-programs.ts";
import type { Overlay } from "../overlay.ts";
import { DEVICES } from "./allowlist.ts";
import { inMebibytes, LIMITS } from "./limits.ts";
import type { TrialView } from "./trial-view.ts";
import { watchUsage } from "./usage-watch.ts";

const KILLED = 128 + 9;
const FILE_TOO_LARGE = 128 + 25;

/** Node passes no bytes that are not UTF-8, so bubblewrap reads its options from a file. */
const OPEN_FILES = 'exec "$@" </dev/null 3<"$0/options" 4>"$0/status"';

/**
 * Makes the devices read-only, which bubblewrap cannot do: their owner could change their mode without any capability.
 * `nosuid` and `noexec` are repeated because a user namespace may not drop them where /dev has them.
 */
const LOCK_DEVICES = `for device in ${DEVICES.join(" ")}; do mount --bind -o ro,nosuid,noexec $device $device || exit; done; `;

/**
 * Process 1 of a trial. It first closes inherited descriptors, which could lead outside. Node's streams are sockets,
 * on which /dev/stdout cannot be opened, so each passes through a pipe.
 * The command has a process group of its own, which keeps its `kill 0` from reaching bubblewrap.
 */
const SUPERVISOR = `
for fd in /proc/1/fd/*; do fd=\${fd##*/}; ((fd > 2)) && exec {fd}>&-; done
ulimit -c 0
ulimit -f ${LIMITS.fileBytes / 1024} 2>/dev/null
ulimit -d ${LIMITS.memoryBytes / 1024} 2>/dev/null
ulimit -u ${LIMITS.processes * 2} 2>/dev/null
exec 3> >(PATH=${SYSTEM_SEARCH_PATH} exec cat); out=$!
exec 4> >(PATH=${SYSTEM_SEARCH_PATH} exec cat >&2 3>&-); err=$!
exec 2>/dev/null
set -m
(exec -a bash "$BASH" -c -- "$0" >&3 2>&4 3>&- 4>&-) &
set +m
wait $!
status=$?
exec 3>&- 4>&-
for job in /proc/[0-9]*; do
  case \${job#/proc/} in 1 | $out | $err) ;; *) kill -KILL \${job#/proc/} ;; esac
done
wait $out $err
exit $status`;

export interface TrialLaunch {
  host: HostWorkspace;
  bwrap: string;
  view: TrialView;
  env: Readonly<Record<string, string>>;
  overlay: Overlay;
  /** A private folder on the host, for this launch alone. */
  folder: string;
  cwd: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Runs a command behind the trial's mounts and limits. Gives bubblewrap's complaint instead, if it never started. */
export async function launch(command: string, plan: TrialLaunch): Promise<RunResult | { complaint: string }> {
  const { host, bwrap, view, env, overlay, folder, cwd, timeoutMs, signal } = plan;
  const closedFile = join(folder, "closed");
  writeFileSync(closedFile, "", { mode: 0 });
  const settings = [
    ...[
      ...isolation(false),
      "--unshare-user",
      "--disable-userns",
      "--as-pid-1",
      "--json-status-fd",
      "4",
      "--chdir",
      cwd,
    ],
    ...["--uid", String(process.getuid?.()), "--gid", String(process.getgid?.())],
    ...["--clearenv", ...Object.entries(env).flatMap((variable) => ["--setenv", ...variable])],
  ];
  const options = [...settings.map(toByteString), ...view.arguments(overlay, closedFile)];
  writeFileSync(join(folder, "options"), options.map((option) => `${option}\0`).join(""), "latin1");

  const ownsDevices = DEVICES.some((device) => peek(device)?.uid === process.getuid?.());
  const shell = ownsDevices
    ? ["unshare", "--map-root-user", "--mount", "/bin/sh", "-c", LOCK_DEVICES + OPEN_FILES]
    : ["/bin/sh", "-c", OPEN_FILES];
  const argv = [...shell, folder, bwrap, "--args", "3", "--", "/bin/bash", "-c", SUPERVISOR, command];
  const status = (): string => readRegularFile(join(folder, "status")) ?? "";
  const pid = (): number | undefined => {
    const report = status();
    return report.includes("exit-code") ? undefined : Number(/"child-pid": (\d+)/.exec(report)?.[1]) || undefined;
  };
  const stopWatching = watchUsage({ pid, upper: overlay.upper, scratch: view.scratch });
  const result = await host
    .run(argv, { cwd: "/", env: { PATH: SYSTEM_SEARCH_PATH }, timeoutMs, signal })
    .finally(stopWatching);
  const excess = stopWatching();
  if (excess !== undefined) return stopped({ ...result, exitCode: result.timedOut ? -1 : KILLED }, excess);
  if (!result.timedOut && !status().includes("exit-code")) return { complaint: result.stderr.trim() };
  if (result.exitCode === FILE_TOO_LARGE) return stopped(result, `a file grew beyond ${inMebibytes(LIMITS.fileBytes)}`);
  return result;
}

function stopped(result: RunResult, reason: string): RunResult {
  const before = result.stderr.replace(/[^\n]$/, "$&\n");
  return { ...result, stderr: `${before}The trial was stopped: ${reason}.\n` };
}
