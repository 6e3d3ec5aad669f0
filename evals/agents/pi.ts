import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Agent, Assignment, Outcome, Shown } from "./agent.ts";
import { HOME } from "./agent-sandbox.ts";
import { launch, ORIGIN } from "./launch.ts";

const PACKAGE = "@mariozechner/pi-coding-agent";
const VERSION = "0.73.1";
const INSTALLED_AT = "/opt/pi";
const ACTIONS = ["bash", "write", "edit"];

const messageSchema = z.object({
  role: z.literal("assistant"),
  content: z.array(z.object({ text: z.string().optional() })),
  stopReason: z.string(),
  errorMessage: z.string().optional(),
});
const eventSchema = z.object({ type: z.string(), toolName: z.string(), message: z.unknown() }).partial();

/** pi with its own prompt and tools. It is installed under `cache` at first use. */
export function pi(cache: string, say: (line: string) => void): Agent {
  const folder = join(cache, `pi-${VERSION}`);
  install(folder, say);
  return { name: "pi", version: VERSION, attempt: (assignment) => attempt(folder, assignment) };
}

function install(folder: string, say: (line: string) => void): void {
  if (!existsSync(folder)) {
    say(`Installing ${PACKAGE}@${VERSION} in ${folder}`);
    const partial = `${folder}.${process.pid}`;
    mkdirSync(partial, { recursive: true });
    const flags = ["--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    const npm = spawnSync("npm", ["install", ...flags, `${PACKAGE}@${VERSION}`], { cwd: partial, encoding: "utf8" });
    if (npm.status !== 0) {
      rmSync(partial, { recursive: true, force: true });
      throw new Error(`npm could not install pi: ${npm.error?.message ?? npm.stderr.trim()}`);
    }
    renameSync(partial, folder);
  }
}

async function attempt(folder: string, assignment: Assignment): Promise<Outcome> {
  for (const [name, content] of Object.entries(configuration(assignment))) {
    await writeFile(join(assignment.home, name), JSON.stringify(content));
  }
  const program = join(INSTALLED_AT, "node_modules", PACKAGE, "dist/cli.js");
  const args = [
    program,
    "--print",
    "--mode",
    "json",
    "--offline",
    "--no-session",
    "--provider",
    "local",
    "--model",
    "model",
  ];
  const env = { PI_CODING_AGENT_DIR: HOME, PI_TELEMETRY: "0", PI_SKIP_VERSION_CHECK: "1" };
  return launch(
    { args, stdin: assignment.prompt, env, readable: [{ path: folder, at: INSTALLED_AT }], see },
    assignment,
  );
}

function see(event: unknown, shown: Shown): void {
  const { type = "", toolName = "", message } = eventSchema.safeParse(event).data ?? {};
  if (type === "tool_execution_start" && ACTIONS.includes(toolName)) shown.firstActionAt ??= performance.now();
  if (/^tool_execution_(start|end)$/.test(type)) shown.events.push(event);
  const reply = type === "message_end" ? messageSchema.safeParse(message).data : undefined;
  if (!reply) return;
  const final = reply.stopReason === "stop" || reply.stopReason === "length";
  shown.answer = final ? reply.content.map(({ text = "" }) => text).join("") : undefined;
  if (reply.errorMessage) shown.notices.push({ level: "error", message: reply.errorMessage });
}

/** The meter puts the real model's name in. */
function configuration({ settings: { contextSize, maxTokens, timeLimit } }: Assignment): Record<string, unknown> {
  const local = {
    baseUrl: `${ORIGIN}/v1`,
    api: "openai-completions",
    apiKey: "unused",
    compat: { supportsStore: false, supportsDeveloperRole: false, supportsReasoningEffort: false },
    models: [{ id: "model", contextWindow: contextSize, maxTokens }],
  };
  // pi's own figures suit large windows: in a small one it would summarise after every reply.
  const quarter = Math.floor(contextSize / 4);
  const compaction = { reserveTokens: Math.min(16_384, quarter), keepRecentTokens: Math.min(20_000, quarter) };
  return {
    "models.json": { providers: { local } },
    "settings.json": { compaction, retry: { provider: { timeoutMs: timeLimit * 1000 } } },
  };
}
