import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BashAgent, loadConfig } from "@gaia/bash-agent";
import type { ChatModel } from "@gaia/core";
import type { Agent, Assignment, Outcome } from "./agent.ts";

/** The product, as `--sandbox` composes it. */
export function gaiaBash(): Agent {
  return { name: "gaia-bash", version: sourceDigest(), attempt };
}

async function attempt(assignment: Assignment): Promise<Outcome> {
  const agent = await openBashAgent(assignment);
  try {
    for await (const event of agent.send(assignment.prompt, { signal: assignment.signal })) {
      if (event.type !== "turn_end") continue;
      return event.outcome === "answered" ? { answer: event.answer } : { error: event.error?.message ?? event.outcome };
    }
    throw new Error("The turn of gaia-bash had no end.");
  } finally {
    await agent.close();
  }
}

/** Without `model`, the product makes its own from the settings. */
export function openBashAgent(
  { fence, dataFolder, server, settings }: Assignment,
  model?: ChatModel,
): Promise<BashAgent> {
  const { root, env, ...paths } = fence;
  const { contextSize, maxTokens, temperature } = settings;
  // The meter enforces the limit on steps, as it does for every agent.
  const maxSteps = settings.maxSteps + 1;
  const config = { ...loadConfig({}), ...server, contextSize, maxTokens, temperature, maxSteps, dataFolder };
  return BashAgent.open({ root, env, sandbox: { ...paths, network: false }, model, config });
}

/** Stands for the libraries as they are on disk, committed or not. */
export function sourceDigest(): string {
  const packages = fileURLToPath(new URL("../../../packages", import.meta.url));
  const hash = createHash("sha256");
  for (const entry of readdirSync(packages).sort()) {
    const source = join(packages, entry, "src");
    const names = existsSync(source) ? readdirSync(source, { recursive: true, encoding: "utf8" }) : [];
    for (const name of names.filter((each) => each.endsWith(".ts")).sort())
      hash.update(readFileSync(join(source, name)));
  }
  return hash.digest("hex").slice(0, 7);
}
