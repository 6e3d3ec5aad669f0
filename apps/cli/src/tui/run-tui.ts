import { appendFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { type BashAgent, describeDownload, previewable, showPreview } from "@gaia/bash-agent";
import { homeFolder, isInside, visible } from "@gaia/core";
import { join } from "@gaia/core/path";
import type { Args } from "../args.ts";
import { tuiUser } from "../command-prompts/tui-user.ts";
import { describeRunningJobs, runningJobs } from "../commands/job-commands.ts";
import { connect } from "../connect.ts";
import { Interrupted } from "../exit-codes.ts";
import { pickSession, resumeCommand } from "../sessions.ts";
import { type Hooks, type Started, startAgent } from "../start-agent.ts";
import { describeDenial, describeModes } from "../text/describe.ts";
import { lastAnswerIn } from "../turns.ts";
import { Controller } from "./controller.ts";
import { TuiFrontend } from "./frontend.ts";
import { InputRouter } from "./input-router.ts";
import { tuiSettings } from "./settings.ts";
import { openSurface } from "./terminal/blessed-screen.ts";
import { welcome } from "./welcome.ts";

/** Runs the full-screen mode. Start-up comes before the screen opens, so that its errors stay readable. */
export async function runTui(args: Args): Promise<number> {
  const settings = tuiSettings(process.env);
  const frontend = new TuiFrontend();
  const { view } = frontend;
  view.transcript.add(welcome());
  const debugFile = args.debug ? join(mkdtempSync(join(tmpdir(), "gaia-bash-")), "debug.log") : undefined;
  view.status.modes = describeModes(args);
  const remote = await connect(args);
  view.status.target = remote?.target;
  const router = new InputRouter(
    frontend,
    await openSurface({ ...settings, write: (text) => process.stdout.write(text) }),
  );
  let started: Started;
  try {
    const picking = args.resume === true && process.stdin.isTTY;
    if (picking) router.open();
    const chosen = picking ? await pickSession(args, remote, frontend) : args;
    if (router.exitCode !== undefined) throw new Interrupted(router.exitCode);
    started = await startAgent(
      chosen,
      hooks(frontend, () => started, debugFile),
      remote,
    );
  } catch (error) {
    frontend.terminal?.close();
    await remote?.close();
    throw error;
  }
  const { agent } = started;
  try {
    view.recorder.replay(agent.conversation.entries);
    if (debugFile) frontend.show(`The debug log is ${debugFile}`, "info");
    const controller = new Controller(frontend, started);
    frontend.beforeDraw = () => {
      view.status.model = agent.conversation.model.id;
      view.status.folder = shortFolder(agent.tools.state.cwd, homeFolder(agent.tools.workspace));
      view.status.jobs = runningJobs(agent).length;
    };
    router.attach(controller);
    if (args.query) controller.submit(args.query);
    const exitCode = await controller.run();
    if (controller.inputError) throw new Error(controller.inputError);
    return router.exitCode ?? exitCode;
  } finally {
    frontend.terminal?.close();
    process.stderr.write(visible(exitSummary(frontend, agent, args, debugFile)));
    await started.close();
  }
}

/** The text that is printed on the normal screen after the full screen has closed. */
function exitSummary(
  { lastAnswer, denied }: TuiFrontend,
  agent: BashAgent,
  args: Args,
  debugFile: string | undefined,
): string {
  const answer = lastAnswer ?? lastAnswerIn(agent.conversation.entries);
  const [jobs, saved] = [describeRunningJobs(agent), resumeCommand(agent, args)];
  const lines = [
    answer && `${answer.replaceAll("\r\n", "\n").trim()}\n`,
    ...denied.map((denial) => `Error: ${describeDenial(denial)}`),
    jobs && `Stopping ${jobs}.`,
    saved && `To go on later: ${saved}`,
    debugFile && `The debug log is ${debugFile}`,
  ];
  return lines.map((line) => (line ? `${line}\n` : "")).join("");
}

function hooks(frontend: TuiFrontend, started: () => Started, debugFile: string | undefined): Hooks {
  return {
    onWarning: (message) => frontend.show(message, "warning"),
    terminal: (sequence) => void process.stdout.write(sequence),
    user: tuiUser(frontend),
    // A `y` in piped input may be meant for an approval, so only a person at the keyboard is asked.
    confirmDownload: process.stdin.isTTY ? (download) => frontend.confirm(describeDownload(download)) : undefined,
    ask: (request, signal) => {
      const command = previewable(request);
      if (command === undefined) return frontend.approve(request, signal);
      return frontend.approve(request, signal, (into, stop) => showPreview(started().agent, command, into, stop));
    },
    debug: (line) => {
      try {
        if (debugFile) appendFileSync(debugFile, `${line}\n`, { mode: 0o600 });
      } catch {
        // A failure to log, as on a full disk, must not end the turn that is being debugged.
      }
    },
  };
}

function shortFolder(path: string, home: string): string {
  return home.length > 1 && isInside(home, path) ? `~${path.slice(home.length)}` : path;
}
