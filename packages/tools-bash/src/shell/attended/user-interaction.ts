import type { StreamName, TerminalUser, UserScreen, Workspace } from "@gaia/core";
import type { CommandResult } from "../options.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { AttendedOutput } from "./attended-output.ts";
import { PromptWatch } from "./prompt-watch.ts";
import { ScreenRelay } from "./screen-relay.ts";
import type { TerminalUse } from "./terminal-use.ts";

/** How the user may interact with one command. */
export interface AttendOptions {
  /** The user typed the command, so it may ask them without printing a prompt. */
  typedByUser?: boolean;
  /** It runs as if nobody were there. */
  withoutTerminal?: boolean;
  /** Gives the command the user's whole screen. Its output then goes there, and not into the result. */
  screen?: UserScreen;
}

/** What the session lets the user do to a running command. */
export interface CommandControls {
  output(stream: StreamName, chunk: Uint8Array): void;
  /** Stops and starts the clock of its time limit. */
  waiting(forUser: boolean): void;
  stop(reason: "abort" | "refused"): void;
}

/** A running command that the user can answer. */
export interface AttendedCommand {
  terminalUse: TerminalUse;
  /** Takes its stdout and stderr. */
  output: CommandControls["output"];
  /** Flushes the remaining output, and returns how many prompts the user answered. */
  finish(snapshot: Snapshot | undefined): Promise<Pick<CommandResult, "answers">>;
}

/** Connects the commands of one shell to the user: for answers to prompts, or with the whole screen. */
export class UserInteraction {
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
        // After a lost connection the command ends without the watch being told, so it is ended here too.
        await watch.ended();
        output.end();
        this.#keep(watch.answers, snapshot);
        return watch.answerable ? { answers: watch.answers.length } : {};
      },
    };
  }

  /**
   * Keeps hiding the answers that the shell still holds in a variable. Inherited variables do not count: a password
   * that equals $USER would otherwise be hidden in all later output.
   */
  #keep(answers: readonly string[], snapshot: Snapshot | undefined): void {
    if (answers.length === 0) return;
    const { env } = this.#workspace;
    const set = [...(snapshot?.values?.() ?? [])].filter(([name, value]) => value !== env[name]);
    this.#secrets.push(...answers.filter((answer) => set.some(([, value]) => value === answer)));
  }
}
