import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { SessionStore } from "@gaia/core";
import { McpClient } from "./clients.ts";
import { highest, medians, type Row, ratio, timed, withMemoryProbe } from "./measure.ts";
import { CLI, ScratchProject } from "./scratch-project.ts";
import { createSearchTree } from "./tools.ts";

const FACTOR = 10;
/** Ten times the data must not even double the memory. */
const MEMORY_FACTOR = 2;
const ROUNDS = 5;
const ANSWER = "Done.";

/** Does the job once in a new process. */
type Run = () => Promise<{ time: number; peak: number }>;

const JOBS: { name: string; usual: number; prepare: (project: ScratchProject, size: number) => Promise<Run> }[] = [
  {
    name: "files searched",
    usual: 10_000,
    prepare: async (project, size) => overMcp(project, await createSearchTree(project, `tree-${size}`, size)),
  },
  {
    name: "MB of output",
    usual: 20,
    prepare: async (project, size) =>
      overMcp(project, async (client) => {
        const { stdout } = await client.call("bash_execute", { command: `yes row | head -c ${size * 1e6}; echo end` });
        assert.match(String(stdout), /end\n$/);
      }),
  },
  {
    name: "MB in a file read",
    usual: 10,
    prepare: async (project, size) => {
      const [path, lines] = [`${size}.log`, size * 20_000];
      project.write(path, `${"a line of a log".padEnd(49, ".")}\n`.repeat(lines));
      return overMcp(project, async (client) => assert.equal((await client.call("file_read", { path })).lines, lines));
    },
  },
  {
    name: "messages in a resumed session",
    usual: 1000,
    prepare: async (project, size) => {
      const HOME = join(project.home, String(size));
      const [saved, resumed] = [await saveSession(HOME, "saved", size), await saveSession(HOME, "resumed", 0)];
      const run = wholeRun(project, HOME, ["--resume", "resumed", "--print", "Go on."], (out) => out.trim() === ANSWER);
      return () => {
        copyFileSync(saved, resumed);
        return run();
      };
    },
  },
  {
    name: "sessions listed",
    usual: 500,
    prepare: async (project, size) => {
      const HOME = join(project.home, String(size));
      for (let index = 0; index < size; index++) await saveSession(HOME, `saved-${index}`, 20);
      return wholeRun(project, HOME, ["--list-sessions"], (out) => out.match(/saved-\d+/g)?.length === size);
    },
  },
];

/** The time and peak memory of each job at ten times its usual size, as ratios to those at the usual size. */
export async function benchGrowth(): Promise<Row[]> {
  const [timeRows, memoryRows]: [Row[], Row[]] = [[], []];
  for (const { name, usual, prepare } of JOBS) {
    await ScratchProject.use(
      () => ANSWER,
      async (project) => {
        const peaks = { small: 0, large: 0 };
        const sample = (key: keyof typeof peaks, run: Run) => async (): Promise<number> => {
          const { time, peak } = await run();
          peaks[key] = Math.max(peaks[key], peak);
          return time;
        };
        const times = await medians(ROUNDS, {
          small: sample("small", await prepare(project, usual)),
          large: sample("large", await prepare(project, usual * FACTOR)),
        });
        const sizes = `${(usual * FACTOR).toLocaleString("en")} / ${usual.toLocaleString("en")} ${name}`;
        timeRows.push(ratio(sizes, times.large, times.small, FACTOR));
        memoryRows.push(ratio(sizes, peaks.large, peaks.small, MEMORY_FACTOR, "MB"));
      },
    );
  }
  return [
    highest("Time at ten times the usual size, for the job that grows most", timeRows),
    highest("Peak memory at ten times the usual size, for the job that grows most", memoryRows),
  ];
}

/** Only the call is timed. */
function overMcp(project: ScratchProject, call: (client: McpClient) => Promise<void>): Run {
  return async () => {
    const probe = withMemoryProbe(project, CLI, "--mcp");
    const client = await McpClient.connect(project.start(probe.argv, probe.env));
    const time = await timed(() => call(client));
    await client.close();
    return { time, peak: probe.read().peak };
  };
}

function wholeRun(project: ScratchProject, HOME: string, args: string[], isCorrect: (stdout: string) => boolean): Run {
  return async () => {
    const probe = withMemoryProbe(project, CLI, ...args);
    const time = await timed(async () => assert(isCorrect(await project.run(probe.argv, { ...probe.env, HOME }))));
    return { time, peak: probe.read().peak };
  };
}

/** Gives the file's path. */
async function saveSession(home: string, id: string, messages: number): Promise<string> {
  const store = new SessionStore(join(home, ".gaia", "sessions"));
  const session = await store.create({ id });
  for (let index = 0; index < messages; index++) {
    const content = `Message ${index}. ${"Some words about the script at hand. ".repeat(10)}`;
    session.append({ type: "message", message: { role: index % 2 ? "assistant" : "user", content } });
  }
  session.close();
  return join(store.folder, `${id}.jsonl`);
}
