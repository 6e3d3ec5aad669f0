const LONGEST_PERIOD = 6;
const CYCLES_BEFORE_WARNING = 3;

/** Detects a model that keeps making the same calls and getting the same results. */
export class CallLoopGuard {
  /** Set when the loop has gone on for a whole cycle after the warning. */
  stuck = false;
  readonly #steps: string[] = [];
  #warned = false;

  /** Records a step, and gives the warning for the model if it is due. */
  record(signature: string): string | undefined {
    this.#steps.push(signature);
    if (this.#warned) this.stuck = this.#hasCycled(CYCLES_BEFORE_WARNING + 1);
    else if (this.#hasCycled(CYCLES_BEFORE_WARNING)) {
      this.#warned = true;
      return "Warning: you keep making the same calls and getting the same results. Do something different, or give your final answer.";
    }
    return undefined;
  }

  #hasCycled(times: number): boolean {
    for (let period = 1; period <= LONGEST_PERIOD && period * times <= this.#steps.length; period++) {
      const recent = this.#steps.slice(-period * times);
      if (recent.every((step, index) => step === recent[index % period])) return true;
    }
    return false;
  }
}
