import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Agent, Assignment, Outcome, Shown } from "./agent.ts";
import type { Readable } from "./agent-sandbox.ts";
import { launch, ORIGIN } from "./launch.ts";

const BUILD = "apps/cli/dist";
/** What the build loads from its checkout. The graders lie in neither. */
const DEPENDENCIES = ["node_modules", "apps/cli/node_modules"];
/** A `trial` is a command that is tried on an overlay. */
const ACTIONS = ["bash_execute", "bash_background", "script_test", "file_write", "file_edit", "git_commit", "trial"];

const eventSchema = z
  .object({ type: z.string(), tool: z.string(), status: z.string(), message: z.string(), content: z.string() })
  .partial();

/** The command line that is built in a checkout. It is copied to `copy`, so that a rebuild cannot change a run. */
export function gaiaBash(name: string, checkout: string, copy: string): Agent {
  if (!existsSync(join(checkout, BUILD, "gaia-bash.js"))) {
    throw new Error(`There is no build of gaia-bash in ${checkout}. Run "npm run build" there.`);
  }
  const top = realpathSync(checkout);
  const build = join(top, BUILD);
  cpSync(build, copy, { recursive: true, filter: (path) => path !== join(build, "cache") });
  const readable = [{ path: copy, at: build }, ...DEPENDENCIES.map((path) => ({ path: join(top, path) }))];
  return {
    name,
    version: digestOf(copy),
    attempt: (assignment) => attempt(join(build, "gaia-bash.js"), readable, assignment),
  };
}

function attempt(program: string, readable: Readable[], assignment: Assignment): Promise<Outcome> {
  const { prompt, model, server, settings } = assignment;
  const env = {
    GAIA_BASE_URL: server && ORIGIN + server.path,
    GAIA_MODEL_ID: model,
    GAIA_CONTEXT_SIZE: String(settings.contextSize),
    GAIA_MAX_TOKENS: String(settings.maxTokens),
    // Where there is a meter, it enforces the limit on steps, as it does for every agent.
    GAIA_MAX_STEPS: String(settings.maxSteps + (server ? 1 : 0)),
    GAIA_TEMPERATURE: settings.temperature?.toString(),
    GAIA_THINKING: settings.thinking === undefined ? undefined : String(Number(settings.thinking)),
    GAIA_STREAMING: "1",
  };
  // Without a meter, the debug log is the only transcript.
  const args = [program, "--json-events", "--yes", ...(server ? [] : ["--debug"]), `--query=${prompt}`];
  const weights = !server && model ? [{ path: model }] : [];
  return launch({ args, env, readable: [...readable, ...weights], see }, assignment);
}

function see(event: unknown, shown: Shown): void {
  const { type, tool = "", status, message = "", content = "" } = eventSchema.safeParse(event).data ?? {};
  if (type === "chunk" || type === "thinking") shown.firstTokenAt ??= performance.now();
  if (type === "tool_start" && ACTIONS.includes(tool)) shown.firstActionAt ??= performance.now();
  if (type === "status" && (status === "info" || status === "warning")) shown.notices.push({ level: status, message });
  if (type === "agent_error") shown.notices.push({ level: "error", message: content });
  if (type === "answer") shown.answer = content;
  if (type !== "chunk") shown.events.push(event);
}

function digestOf(folder: string): string {
  const hash = createHash("sha256");
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    if (statSync(join(folder, name)).isFile()) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest("hex").slice(0, 7);
}
