/** A command is waiting for input at its terminal. All text here is untrusted, and must be escaped for display. */
export interface TerminalQuestion {
  command: string;
  /** Names another machine, as `Workspace.target` does. Undefined on this one. */
  target: string | undefined;
  /** The last lines that the command printed. It may have printed none. */
  prompt: string;
  /** Whether the answer must not be shown, as for a password. */
  masked: boolean;
}

/** A line without its line end; the end of input, as ctrl-d gives it; or a refusal, which stops the command. */
export type TerminalAnswer = { kind: "line"; text: string } | { kind: "end" } | { kind: "refused" };

/** The user's whole screen and keyboard, in raw mode. */
export interface UserScreen {
  /** The value of TERM. */
  readonly type: string;
  readonly size: { columns: number; rows: number };
  write(bytes: Uint8Array): void;
  listen(listener: { keys(bytes: Uint8Array): void; resized(): void }): void;
}

/** A person at a terminal, whom commands can reach. What passes here is in no event, log or result. */
export interface TerminalUser {
  /** Gives undefined if the question is `withdrawn` first, which happens when the command no longer waits. */
  answer(question: TerminalQuestion, withdrawn: AbortSignal): Promise<TerminalAnswer | undefined>;
  /** Hands the whole screen to `work` until it ends. */
  lendScreen<Value>(work: (screen: UserScreen) => Promise<Value>): Promise<Value>;
}
