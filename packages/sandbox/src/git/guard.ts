import { fromByteString, toByteString } from "@gaia/core";
import type { Launches } from "../launches.ts";
import { carefulFiles } from "./careful-files.ts";
import { CrashWatch } from "./crash-watch.ts";
import type { Guarded } from "./inspect-repository.ts";
import type { Removal } from "./ledger.ts";
import { SWEEP_PARTS, type Sweep, type SweepState, sweeper, type Writer } from "./sweep.ts";
import type { SweepPlan } from "./sweep-plan.ts";

/** The pause between sweeps, as a multiple of a sweep's own duration: while jobs are running, and while none is. */
const PAUSE_FACTOR = { busy: 10, idle: 100 };
const MIN_IDLE_PAUSE_MS = 2000;

/**
 * Decides when to sweep (see sweep.ts), and who made the changes that a sweep finds. A change made while nothing ran in
 * the sandbox is the user's. Any other may be a command's.
 */
export class RepositoryGuard {
  /** The paths that decided which programs git runs, as of when the guard opened. */
  readonly guarded: Guarded[];
  readonly #plan: SweepPlan;
  readonly #sweep: Sweep;
  readonly #launches: Launches;
  readonly #report: (removals: Removal[]) => void;
  #crashWatch: CrashWatch | undefined;
  #memory: SweepState;
  /** The activity just before the last sweep. */
  #activity: string | undefined;
  #working = 0;
  #last = { endedAt: 0, tookMs: 0 };

  constructor(plan: SweepPlan, launches: Launches, report: (removals: Removal[]) => void) {
    this.#plan = plan;
    this.#sweep = sweeper(SWEEP_PARTS, plan);
    this.#launches = launches;
    this.#report = report;
    this.#activity = launches.activity();
    const { memory, guarded } = this.#sweep({ records: {}, places: {}, locks: {} }, "user");
    this.#memory = memory;
    this.guarded = guarded.map(({ path, kind, store }) => ({
      path: fromByteString(path),
      kind,
      store: store && fromByteString(store),
    }));
  }

  /** Starts the crash watch. `locked` are the paths that every launch mounts read-only. */
  start(locked: readonly string[]): void {
    const { identity } = carefulFiles();
    this.#memory.locks = Object.fromEntries(locked.map(toByteString).map((path) => [path, identity(path)]));
    this.#crashWatch = new CrashWatch(fromByteString(this.#plan.privateFolder));
    this.handOver();
  }

  /** Sweeps before work that may write, to learn what the user has changed, and after it. */
  async around<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#working === 0) this.#sweepNow();
    this.#working += 1;
    this.handOver();
    try {
      return await work();
    } finally {
      await this.#launches.settle();
      this.#sweepNow();
      this.#working -= 1;
      this.handOver();
    }
  }

  /** Sweeps if one is due, since the user's editor may run git while a long command or a job is at work. */
  tick(): void {
    if (this.#working === 0 && !this.#launches.any) return;
    const { endedAt, tookMs } = this.#last;
    const pause = this.#isQuiet()
      ? Math.max(MIN_IDLE_PAUSE_MS, PAUSE_FACTOR.idle * tookMs)
      : PAUSE_FACTOR.busy * tookMs;
    if (performance.now() - endedAt < pause) return;
    this.#sweepNow(this.#working > 0 ? "running command" : "sandbox");
    this.handOver();
  }

  /** Tells the crash watch what it would need from now on. */
  handOver(): void {
    const exposed = this.#working > 0 || this.#launches.any;
    this.#crashWatch?.update({ plan: this.#plan, memory: exposed ? this.#memory : undefined });
  }

  /** Makes the last sweep, after `stop` has ended all that could write. */
  async close(stop: () => Promise<unknown>): Promise<void> {
    await (this.#working > 0 || this.#launches.any ? this.around(stop) : stop());
    await this.#crashWatch?.dismiss();
  }

  #isQuiet(): boolean {
    return this.#working === 0 && this.#activity !== undefined && this.#activity === this.#launches.activity();
  }

  #sweepNow(writer: Writer = "sandbox"): void {
    const startedAt = performance.now();
    let swept = this.#isQuiet() ? this.#sweep(this.#memory, "user") : undefined;
    // A job may have woken meanwhile.
    if (swept === undefined || !this.#isQuiet()) {
      this.#activity = this.#launches.activity();
      swept = this.#sweep(this.#memory, writer);
    }
    this.#memory = swept.memory;
    this.#last = { endedAt: performance.now(), tookMs: performance.now() - startedAt };
    if (swept.removals.length > 0) this.#report(swept.removals);
  }
}
