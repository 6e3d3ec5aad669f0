import { optionsFromFlags, sessionStore, targetId } from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { EXIT } from "../exit-codes.ts";
import { describeSession } from "../text/describe.ts";

/** `--list-sessions`: prints one line for each of a machine's sessions, newest first. Each line starts with the id. */
export async function listSessions(args: Args): Promise<number> {
  const { config, target } = optionsFromFlags(args);
  const machine = await targetId(target);
  const store = sessionStore(config, machine);
  const sessions = await store.list();
  if (sessions.length === 0)
    process.stderr.write(
      `There are no saved sessions${target ? ` of ${visible(machine)}` : ""} in ${visible(store.folder)}.\n`,
    );
  process.stdout.write(sessions.map((session) => `${visible(describeSession(session))}\n`).join(""));
  return EXIT.ok;
}
