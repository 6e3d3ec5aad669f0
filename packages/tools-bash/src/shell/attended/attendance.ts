import type { StreamName, TerminalUser, UserScreen, Workspace } from "@gaia/core";
import type { CommandResult } from "../options.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { AttendedOutput } from "./attended-output.ts";
import { PromptWatch } from "./prompt-watch.ts";
import { ScreenRelay } from "./screen-relay.ts";
import type { TerminalUse } from "./terminal-use.ts";

/** What a command's caller says about the user's part in it. */
export interface AttendOptions {
  /** The user typed the command, so it may ask them without printing a prompt. */
  typedByUser?: boolean;
  /** It runs as if nobody were there. */
  withoutTerminal?: boolean;
  /** Where all of its input and output go, in place of the result. */
  screen?: UserScreen;
}

/** What the session lets the user do to a running command. */
export interface CommandControls {
  output(stream: StreamName, chunk: Uint8Array): void;
  /** Stops and starts the clock of its time limit. */
  waiting(forUser: boolean): void;
  stop(reason: "abort" | "refused"): void;
}

/** One command with a user in attendance. */
export interface AttendedCommand {
  terminalUse: TerminalUse;
  /** Takes its stdout and stderr. */
  output: CommandControls["output"];
  /** Passes on the last of its output, and gives the user's part of its result. */
  finish(snapshot: Snapshot | undefined): Promise<Pick<CommandResult, "answers">>;
}

/** The user of one shell. */
export class Attendance {
  readonly #user: TerminalUser;
  readonly #workspace: Workspace;
  /** Answers that `read` has left in a variable, from where a later command could print them. */
  #secrets: string[] = [];

  constructor(user: TerminalUser, workspace: Workspace) {
    this.#user = user;
    this.#workspace = workspace;
  }

  attend(command: string, { typedByUser = false, screen }: AttendOptions, controls: CommandControls): AttendedCommand {
    const { env, target } = this.#workspace;
    if (screen) {
      const terminalUse = new ScreenRelay(screen, { env, target, stop: () => controls.stop("abort") });
      return { terminalUse, output: () => {}, finish: async () => ({}) };
    }
    const output = new AttendedOutput(this.#secrets, controls.output);
    const watch = new PromptWatch({
      ...{ command, target, output, user: this.#user, asksWithoutPrompt: typedByUser },
      waiting: controls.waiting,
      refused: () => controls.stop("refused"),
    });
    return {
      terminalUse: watch,
      output: (stream, chunk) => output.push(stream, chunk),
      finish: async (snapshot) => {
        // A lost link ends the command without a word to the watch.
        await watch.ended();
        output.end();
        this.#keep(watch.answers, snapshot);
        return watch.answerable ? { answers: watch.answers.length } : {};
      },
    };
  }

  /** A password that is also the user's name, as on many a test machine, would otherwise be hidden for good. */
  #keep(answers: readonly string[], snapshot: Snapshot | undefined): void {
    if (answers.length === 0) return;
    const { env } = this.#workspace;
    const set = [...(snapshot?.values?.() ?? [])].filter(([name, value]) => value !== env[name]);
    this.#secrets.push(...answers.filter((answer) => set.some(([, value]) => value === answer)));
  }
}
