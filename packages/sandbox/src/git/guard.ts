import type { Launches } from "../launches.ts";
import { raw, shown } from "../overlay-changes.ts";
import { carefulFiles } from "./careful-files.ts";
import { CrashWatch } from "./crash-watch.ts";
import type { Guarded } from "./inspect-repository.ts";
import type { Removal } from "./ledger.ts";
import { type Memory, SWEEP_PARTS, type Sweep, type SweepPlan, sweeper, type Writer } from "./sweep.ts";

/** How many times a sweep's own duration passes before the next: with jobs at work, and with none. */
const REST = { busy: 10, idle: 100 };
const MIN_IDLE_REST_MS = 2000;

/**
 * Decides when to sweep, and whose the changes are. One that was made while nothing in the sandbox ran is the user's.
 * Any other may be a command's.
 */
export class RepositoryGuard {
  /** What decided the programs that git runs when the guard opened. */
  readonly guarded: Guarded[];
  readonly #plan: SweepPlan;
  readonly #sweep: Sweep;
  readonly #launches: Launches;
  readonly #report: (removals: Removal[]) => void;
  #crashWatch: CrashWatch | undefined;
  #memory: Memory;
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
    this.guarded = guarded.map(({ path, kind, store }) => ({ path: shown(path), kind, store: store && shown(store) }));
  }

  /** Starts the crash watch. `locked` are the paths that every launch mounts read-only. */
  start(locked: readonly string[]): void {
    const { identity } = carefulFiles();
    this.#memory.locks = Object.fromEntries(locked.map(raw).map((path) => [path, identity(path)]));
    this.#crashWatch = new CrashWatch(shown(this.#plan.privateFolder));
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
    const rest = this.#isQuiet() ? Math.max(MIN_IDLE_REST_MS, REST.idle * tookMs) : REST.busy * tookMs;
    if (performance.now() - endedAt < rest) return;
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
