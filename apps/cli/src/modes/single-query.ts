import type { Args } from "../args.ts";
import { exitCodeOf } from "../commands/dispatch.ts";
import { consoleHooks, singleRunFrontend } from "../console/setup.ts";
import { oneTurn } from "./one-turn.ts";

/** Runs one query and shows its tool calls. It asks for approval if the user is at a terminal. */
export function singleQuery(args: Args): Promise<number> {
  const frontend = singleRunFrontend();
  return oneTurn(args, {
    frontend,
    hooks: (started) => consoleHooks(frontend, started),
    follow: async (events) => exitCodeOf(await frontend.follow(events)),
  });
}
