import type { Args } from "../args.ts";
import { exitCodeOf } from "../commands/dispatch.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { consoleHooks } from "../console/hooks.ts";
import { borrowKeyboard } from "../console/keyboard.ts";
import { Questions } from "../console/questions.ts";
import { oneTurn } from "./one-turn.ts";

/** One query with its work shown, and with questions if there is a terminal to ask at. */
export function singleQuery(args: Args): Promise<number> {
  const frontend = new ConsoleFrontend();
  const keyboard = borrowKeyboard();
  frontend.questions = keyboard && new Questions(frontend.screen, keyboard);
  return oneTurn(args, {
    frontend,
    hooks: (started) => consoleHooks(frontend, started),
    follow: async (events) => exitCodeOf(await frontend.follow(events)),
  });
}
