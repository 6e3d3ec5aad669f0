import { type BashAgent, type Job, jobData, jobState } from "@gaia/bash-agent";
import { counted, oneLine, plainText } from "@gaia/core";
import type { Command, CommandContext } from "./command.ts";

const USAGE = "Usage: /jobs, /jobs <pid> for a job's output, or /jobs stop <pid|all>";
const MAX_JOBS_NAMED = 3;

/** The command for what runs in the background. */
export function jobCommands(): Command[] {
  return [{ name: "jobs", argument: "[stop] [pid]", help: "List background jobs, show one's output, or stop it", run }];
}

/** The running jobs in a few words, such as "1 job (npm start)". Undefined if there are none. */
export function describeRunningJobs({ jobs: { running } }: BashAgent): string | undefined {
  if (running.length === 0) return undefined;
  const names = running.slice(0, MAX_JOBS_NAMED).map(({ command }) => oneLine(command, 40));
  return `${counted(running.length, "running job")} (${names.join("; ")}${running.length > names.length ? "; …" : ""})`;
}

async function run(argument: string, context: CommandContext): Promise<boolean> {
  const { agent, frontend } = context;
  const [match, stops, which] = /^(stop|kill)?\s*(\d+|all)?$/.exec(argument) ?? [];
  if (match === undefined || (which === "all" && !stops)) throw new Error(USAGE);
  const { all, running } = agent.jobs;
  const named = all.findLast(({ pid }) => String(pid) === which);
  if (!named && which !== undefined && which !== "all") throw new Error(`There is no job ${which}. /jobs lists them.`);

  if (stops) {
    if (which === undefined && running.length > 1) throw new Error(`Several jobs are running. ${USAGE}`);
    if (!named && running.length === 0) frontend.show("No job is running.", "info");
    return (await Promise.all((named ? [named] : running).map((job) => stop(job, context)))).every(Boolean);
  }
  if (named) frontend.show(`${describeJob(named)}\n${plainText(jobData(named).output).trimEnd() || "(no output)"}`);
  else if (all.length === 0) frontend.show("There are no background jobs.", "info");
  else {
    frontend.show(all.map(describeJob).join("\n"));
    frontend.show("/jobs <pid> shows a job's output, and /jobs stop <pid> stops it.", "info");
  }
  return true;
}

async function stop(job: Job, { agent, frontend, signal }: CommandContext): Promise<boolean> {
  const name = `job ${job.pid} (${oneLine(job.command, 60)})`;
  if (job.exitCode !== undefined) frontend.show(`The ${name} has ended already.`, "info");
  else if (await job.stop(signal)) {
    agent.conversation.note(`[I stopped the ${name}.]`);
    frontend.show(`Stopped the ${name}.`, "info");
  } else frontend.show(`The ${name} is still running, even after SIGKILL. It may belong to another user.`, "error");
  return job.exitCode !== undefined;
}

function describeJob(job: Job): string {
  return `${String(job.pid).padEnd(8)} ${jobState(jobData(job)).padEnd(21)} ${oneLine(job.command, 200)}`;
}
