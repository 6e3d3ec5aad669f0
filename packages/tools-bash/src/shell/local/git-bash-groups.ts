import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { spawnArguments } from "@gaia/core";

/** Makes a bash print its process group, as the first line of its output. */
export const ANNOUNCE_GROUP = '\\builtin echo "$$"';

/**
 * Reads lines of a signal and a group. Signal 0 only notes the group. Groups that have ended are forgotten every few
 * seconds, before another can get the same number. The input ends when we do, even if we are killed.
 */
const SCRIPT = `groups= line=
while :; do
  read -r -t 5 part; status=$?; line+=$part
  if ((status == 0)); then
    set -- $line; line=
    if [[ $1 == 0 ]]; then groups+=" $2"; else kill -s "$1" -- "-$2"; fi
  elif ((status <= 128)); then break
  fi
  live=; for group in $groups; do kill -0 -- "-$group" && live+=" $group"; done; groups=$live
done
for group in $groups; do kill -s TERM -- "-$group"; done
[[ $groups ]] && sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

/**
 * Signals the process groups of Git Bash, and ends those that are left when the shell closes. Windows's own taskkill can
 * do neither: it has no signals, and loses track of a program as soon as the bash that started it has gone.
 */
export class GitBashGroups {
  readonly #bash: string;
  #helper: ChildProcess | undefined;

  constructor(bash: string) {
    this.#bash = bash;
  }

  /** Notes a group, which is a number as bash sees it. */
  add(group: number): void {
    this.#send(`0 ${group}`);
  }

  signal(group: number, signal: "TERM" | "KILL"): void {
    this.#send(`${signal} ${group}`);
  }

  close(): void {
    this.#helper?.stdin?.end();
  }

  #send(line: string): void {
    this.#helper ??= this.#start();
    this.#helper.stdin?.write(`${line}\n`);
  }

  #start(): ChildProcess {
    const { args, ...quoting } = spawnArguments(this.#bash, ["--norc", "-c", SCRIPT]);
    // Windows ends our other children together with us, so this one is detached.
    const helper = spawn(this.#bash, args, {
      ...quoting,
      cwd: dirname(this.#bash),
      env: { PATH: dirname(this.#bash) },
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      windowsHide: true,
    });
    const forget = (): void => {
      if (this.#helper === helper) this.#helper = undefined;
    };
    helper.on("error", forget).on("exit", forget).unref();
    (helper.stdin as Socket).on("error", () => {}).unref();
    return helper;
  }
}
