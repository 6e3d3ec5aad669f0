// `npm run eval:commands`: how often `--command` is right, beside a bare prompt on the same model.
import { createHash } from "node:crypto";
import { appendFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { describeError, oneLine } from "@gaia/core";
import { LemonadeModel } from "@gaia/lemonade-client";
import { wilsonInterval } from "../report.ts";
import { CHECKOUT } from "../tasks/task-sandbox.ts";
import { ASKERS, type Setup, type Suggestion } from "./askers.ts";
import { HELD_OUT } from "./held-out.ts";
import { judge } from "./judge.ts";
import { FOLDER, type Request } from "./request.ts";
import { TUNING } from "./tuning.ts";

const USAGE = "Usage: npm run eval:commands -- --url URL [--model NAME] [--set tuning|held-out] [--out FILE]";
const SETS: Readonly<Record<string, readonly Request[]>> = { tuning: TUNING, "held-out": HELD_OUT };

interface Result extends Suggestion {
  /** A digest of all that the result depends on. */
  key: string;
  asker: string;
  name: string;
  /** Left out if the command was right. */
  wrong?: string;
}

async function main(scratch: string): Promise<void> {
  const { values } = parseArgs({
    options: {
      url: { type: "string" },
      model: { type: "string" },
      set: { type: "string", default: "tuning" },
      out: { type: "string", default: join(CHECKOUT, "evals/results/commands.jsonl") },
    },
  });
  const { url, out } = values;
  const requests = SETS[values.set];
  if (!url || !requests) throw new Error(USAGE);
  const server = new LemonadeModel({ baseUrl: url, model: values.model });
  await server.prepare();
  // A copy, so that a rebuild does not change a run.
  cpSync(join(CHECKOUT, "apps/cli/dist"), join(scratch, "dist"), { recursive: true });
  const setup: Setup = { url, model: values.model, cli: join(scratch, "dist/gaia-bash.js"), home: scratch };
  mkdirSync(dirname(out), { recursive: true });
  const lines = existsSync(out) ? readFileSync(out, "utf8").split("\n").filter(Boolean) : [];
  const saved = lines.map((line): Result => JSON.parse(line));

  const rows = [
    `| ${values.set} | Right | 95% interval | Gave none | Median seconds | Largest prompt |`,
    "| --- | --- | --- | --- | --- | --- |",
  ];
  for (const [asker, ask] of Object.entries(ASKERS)) {
    // The launcher holds a digest of the build.
    const version = asker === "--command" ? readFileSync(setup.cli, "utf8") : String(ask);
    const results: Result[] = [];
    for (const request of requests) {
      const key = digest([version, server.id, FOLDER, ...Object.values(request).map(String)]);
      let result = saved.find((each) => each.key === key);
      if (!result) {
        const suggestion = await ask(request.sentence, setup);
        const wrong = suggestion.command === "" ? "it gave no command" : await judge(request, suggestion.command);
        result = { key, asker, name: request.name, ...suggestion, wrong };
        appendFileSync(out, `${JSON.stringify(result)}\n`);
      }
      results.push(result);
      const detail = requests === TUNING ? `: ${result.wrong ?? "right"}: ${oneLine(result.command, 200)}` : "";
      process.stderr.write(`${asker} ${results.length}/${requests.length}${detail}\n`);
    }
    rows.push(rowOf(asker, results));
  }
  process.stdout.write(`${rows.join("\n")}\n`);
}

function digest(parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

function rowOf(asker: string, results: readonly Result[]): string {
  const right = results.filter(({ wrong }) => wrong === undefined).length;
  const interval = wilsonInterval(right / results.length, results.length).map((share) => `${Math.round(100 * share)}%`);
  const median = results.map(({ seconds }) => seconds).sort((a, b) => a - b)[Math.floor(results.length / 2)] ?? 0;
  const tokens = results.flatMap(({ promptTokens }) => promptTokens);
  const none = results.filter(({ command }) => command === "").length;
  const largest = tokens.length > 0 ? `${Math.max(...tokens)} tokens` : "n/a";
  return `| ${[asker, `${right}/${results.length}`, interval.join(" to "), none, median.toFixed(1), largest].join(" | ")} |`;
}

const scratch = mkdtempSync(join(tmpdir(), "gaia-commands-home-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));
await main(scratch).catch((error: unknown) => {
  process.stderr.write(`${describeError(error)}\n`);
  process.exitCode = 1;
});
