import { optionsFromFlags } from "@gaia/bash-agent";
import { oneLine, visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { PasswordGuard } from "../command-prompts/password-guard.ts";
import { completeInput, handleInput, isMessage } from "../commands/dispatch.ts";
import { editDraft } from "../commands/edit.ts";
import { describeRunningJobs } from "../commands/job-commands.ts";
import { connect } from "../connect.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { pipedInput } from "../console/line-input.ts";
import { consoleHooks } from "../console/setup.ts";
import { TypedLines } from "../console/typed-lines.ts";
import { EXIT, Interrupted } from "../exit-codes.ts";
import { openInputHistory } from "../input/history-file.ts";
import { pickSession, resumeCommand } from "../sessions.ts";
import { watchForShutdown } from "../signals.ts";
import { type Started, startAgent } from "../start-agent.ts";
import { describeModes } from "../text/describe.ts";

/** The console's list cannot be scrolled, so it must fit on the screen. */
const MAX_SESSIONS_OFFERED = 20;

/** Runs a conversation with typed or piped lines. With piped lines, the exit code is the highest of any line. */
export async function lineConsole(args: Args): Promise<number> {
  const { dataFolder } = optionsFromFlags(args).config;
  const remote = await connect(args);
  const frontend = new ConsoleFrontend();
  let jobs = (): string | undefined => undefined;
  const history = process.stdin.isTTY
    ? openInputHistory(dataFolder, (message) => frontend.show(message, "warning"))
    : undefined;
  const keyboard = history
    ? new TypedLines(process.stdin, {
        // Keys can arrive before the agent is open.
        complete: (line) => starting.then(({ agent }) => completeInput(line, agent)),
        onInterrupt: () => shutdown.interrupt(),
        history: history.earlier,
        edit: (draft) => editDraft(draft, frontend),
        // With jobs running, ctrl-d enters /exit, which asks before it stops them.
        commandForEnd: () => jobs() && "/exit",
      })
    : undefined;
  if (keyboard && history && !args["no-session"]) keyboard.queue.onUse = history.add;
  const input = keyboard ?? pipedInput();
  frontend.listenTo(input);
  frontend.screen.draft = () => keyboard?.draft ?? "";
  const passwords = keyboard && guardPasswords(keyboard, frontend);
  let turn: AbortController | undefined;
  let quitPending = false;
  let picking = keyboard !== undefined && args.resume === true;
  const shutdown = watchForShutdown(() => {
    if (frontend.suspended) return true;
    if (!keyboard || picking || turn?.signal.aborted) return false;
    if (turn) {
      turn.abort();
      // Queued lines assumed that the turn would finish, so they are dropped. They stay in the history.
      const dropped = keyboard.queue.clear().filter((line) => line.trim() !== "");
      for (const line of dropped) frontend.show(`Not sent: ${oneLine(line, 200)}`, "info");
    } else if (keyboard.clearLine() !== "") quitPending = false;
    else if (quitPending) return false;
    else {
      quitPending = true;
      keyboard.interject(`Press ctrl-c again, or ctrl-d, to quit${jobs() ? ` and stop ${jobs()}` : ""}.`);
    }
    return true;
  });
  // One listener serves every turn. On Node 20, an `AbortSignal.any` for each line of an endless pipe would leak memory.
  shutdown.signal.addEventListener("abort", () => turn?.abort());

  const hooks = consoleHooks(frontend, () => started, passwords);
  const start = async (): Promise<Started> => {
    frontend.signal = shutdown.signal;
    const chosen = picking ? await pickSession(args, remote, frontend, MAX_SESSIONS_OFFERED) : args;
    picking = false;
    if (shutdown.exitCode === undefined) return startAgent(chosen, hooks, remote);
    await remote?.close();
    throw new Interrupted(shutdown.exitCode);
  };
  const starting = start();
  const started: Started = await starting.catch((error: unknown) => {
    keyboard?.close();
    throw error;
  });
  const { agent } = started;
  jobs = () => describeRunningJobs(agent);
  const steering = keyboard?.queue.steering(
    (line) => isMessage(line, agent),
    (question) => frontend.confirm(question),
  );
  let exitCode: number = EXIT.ok;
  try {
    if (input.interactive) {
      frontend.showConversation(agent.conversation.entries);
      frontend.show(`${["gaia-bash", ...describeModes(args)].join(" ")}: say what you need, or /help.`, "info");
    }
    const prompt = frontend.screen.style.bold(`${visible(remote?.target ?? "")}> `);
    while (!frontend.exited) {
      const line = await input.next(frontend.screen.prompt(prompt), shutdown.signal);
      if (line === undefined) break;
      quitPending = false;
      turn = new AbortController();
      frontend.signal = turn.signal;
      const context = { ...started, frontend, signal: turn.signal, typed: input.interactive, steering };
      exitCode = Math.max(exitCode, await handleInput(line, context));
      turn = undefined;
    }
    if (jobs()) frontend.show(`Stopping ${jobs()}.`, "info");
    const saved = resumeCommand(agent, args);
    if (saved && input.interactive) frontend.show(`To go on later: ${saved}`, "info");
  } finally {
    keyboard?.close();
    await started.close();
  }
  return shutdown.exitCode ?? (keyboard ? EXIT.ok : exitCode);
}

function guardPasswords(keyboard: TypedLines, frontend: ConsoleFrontend): PasswordGuard {
  return new PasswordGuard({
    queue: keyboard.queue,
    draft: () => keyboard.draft,
    clearDraft: () => void keyboard.clearLine(),
    forget: (line) => keyboard.forget(line),
    warn: (text) => frontend.show(text, "warning"),
  });
}
