import type { History } from "../context/history.ts";
import type { AgentEvent } from "./events.ts";

/** The messages that the user enters while a turn runs. One that the turn does not take stays with the front end. */
export interface Steering {
  /** The messages that have not been taken, oldest first. */
  readonly messages: readonly string[];
  /** Removes those messages, and gives them. */
  take(): string[];
  /** Calls `listener` for each new message, until the function that it returns is called. */
  onMessage(listener: () => void): () => void;
  /** Asks the user a question that no rule or flag answers for them. */
  confirm(question: string): Promise<boolean>;
}

/** The parts of a `Turn` that take the user's messages. */
interface SteeredTurn {
  readonly steering: Steering | undefined;
  readonly history: History;
  emit(event: AgentEvent): void;
}

/** Moves the waiting messages into the history, and gives them. */
export function takeMessages({ steering, history, emit }: SteeredTurn): string[] {
  const messages = steering?.take() ?? [];
  for (const text of messages) {
    history.add({ role: "user", content: text });
    emit({ type: "user_message", text });
  }
  return messages;
}

/** Whether the user has said something that the turn has not read. */
export function hasMessages({ steering }: SteeredTurn): boolean {
  return steering !== undefined && steering.messages.length > 0;
}
