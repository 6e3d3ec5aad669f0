import { defineTool, plainText, type Tool } from "@gaia/core";
import * as z from "zod";
import { type JobData, jobData, jobSchema, jobState, latestOutput } from "../jobs/describe-job.ts";
import { Jobs } from "../jobs/jobs.ts";
import type { ListedProcess } from "../jobs/user-processes.ts";

const MAX_PROCESSES = 200;
const MAX_COMMAND_CHARACTERS = 500;
/** The model sees fewer and shorter lines than a client gets. */
const SHOWN_PROCESSES = 20;
const SHOWN_CHARACTERS = 100;
const NO_MATCH =
  "No job or process matches the filter. Arguments that could be secrets are not searched; pgrep -f searches all.";

/** Lists the conversation's jobs and the user's processes. */
export function processList(): Tool {
  return defineTool({
    name: "process_list",
    kind: "read",
    description:
      "List the jobs that bash_background started, with their state, exit code and latest output, and up to 200 of " +
      "the user's processes, highest pid first. Of their arguments, any that could be a secret is shown as ***.",
    brief: "List background jobs with their output, and other processes.",
    policy: "allow",
    otherNames: ["ps", "jobs", "list_processes", "list_jobs"],
    aliases: { pid: "filter", name: "filter", query: "filter", pattern: "filter" },
    input: z.object({
      filter: z.string().optional().describe("A pid, or text that the command as shown must contain, in any case."),
    }),
    output: () =>
      z.object({
        jobs: z.array(jobSchema()),
        processes: z.array(z.object({ pid: z.number().int(), command: z.string() })),
        total_processes: z.number().int(),
      }),
    async run({ filter = "" }, { state, textLimit, signal }) {
      const { userProcesses } = await import("../jobs/user-processes.ts");
      const wanted = filter.trim().toLowerCase();
      const matches = ({ pid, command }: ListedProcess): boolean =>
        String(pid) === wanted || command.toLowerCase().includes(wanted);
      const jobs = state.use(Jobs).all.filter(matches).map(jobData);
      const found = (await userProcesses(state, signal)).filter(matches);
      const processes = found
        .slice(0, MAX_PROCESSES)
        .map(({ pid, command }) => ({ pid, command: command.slice(0, MAX_COMMAND_CHARACTERS).toWellFormed() }));
      const text = [...jobLines(jobs, wanted ? textLimit / 2 : Math.min(textLimit / 2, 2000)), ...processLines(found)];
      return {
        ok: true,
        data: { jobs, processes, total_processes: found.length },
        text: text.join("\n") || (wanted ? NO_MATCH : "No jobs or processes."),
        summary: `jobs: ${jobs.length}, processes: ${found.length}`,
      };
    },
  });
}

function jobLines(jobs: JobData[], room: number): string[] {
  return jobs.flatMap((job) => [
    `Job ${job.pid}, ${jobState(job)}: ${oneLine(job.command)}`,
    latestOutput(job, room / jobs.length) || "(no output)",
  ]);
}

function processLines(processes: ListedProcess[]): string[] {
  if (processes.length === 0) return [];
  const lines = processes.slice(0, SHOWN_PROCESSES).map(({ pid, command }) => `${pid} ${oneLine(command)}`);
  const more = processes.length - lines.length;
  return ["Processes:", ...lines, ...(more > 0 ? [`[${more} more; narrow them with filter]`] : [])];
}

function oneLine(command: string): string {
  const line = plainText(command).replace(/\s+/g, " ");
  return line.length > SHOWN_CHARACTERS ? `${line.slice(0, SHOWN_CHARACTERS).toWellFormed()}...` : line;
}
