import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { hostSystem, systemEnvironment } from "@gaia/core";

/** Reads the sessions to watch, a line at a time. End of file means that the agent has gone, however that came about. */
const SCRIPT = `
marker=$1 sessions=
shift
trap '' HUP INT TERM
while read -r line; do sessions=$line; done
table() {
  [ -r /proc/self/stat ] || { ps -A -o pid=,ppid=,pgid=; return; }
  for file in /proc/[0-9]*/stat; do
    read -r line <"$file" || continue
    set -f; set -- \${line##*) }; set +f
    [ "$1" = Z ] || echo "\${line%% *} $2 $4"
  done
}
marked() {
  [ -r /proc/self/stat ] || { ps -A -ww -E -o pid=,args= | grep "$marker[=]" | awk '{ print $1 }'; return; }
  grep -lsF "$marker=" /proc/[0-9]*/environ | cut -d/ -f3
}
for round in 1 2 3 4 5; do
  found=" $(marked | tr '\\n' ' ')" known= rows=$(table)
  while [ "$found" != "$known" ]; do
    known=$found
    found=$(echo "$rows" | {
      while read -r pid parent session; do
        case $found in *" $pid "*) continue ;; *" $parent "*) found="$found$pid "; continue ;; esac
        case " $sessions " in *" $session "*) found="$found$pid " ;; esac
      done
      echo "$found"
    })
  done
  [ "$found" = " " ] && break
  kill -KILL $found
done
for files do
  rm -f -- "$files"*
  rmdir -- "\${files%/*}"
done
`;

/** A host process that cleans up after an agent that could not: one that was killed, or exited without closing. */
export class Watchdog {
  readonly #args: string[];
  #child: ChildProcess | undefined;

  constructor(marker: string, filePrefixes: readonly string[]) {
    // The script travels in the environment, where `ps` does not show it and `pkill -f` does not match its words.
    this.#args = ["-c", 'eval "$SCRIPT"', "gaia-watchdog", marker, ...filePrefixes];
  }

  /** False if it has been killed; `watch` then starts another. */
  get running(): boolean {
    return this.#child !== undefined;
  }

  /** Sets the sessions whose processes must go, besides those that carry the marker. */
  watch(sessions: Iterable<number>): void {
    if (!hostSystem.posix) return;
    this.#child ??= this.#start();
    this.#child.stdin?.write(`${[...sessions].join(" ")}\n`);
  }

  async dismiss(): Promise<void> {
    const child = this.#child;
    if (child?.pid === undefined) return;
    child.ref();
    await new Promise((resolve) => child.once("exit", resolve).kill("SIGKILL"));
  }

  #start(): ChildProcess {
    const child = spawn("/bin/sh", this.#args, {
      cwd: "/",
      env: { ...systemEnvironment(), SCRIPT },
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    const forget = (): void => {
      if (this.#child === child) this.#child = undefined;
    };
    child.on("error", forget).on("exit", forget).unref();
    (child.stdin as Socket).on("error", () => {}).unref();
    return child;
  }
}
