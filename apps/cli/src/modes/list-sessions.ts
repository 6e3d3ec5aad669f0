import { loadConfig, sessionStore } from "@gaia/bash-agent";
import { EXIT } from "../exit-codes.ts";
import { describeSession } from "../text/describe.ts";
import { visible } from "../text/visible.ts";

/** One line a session, starting with its id, newest first. */
export async function listSessions(): Promise<number> {
  const store = sessionStore(loadConfig());
  const sessions = await store.list();
  if (sessions.length === 0) process.stderr.write(`There are no saved sessions in ${visible(store.folder)}.\n`);
  process.stdout.write(sessions.map((session) => `${visible(describeSession(session))}\n`).join(""));
  return EXIT.ok;
}
