import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { LemonadeReply, RecordedChat } from "../scripted-lemonade/index.ts";
import { McpClient, RestClient, type ToolClient } from "./clients.ts";
import { missed, type Row, withMemoryProbe } from "./measure.ts";
import { CLI, ScratchProject, SERVER } from "./scratch-project.ts";
import { countProcesses, measureUsage } from "./usage.ts";

const CHATS = 50;
const CALLS = 5000;
const CALLERS = 10;
/** A leak of 400 bytes a call would exceed this. Without one, the figure moves by a few tenths either way. */
const HELD_MB = 2;
/** Catches what leaks outside the heap; the allocator keeps some freed memory for itself. */
const RESIDENT_MB = 20;

/** Loads the built REST and MCP servers. Throws at the first error or crossed reply, and reports what has grown. */
export async function benchLoad(): Promise<Row[]> {
  assert.equal(process.platform, "linux", "The load test reads /proc, so it needs Linux.");
  const rest = await underLoad(
    "REST, 50 chats at once and 5,000 calls",
    [SERVER, "--port", "0", "--yes"],
    RestClient,
    async (client) => {
      await Promise.all(Array.from({ length: CHATS }, (_, index) => chat(client, index % 2 === 0)));
      await callTools(client);
    },
  );
  return [...rest, ...(await underLoad("MCP, 5,000 calls", [CLI, "--mcp"], McpClient, callTools))];
}

/** Applies the load twice: the first time loads code and starts the shell, and the second must add nothing. */
function underLoad<Client extends ToolClient>(
  name: string,
  args: string[],
  kind: { connect(child: ToolClient["child"]): Promise<Client> },
  load: (client: Client) => Promise<void>,
): Promise<Row[]> {
  return ScratchProject.use(echoThroughShell, async (project) => {
    const probe = withMemoryProbe(project, "--expose-gc", ...args);
    // Another V8 flag means another compiled form, which would displace the cached one.
    const client = await kind.connect(project.start(probe.argv, { ...probe.env, NODE_DISABLE_COMPILE_CACHE: "1" }));
    const { pid = Number.NaN } = client.child;
    const afterLoad = async (): ReturnType<typeof measureUsage> => {
      await load(client);
      // A chat's shell is ended after its reply has gone out.
      await sleep(2000);
      return measureUsage(pid, project.folder, probe);
    };
    const [before, after] = [await afterLoad(), await afterLoad()];
    await client.close();
    await sleep(500);
    const grown = (what: string, key: keyof typeof before, target: number, unit: Row["unit"]): Row => ({
      measure: what,
      value: after[key] - before[key],
      target,
      unit,
      detail: [before, after].map((usage) => Number(usage[key].toFixed(1))).join(" to "),
    });
    const checks: Row[] = [
      grown("heap", "held", HELD_MB, "MB"),
      grown("resident memory", "resident", RESIDENT_MB, "MB"),
      grown("descriptors", "descriptors", 0, "count"),
      grown("processes", "processes", 0, "count"),
      { measure: "processes left at exit", value: countProcesses(pid, project.folder), target: 0, unit: "count" },
    ];
    return [missed(`${name}: leaks`, checks)];
  });
}

/** A model that adds the user's word to a shell variable, reads that back in a second call, and answers with it. */
function echoThroughShell({ messages }: RecordedChat): LemonadeReply {
  const results = messages.filter(({ role }) => role === "tool");
  const word = /word-[\da-f-]+/.exec(JSON.stringify(messages))?.[0];
  const command = [`kept+=${word}`, 'echo "$kept"'][results.length];
  return command ? { calls: [{ name: "bash_execute", arguments: { command } }] } : String(results.at(-1)?.content);
}

async function chat(client: RestClient, stream: boolean): Promise<void> {
  const word = `word-${randomUUID()}`;
  const body = await client.request("/v1/chat/completions", { messages: [{ role: "user", content: word }], stream });
  if (!stream) return assert.equal(JSON.parse(body).choices[0].message.content, word);
  assert.match(body, /data: \[DONE\]\s*$/);
  const chunks = Array.from(body.matchAll(/^data: (\{.*)$/gm), ([, json = ""]) => JSON.parse(json));
  assert.equal(chunks.map(({ choices }) => choices[0].delta.content ?? "").join(""), word);
}

/** Several callers at once, each of which must get back just what it sent. */
async function callTools(client: ToolClient): Promise<void> {
  const caller = async (path: string): Promise<void> => {
    for (let made = 0; made < CALLS / CALLERS; made += 4) {
      const word = randomUUID();
      assert.equal((await client.call("bash_execute", { command: `echo ${word}` })).stdout, `${word}\n`);
      await client.call("file_write", { path, content: word });
      assert.equal((await client.call("file_read", { path })).content, word);
      assert.equal((await client.call("bash_execute", { command: `cat ${path} >&2` })).stderr, word);
    }
  };
  await Promise.all(Array.from({ length: CALLERS }, (_, index) => caller(`caller-${index}.txt`)));
}
