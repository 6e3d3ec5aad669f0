import { decodeText, type Workspace } from "@gaia/core";
import { findBash } from "../shell/find-bash.ts";

const TIMEOUT_MS = 20_000;
/**
 * Prints the pid and the arguments of each of the user's other processes, each ended by a NUL and the arguments marked
 * with a `+`. It starts no program, since a small image has no ps.
 */
const LIST = `for folder in /proc/[0-9]*; do
  uid=
  while read -r key value _; do [[ $key == Uid: ]] && uid=$value && break; done <"$folder/status"
  [[ $uid == "$UID" && $folder != /proc/$$ ]] || continue
  words=()
  while IFS= read -r -d '' word || [[ $word ]]; do words+=("+$word"); done <"$folder/cmdline"
  printf '%s\\0' "\${folder#/proc/}" "\${words[@]}"
done 2>/dev/null
exit 0`;
/** The helper that serves a connection, and its forks. */
const HELPER = /^bash --norc --noprofile -p -c .* gaia-bash$/;

/** The processes on the target that belong to the account we are connected as. */
export async function targetProcesses(
  workspace: Workspace,
  signal: AbortSignal,
): Promise<{ pid: number; innerPid: number; argv(): string[] }[]> {
  const chunks: Uint8Array[] = [];
  const { exitCode, timedOut } = await workspace.run([(await findBash(workspace)) ?? "bash", "--norc", "-c", LIST], {
    cwd: "/",
    env: { LC_ALL: "C", PATH: "/usr/bin:/bin" },
    signal,
    timeoutMs: TIMEOUT_MS,
    onOutput: (stream, chunk) => stream === "stdout" && chunks.push(chunk),
  });
  if (exitCode !== 0) {
    const cause = timedOut ? `it took over ${TIMEOUT_MS / 1000} seconds` : `bash exited with ${exitCode}`;
    throw new Error(`the processes of ${workspace.target} could not be listed: ${cause}.`);
  }
  const processes: { pid: number; words: string[] }[] = [];
  for (const field of decodeText(Buffer.concat(chunks)).split("\0").slice(0, -1)) {
    if (field.startsWith("+")) processes.at(-1)?.words.push(field.slice(1));
    else processes.push({ pid: Number(field), words: [] });
  }
  return processes
    .filter(({ words }) => !HELPER.test(words.join(" ")))
    .map(({ pid, words }) => ({ pid, innerPid: pid, argv: () => words.slice(0, words.findLastIndex(Boolean) + 1) }));
}
