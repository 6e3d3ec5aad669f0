// `npm run eval:fix`: what the built `--fix` clears in this machine's own scripts, and whether it breaks any.
import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { describeError } from "@gaia/core";
import { CHECKOUT } from "../tasks/task-sandbox.ts";
import { type Behaviour, compareBehaviour } from "./behaviour.ts";
import { sample, seriousCodes, sha256 } from "./sample.ts";

const USAGE = "Usage: npm run eval:fix -- [--url URL [--model NAME]] [--count N] [--seed TEXT] [--out FILE]";
const SCRIPT_TIMEOUT_MS = 30 * 60_000;
/** Unused and unassigned variables, sourced files and dead code: mostly cleared only by deleting or silencing. */
const ABOUT_INTENT = [1090, 2034, 2043, 2050, 2120, 2154, 2221, 2222];

interface Result extends Behaviour {
  /** A digest of all that the result depends on. */
  key: string;
  path: string;
  /** The codes of the warnings and errors. */
  before: number[];
  after: number[];
  /** As `--fix` reports it: ShellCheck, rules, the model. */
  clearedBy: number[];
  parses: boolean;
  seconds: number;
  /** The diff and the report. */
  output: string;
}

async function main(scratch: string): Promise<void> {
  const { values } = parseArgs({
    options: {
      url: { type: "string" },
      model: { type: "string" },
      count: { type: "string", default: "60" },
      seed: { type: "string", default: "1" },
      out: { type: "string", default: join(CHECKOUT, "evals/results/fix.jsonl") },
    },
  });
  const { url, model, out, seed } = values;
  if (!(Number(values.count) > 0)) throw new Error(USAGE);
  // A copy, so that a rebuild does not change a run.
  const dist = join(scratch, "dist");
  cpSync(join(CHECKOUT, "apps/cli/dist"), dist, { recursive: true });
  const code = readdirSync(dist, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".js"));
  const build = sha256(...code.sort().map((name) => readFileSync(join(dist, name))));
  // A model file that does not exist stands for no model, so that no server is looked for.
  const flags = url
    ? ["--base-url", url, ...(model ? ["--model", model] : [])]
    : ["--model", join(scratch, "none.gguf")];
  mkdirSync(dirname(out), { recursive: true });
  const lines = existsSync(out) ? readFileSync(out, "utf8").split("\n").filter(Boolean) : [];
  const saved = lines.map((line): Result => JSON.parse(line));

  const results: Result[] = [];
  for (const { path, script, codes } of sample(seed)) {
    const key = sha256(build, `${url} ${model}`, script);
    let result = saved.find((each) => each.key === key);
    if (!result) {
      result = { key, path, before: codes, ...(await fixCopy(scratch, script, flags, url !== undefined)) };
      appendFileSync(out, `${JSON.stringify(result)}\n`);
    }
    const faults = [...(result.parses ? [] : ["does not parse"]), ...result.differences];
    console.log([`${path}: ${result.before.length} to ${result.after.length}`, ...faults].join("\n  "));
    if (results.push(result) === Number(values.count)) break;
  }
  console.log(
    `\n${summaryOf(results)}\nSeed ${seed}, ${url ? `the model at ${url}` : "no model"}. The diffs are in ${out}.`,
  );
}

async function fixCopy(
  scratch: string,
  script: Buffer,
  flags: string[],
  needsModel: boolean,
): Promise<Omit<Result, "key" | "path" | "before">> {
  const [folder, home] = [mkdtempSync(join(scratch, "work-")), mkdtempSync(join(scratch, "home-"))];
  writeFileSync(join(folder, "script"), script);
  const started = performance.now();
  const argv = [join(scratch, "dist/gaia-bash.js"), "--fix", ...flags, "script"];
  const env = { PATH: process.env.PATH, HOME: home };
  const { stdout, stderr, status } = spawnSync(process.execPath, argv, {
    cwd: folder,
    env,
    encoding: "utf8",
    timeout: SCRIPT_TIMEOUT_MS,
  });
  const seconds = (performance.now() - started) / 1000;
  const lostModel = needsModel && stdout.includes("The model's part was not done");
  if ((status !== 0 && status !== 1) || stdout === "" || lostModel)
    throw new Error(`--fix failed:\n${stdout}${stderr}`);
  const fixed = readFileSync(join(folder, "script"));
  const counts = /^Warnings and errors: .*ShellCheck (\d+), rules (\d+), the model (\d+)/m.exec(stdout)?.slice(1) ?? [];
  const shell = /^#!.*bash/.test(script.toString()) ? "bash" : "sh";
  const parses = (input: Buffer): boolean => spawnSync(shell, ["-n"], { input }).status === 0;
  const behaviour = fixed.equals(script)
    ? { compared: 0, succeeded: 0, differences: [] }
    : await compareBehaviour(join(scratch, "trial"), script, fixed);
  return {
    after: seriousCodes(fixed),
    clearedBy: counts.map(Number),
    parses: parses(fixed) || !parses(script),
    seconds,
    output: stdout,
    ...behaviour,
  };
}

function summaryOf(results: readonly Result[]): string {
  const sum = (value: (result: Result) => number): number => results.reduce((total, each) => total + value(each), 0);
  const count = (test: (result: Result) => boolean): number => results.filter(test).length;
  const cleared = (counts: (code: number) => boolean): string => {
    const [before, after] = [
      sum((each) => each.before.filter(counts).length),
      sum((each) => each.after.filter(counts).length),
    ];
    return `${before} before, ${after} after: ${(100 * (1 - after / before)).toFixed(1)}% cleared`;
  };
  const differing = results.filter(({ differences }) => differences.length > 0);
  const left = results.flatMap(({ after }) => after);
  const commonest = [...new Set(left)].map((code) => ({ code, times: left.filter((each) => each === code).length }));
  const [shellCheck, rules, model] = [0, 1, 2].map((at) => sum(({ clearedBy }) => clearedBy[at] ?? 0));
  return [
    `${results.length} scripts, ${sum(({ seconds }) => seconds).toFixed(0)} s in --fix`,
    `Warnings and errors: ${cleared(() => true)} (ShellCheck ${shellCheck}, rules ${rules}, the model ${model})`,
    `Without ${ABOUT_INTENT.map((code) => `SC${code}`).join(", ")}: ${cleared((code) => !ABOUT_INTENT.includes(code))}`,
    `Left: ${commonest
      .sort((a, b) => b.times - a.times)
      .map(({ code, times }) => `SC${code} ${times}`)
      .join(", ")}`,
    `No longer parse: ${count(({ parses }) => !parses)}`,
    `Changed and run: ${count(({ compared }) => compared > 0)} scripts, on ${sum(({ compared }) => compared)} inputs, of which ${sum(({ succeeded }) => succeeded)} end with 0`,
    `Act differently: ${differing.length}, of which --fix had said so of ${differing.filter(({ output }) => output.includes(": acts differently: ")).length}`,
  ].join("\n");
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "gaia-eval-fix-")));
await main(scratch)
  .catch((error: unknown) => {
    console.error(describeError(error));
    process.exitCode = 1;
  })
  .finally(() => rmSync(scratch, { recursive: true, force: true }));
