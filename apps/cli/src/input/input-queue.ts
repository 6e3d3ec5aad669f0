import type { Steering } from "@gaia/core";

/** What the user has entered and nothing has acted on yet, oldest first. */
export class InputQueue {
  /** Decides whether an input is queued at all. */
  accepts: (input: string) => boolean = () => true;
  /**
   * Called when an input is acted on. Before that it may still be withdrawn, so it must not be saved to the history.
   */
  onUse: (input: string) => void = () => {};
  #inputs: string[] = [];
  readonly #listeners = new Set<(input: string) => void>();

  get all(): readonly string[] {
    return this.#inputs;
  }

  /** Returns whether the input was accepted. */
  push(input: string): boolean {
    if (!this.accepts(input)) return false;
    this.#inputs.push(input);
    for (const listener of this.#listeners) listener(input);
    return true;
  }

  shift(): string | undefined {
    const input = this.#inputs.shift();
    if (input !== undefined) this.onUse(input);
    return input;
  }

  pop(): string | undefined {
    return this.#inputs.pop();
  }

  /** Empties the queue, and returns what it held. */
  clear(): string[] {
    return this.#inputs.splice(0);
  }

  /** Takes out the inputs that match, and returns them. */
  remove(matches: (input: string) => boolean): string[] {
    const removed = this.#inputs.filter(matches);
    this.#inputs = this.#inputs.filter((input) => !matches(input));
    return removed;
  }

  /** Offers the messages to a running turn. Commands stay in the queue until it has ended. */
  steering(isMessage: (input: string) => boolean, confirm: Steering["confirm"]): Steering {
    const messages = (): string[] => this.#inputs.filter(isMessage).map((input) => input.trim());
    return {
      get messages(): string[] {
        return messages();
      },
      take: () => {
        const taken = this.remove(isMessage);
        for (const input of taken) this.onUse(input);
        return taken.map((input) => input.trim());
      },
      onMessage: (listener) => {
        const onInput = (input: string): void => void (isMessage(input) && listener());
        this.#listeners.add(onInput);
        return () => void this.#listeners.delete(onInput);
      },
      confirm,
    };
  }
}
