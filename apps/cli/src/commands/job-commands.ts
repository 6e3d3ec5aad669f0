import { type BashAgent, type Job, jobData, jobState } from "@gaia/bash-agent";
import { counted, type MessageEntry, oneLine, plainText } from "@gaia/core";
import type { Command, CommandContext } from "./command.ts";

const USAGE = "Usage: /jobs, /jobs <pid> for a job's output, or /jobs stop <pid|all>";
const MAX_JOBS_NAMED = 3;
/** Matches an `&` that is not part of `&&`, `|&` or a redirection. */
const AMPERSAND = /(?<![&|<>])&(?![&>])/;
const NO_LOG = "It was started with &, so what it prints comes with the output of the next command.";

type AnyJob = Job | BashAgent["jobs"]["inShell"][number];

/** The `/jobs` command. */
export function jobCommands(): Command[] {
  return [{ name: "jobs", argument: "[stop] [pid]", help: "List background jobs, show one's output, or stop it", run }];
}

/** The running background jobs: those that the model started as jobs, and those that were started with `&`. */
export function runningJobs({ jobs }: BashAgent): AnyJob[] {
  return [...jobs.running, ...jobs.inShell];
}

/** Looks for new jobs in the shell, if the user's input or one of the calls that it led to may have started one. */
export async function noticeNewJobs(agent: BashAgent, input: string, entries: readonly MessageEntry[]): Promise<void> {
  const calls = entries.flatMap(({ message }) => (message.role === "assistant" && message.toolCalls) || []);
  if (![input, ...calls.map((call) => call.arguments)].some((text) => AMPERSAND.test(text))) return;
  // A shell that cannot be reached has no jobs, and the next command reports the cause.
  await agent.jobs.findInShell().catch(() => {});
}

/** The running jobs in a few words, such as "1 running job (npm start)". Undefined if there are none. */
export function describeRunningJobs(agent: BashAgent): string | undefined {
  const running = runningJobs(agent);
  if (running.length === 0) return undefined;
  const names = running.slice(0, MAX_JOBS_NAMED).map(({ command }) => oneLine(command, 40));
  return `${counted(running.length, "running job")} (${names.join("; ")}${running.length > names.length ? "; …" : ""})`;
}

async function run(argument: string, context: CommandContext): Promise<boolean> {
  const { agent, frontend } = context;
  const [match, stops, which] = /^(stop|kill)?\s*(\d+|all)?$/.exec(argument) ?? [];
  if (match === undefined || (which === "all" && !stops)) throw new Error(USAGE);
  await agent.jobs.dropEnded();
  const [all, running] = [[...agent.jobs.all, ...agent.jobs.inShell], runningJobs(agent)];
  const named = all.findLast(({ pid }) => String(pid) === which);
  if (!named && which !== undefined && which !== "all") throw new Error(`There is no job ${which}. /jobs lists them.`);

  if (stops) {
    if (which === undefined && running.length > 1) throw new Error(`Several jobs are running. ${USAGE}`);
    if (!named && running.length === 0) frontend.show("No job is running.", "info");
    return (await Promise.all((named ? [named] : running).map((job) => stop(job, context)))).every(Boolean);
  }
  if (named)
    frontend.show(
      `${describeJob(named)}\n${"log" in named ? plainText(named.log.text()).trimEnd() || "(no output)" : NO_LOG}`,
    );
  else if (all.length === 0) frontend.show("There are no background jobs.", "info");
  else {
    frontend.show(all.map(describeJob).join("\n"));
    frontend.show("/jobs <pid> shows a job's output, and /jobs stop <pid> stops it.", "info");
  }
  return true;
}

async function stop(job: AnyJob, { agent, frontend, signal }: CommandContext): Promise<boolean> {
  const name = `job ${job.pid} (${oneLine(job.command, 60)})`;
  if (!runningJobs(agent).includes(job)) frontend.show(`The ${name} has ended already.`, "info");
  else if (await job.stop(signal)) {
    await agent.jobs.dropEnded();
    agent.conversation.note(`[I stopped the ${name}.]`);
    frontend.show(`Stopped the ${name}.`, "info");
  } else throw new Error(`The ${name} is still running, even after SIGKILL. It may belong to another user.`);
  return true;
}

function describeJob(job: AnyJob): string {
  const state = "log" in job ? jobState(jobData(job)) : "running";
  return `${String(job.pid).padEnd(8)} ${state.padEnd(21)} ${oneLine(job.command, 200)}`;
}
