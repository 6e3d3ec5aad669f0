import { mkdirSync, rmdirSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readRegularFile, subfolders } from "./host-paths.ts";
import type { Mount } from "./mounts.ts";

const POLL_MS = 5;

/** What is known of the programs that callers have started with `launch`, and of their jobs. */
export class Launches {
  readonly #folder: string;
  #made = 0;
  #started = 0;
  #pids: string[] = [];

  /** `folder` is made, and must be out of the sandbox's sight. */
  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder);
  }

  get any(): boolean {
    return this.#made > 0;
  }

  /**
   * The mount for one launch. It makes bubblewrap create a folder as it starts, so that even the briefest launch is
   * noticed.
   */
  mount(): Mount {
    const path = this.#folder;
    return { kind: "system", path, args: ["--bind", path, path, "--dir", join(path, `${++this.#made}`), "--tmpfs"] };
  }

  /**
   * A fingerprint that changes whenever any of the launched processes has run. Undefined if one is running, or may be.
   */
  activity(): string | undefined {
    const ahead = this.#running();
    const seen = new Map<string, string>();
    for (let pid = ahead.pop(); pid !== undefined; pid = ahead.pop()) {
      for (const task of subfolders(`/proc/${pid}/task`).filter((each) => !seen.has(each))) {
        const [status = "", children] = [readRegularFile(`${task}/status`), readRegularFile(`${task}/children`)];
        const switches = status.match(/(?<=ctxt_switches:\s)\d+/g)?.join() ?? "0,0";
        // A kernel that lists no children or counts no switches tells us nothing.
        if (children === undefined || switches === "0,0" || /^State:\s+[RD]/m.test(status)) return undefined;
        seen.set(task, switches);
        ahead.push(...children.split(" ").filter(Boolean));
      }
    }
    return JSON.stringify([this.#started, ...seen]);
  }

  /** Gives a shell that has just reported a command's end a moment to go back to waiting. */
  async settle(): Promise<void> {
    for (let tries = 0; tries < 10 && this.activity() === undefined; tries++) await sleep(POLL_MS);
  }

  /** Ends them all, and says whether there were any. The first process of each takes the rest with it. */
  async stop(): Promise<boolean> {
    const pids = this.#running();
    for (const pid of pids) {
      try {
        process.kill(Number(pid), "SIGKILL");
      } catch {
        // It has just ended.
      }
    }
    const lives = (pid: string): boolean => /^State:\s+[^ZX\s]/m.test(readRegularFile(`/proc/${pid}/status`) ?? "");
    for (let tries = 0; tries < 400 && pids.some(lives); tries++) await sleep(POLL_MS);
    return pids.length > 0;
  }

  /** The host's ids of their bubblewrap processes. */
  #running(): string[] {
    const marks = subfolders(this.#folder);
    for (const mark of marks) rmdirSync(mark);
    this.#started += marks.length;
    const candidates = marks.length > 0 ? subfolders("/proc").map((folder) => basename(folder)) : this.#pids;
    this.#pids = candidates.filter((pid) =>
      readRegularFile(`/proc/${pid}/cmdline`)?.includes(`\0--dir\0${this.#folder}/`),
    );
    return [...this.#pids];
  }
}
