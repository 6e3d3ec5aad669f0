import type { Steering } from "@gaia/core";

/** What the user has entered and nothing has acted on yet, oldest first. */
export class InputQueue {
  #inputs: string[] = [];
  readonly #listeners = new Set<(input: string) => void>();

  get all(): readonly string[] {
    return this.#inputs;
  }

  push(input: string): void {
    this.#inputs.push(input);
    for (const listener of this.#listeners) listener(input);
  }

  shift(): string | undefined {
    return this.#inputs.shift();
  }

  pop(): string | undefined {
    return this.#inputs.pop();
  }

  /** Empties the queue, and gives what it held. */
  clear(): string[] {
    return this.#inputs.splice(0);
  }

  /** Offers the messages to a running turn. Commands stay in the queue until it has ended. */
  steering(isMessage: (input: string) => boolean, confirm: Steering["confirm"]): Steering {
    const messages = (): string[] => this.#inputs.filter(isMessage).map((input) => input.trim());
    return {
      get messages(): string[] {
        return messages();
      },
      take: () => {
        const taken = messages();
        this.#inputs = this.#inputs.filter((input) => !isMessage(input));
        return taken;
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
