import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { writeAtomically } from "@gaia/core";
import { SWEEP_PARTS, type SweepState, sweeper } from "./sweep.ts";
import type { SweepPlan } from "./sweep-plan.ts";

// A bundled app has no file of ours for a second process to load, so that process gets the source text of the sweep's
// functions. Each must therefore be self-contained: it may use its arguments and globals, but nothing of its module.

/**
 * Waits for end of file, which means that the agent has gone. Descriptor 3 is our own Node binary, even if a command
 * has replaced its file.
 */
const WAIT = `trap '' HUP INT TERM; read -r _; exec /proc/self/fd/3 -e "$PROGRAM"`;

interface Handover {
  plan: SweepPlan;
  /** Left out while nothing in the sandbox could have written since the last sweep. */
  memory?: SweepState;
}

/** A host process that makes the last sweep for a program that was killed, or ended without closing its sandbox. */
export class CrashWatch {
  readonly #file: string;
  readonly #child: ChildProcess;
  #written = "";

  /** `folder` is the sandbox's own, which is removed too. */
  constructor(folder: string) {
    this.#file = join(folder, "handover.json");
    const parts = Object.entries(SWEEP_PARTS).map(([name, part]) => `${name}: ${part}`);
    // Compilers that keep the names of functions wrap each in a call of __name.
    const PROGRAM = `const __name = (named) => named;
      (${lastSweep})((plan) => (${sweeper})({ ${parts.join(", ")} }, plan), ...${JSON.stringify([folder, this.#file])})`;
    const node = openSync("/proc/self/exe", "r");
    this.#child = spawn("/bin/sh", ["-c", WAIT], {
      cwd: "/",
      env: { PROGRAM },
      detached: true,
      stdio: ["pipe", "ignore", "inherit", node],
    });
    closeSync(node);
    this.#child.on("error", () => {}).unref();
    (this.#child.stdin as Socket | null)?.on("error", () => {}).unref();
  }

  update(handover: Handover): void {
    const text = JSON.stringify(handover);
    if (text === this.#written) return;
    try {
      writeAtomically(this.#file, text);
      this.#written = text;
    } catch {
      // A full disk must not stop commands. The sweeps of this process go on.
    }
  }

  async dismiss(): Promise<void> {
    const child = this.#child;
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    child.ref();
    await new Promise((resolve) => child.once("exit", resolve).kill("SIGKILL"));
  }
}

/** The whole program of the second process. */
function lastSweep(open: (plan: SweepPlan) => ReturnType<typeof sweeper>, folder: string, file: string): void {
  const fs = process.getBuiltinModule("node:fs");
  const isOurs = (pid: string): boolean => {
    try {
      return pid !== String(process.pid) && fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(`\0${folder}\0`);
    } catch {
      return false;
    }
  };
  if (!fs.existsSync(file)) return;
  const { plan, memory }: Handover = JSON.parse(fs.readFileSync(file, "utf8"));
  // Waits for bubblewrap and its jobs to end. They die with their parent, but not instantly.
  for (let tries = 0; tries < 100 && fs.readdirSync("/proc").some(isOurs); tries++) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  for (const { note } of memory ? open(plan)(memory, "sandbox").removals : []) console.warn(note);
  fs.rm(folder, { recursive: true, force: true }, () => {});
}
