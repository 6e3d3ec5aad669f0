import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { LemonadeReply, RecordedChat } from "../scripted-lemonade/index.ts";
import { RestClient } from "./clients.ts";
import { medians, type Row, ratio, timed } from "./measure.ts";
import { ScratchProject, SERVER } from "./scratch-project.ts";
import { createSearchTree } from "./tools.ts";

const CHATS = 50;
const FILES = 10_000;
const ROUNDS = 7;
const TARGET = 1.5;

/** Both commands write a word to a file of that name, and print it. */
const COMMANDS = [
  { kind: "a command that names its file", scans: false, command: (word: string) => `echo ${word} | tee ${word}` },
  {
    kind: "an awk program, for which undo scans",
    scans: true,
    command: (word: string) => `echo ${word} | awk '{ print; print > $1 }'`,
  },
];

/** Many chats at once on the REST server, in a large repository against an empty one. */
export async function benchRestChats(): Promise<Row[]> {
  return ScratchProject.use(runUsersCommand, (large) =>
    ScratchProject.use(runUsersCommand, async (empty) => {
      await createSearchTree(large, ".", FILES);
      await empty.run(["git", "init", "-q"]);
      const [inLarge, inEmpty] = [await startServer(large), await startServer(empty)];
      const rows: Row[] = [];
      for (const { kind, scans, command } of COMMANDS) {
        const times = await medians(ROUNDS, {
          large: () => timeChats(large, inLarge, command),
          empty: () => timeChats(empty, inEmpty, command),
        });
        assert.equal(hasScanned(large), scans, `The row for ${kind} did not measure what it says.`);
        const measure = `50 REST chats in a folder of 10,000 files / in an empty one: ${kind}`;
        rows.push(ratio(measure, times.large, times.empty, TARGET));
      }
      await Promise.all([inLarge.close(), inEmpty.close()]);
      return rows;
    }),
  );
}

function startServer(project: ScratchProject): Promise<RestClient> {
  return RestClient.connect(project.start([process.execPath, SERVER, "--port", "0", "--yes"]));
}

/** A model that runs the command in the user's message, and answers with its output. */
function runUsersCommand({ messages }: RecordedChat): LemonadeReply {
  const last = messages.at(-1);
  if (last?.role === "tool") return String(last.content);
  const command = /Run `(.+)`/.exec(String(last?.content))?.[1];
  return { calls: [{ name: "bash_execute", arguments: { command } }] };
}

/** A notice would mean that undo gave up, which is quick but does not count. */
async function timeChats(
  project: ScratchProject,
  client: RestClient,
  command: (word: string) => string,
): Promise<number> {
  const words = Array.from({ length: CHATS }, () => `word-${randomUUID()}`);
  const chat = async (word: string): Promise<void> => {
    const messages = [{ role: "user", content: `Run \`${command(word)}\`` }];
    const { choices, gaia_notices } = JSON.parse(await client.request("/v1/chat/completions", { messages }));
    assert.deepEqual([choices[0].message.content, gaia_notices], [word, undefined]);
  };
  const time = await timed(() => Promise.all(words.map(chat)));
  for (const word of words) {
    assert.equal(readFileSync(join(project.root, word), "utf8"), `${word}\n`);
    rmSync(join(project.root, word));
  }
  return time;
}

function hasScanned({ home }: ScratchProject): boolean {
  const stores = join(home, ".gaia/checkpoints/v2");
  return readdirSync(stores).some((store) => readdirSync(join(stores, store, "scans")).length > 0);
}
