// Measures what the TUI's warm-up saves: `tsx --conditions=@gaia/source tooling/live/warm-up.ts <server URL>`.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BashAgent, loadConfig } from "@gaia/bash-agent";

const ROUNDS = 3;
const [baseUrl] = process.argv.slice(2);
if (baseUrl === undefined) throw new Error("Give the URL of a server with a real model.");

/** What happens before the user presses enter. */
const WAITS: Record<string, (agent: BashAgent) => Promise<unknown>> = {
  "No warm-up": async () => {},
  "After the warm-up": (agent) => agent.conversation.warmUp(),
  "1 s into the warm-up": (agent) => Promise.race([agent.conversation.warmUp(), sleep(1000)]),
};

async function firstToken(wait: (agent: BashAgent) => Promise<unknown>): Promise<{ seconds: number; read: number }> {
  const root = mkdtempSync(join(tmpdir(), "gaia-warm-up-"));
  const agent = await BashAgent.open({
    config: { ...loadConfig({ HOME: root }), baseUrl, maxTokens: 1 },
    root,
    env: { ...process.env, HOME: root },
  });
  try {
    // Another prompt takes the place of the last round's in the server's cache.
    await agent.conversation.model.prepare();
    for await (const _ of agent.conversation.model.stream({
      messages: [{ role: "user", content: "Hi" }],
      maxTokens: 1,
    }));
    await wait(agent);
    const start = performance.now();
    for await (const event of agent.send("What does set -e do?")) {
      if (event.type !== "usage") continue;
      return { seconds: (performance.now() - start) / 1000, read: event.usage.promptTokens - event.usage.cachedTokens };
    }
    throw new Error("The server gave no reply with usage.");
  } finally {
    await agent.close();
    rmSync(root, { recursive: true, force: true });
  }
}

for (let round = 0; round < ROUNDS; round++) {
  for (const [name, wait] of Object.entries(WAITS)) {
    const { seconds, read } = await firstToken(wait);
    console.log(`${name}: ${seconds.toFixed(2)} s, ${read} prompt tokens read`);
  }
}
