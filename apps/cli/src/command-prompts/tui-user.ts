import type { TerminalAnswer, TerminalQuestion, TerminalUser } from "@gaia/core";
import type { TuiFrontend } from "../tui/frontend.ts";
import { AnswerDialog, type MessageDraft } from "./answer-dialog.ts";
import { AnswerLine } from "./answer-line.ts";
import { withRawScreen } from "./raw-terminal.ts";

/** Lets commands ask the user of the full screen for input. Returns undefined if stdin is not a terminal. */
export function tuiUser(frontend: TuiFrontend): TerminalUser | undefined {
  if (!process.stdin.isTTY) return undefined;
  return frontend.passwords.watch({
    answer: (question, withdrawn) => ask(frontend, question, withdrawn),
    lendScreen: (work) => frontend.suspend(() => withRawScreen(work)),
  });
}

async function ask(
  frontend: TuiFrontend,
  question: TerminalQuestion,
  withdrawn: AbortSignal,
): Promise<TerminalAnswer | undefined> {
  const { dialogs, terminal, view } = frontend;
  if (!terminal || withdrawn.aborted) return undefined;
  const draft: MessageDraft = {
    typing: () => view.prompt.editor.text !== "" || terminal.reading,
    entered: () => frontend.passwords.draftEntered(),
  };
  withdrawn.addEventListener("abort", () => frontend.changed());
  try {
    return await dialogs.ask<TerminalAnswer | undefined>((settle) => {
      const line = new AnswerLine(question.masked, { withdrawn, cancelled: frontend.signal }, settle);
      const dialog = new AnswerDialog(question, line, withdrawn, draft);
      // The dialog gets each key first, so that ctrl-c refuses the question and no part of an answer goes elsewhere.
      terminal.intercept = (key) => {
        frontend.changed();
        return dialogs.current === dialog && dialog.press(key, dialogs.ready);
      };
      return dialog;
    }, undefined);
  } finally {
    terminal.intercept = undefined;
  }
}
