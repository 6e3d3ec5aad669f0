import type { Args } from "../args.ts";
import { exitCodeOf } from "../commands/dispatch.ts";
import { consoleHooks, singleRunFrontend } from "../console/setup.ts";
import { oneTurn } from "./one-turn.ts";

/** One query with its work shown, and with questions if there is a terminal to ask at. */
export function singleQuery(args: Args): Promise<number> {
  const frontend = singleRunFrontend();
  return oneTurn(args, {
    frontend,
    hooks: (started) => consoleHooks(frontend, started),
    follow: async (events) => exitCodeOf(await frontend.follow(events)),
  });
}
