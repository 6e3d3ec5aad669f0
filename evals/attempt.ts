import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Agent } from "./agents/agent.ts";
import type { Engine } from "./engine.ts";
import { type Result, type Setup, type Transcript, taskDigest } from "./results.ts";
import { savedScripts } from "./saved-scripts.ts";
import { gradeTask, setUpTask, type Task } from "./tasks/index.ts";
import { runInTask } from "./tasks/task-sandbox.ts";

/** What all the attempts of a run share. */
export interface Bench {
  engine: Engine;
  /** As the user named it. */
  model: string | undefined;
  scratch: string;
  signal: AbortSignal;
}

export interface Slot {
  agent: Agent;
  setup: Setup;
  task: Task;
  repeat: number;
}

/** Sets a task up, lets an agent work on it, and grades that. */
export async function attempt(bench: Bench, slot: Slot): Promise<{ result: Result; transcript: Transcript }> {
  const { agent, setup, task, repeat } = slot;
  const { settings } = setup;
  const { server } = bench.engine;
  const place = join(bench.scratch, "attempt");
  const [folder, temporary, socket] = [join(place, "project"), join(place, "tmp"), join(place, "socket")];
  // The embedded engine's cache lies in the home folder, so it lasts as a server's does.
  const home = server || settings.cold ? join(place, "home") : join(bench.scratch, `home-${agent.name}`);
  let closeSocket: (() => Promise<void>) | undefined;
  try {
    const before = await setUpTask(task, folder);
    for (const path of [home, temporary]) await mkdir(path, { recursive: true });
    closeSocket = await server?.meter.openSocket(socket);
    const recording = server?.meter.record(setup.model, { ...settings, seed: settings.seed + repeat - 1 });
    const outOfTime = AbortSignal.timeout(settings.timeLimit * 1000);
    const started = performance.now();
    const since = (moment: number): number => Math.round(moment - started) / 1000;
    const { exitCode, answer, notices, events, stderr, ...moments } = await agent.attempt({
      prompt: task.prompt,
      folder,
      home,
      temporary,
      model: bench.model,
      server: server && { socket, path: server.path },
      settings,
      signal: AbortSignal.any([bench.signal, outOfTime, ...(recording ? [recording.outOfSteps] : [])]),
    });
    const seconds = since(performance.now());
    const exchanges = recording?.stop() ?? [];
    bench.signal.throwIfAborted();

    const stopped = recording?.outOfSteps.aborted ? "out of steps" : outOfTime.aborted ? "out of time" : "gave up";
    const ending = answer === undefined ? stopped : "answered";
    const firstTokenAt = server ? exchanges.find((each) => each.firstTokenAt)?.firstTokenAt : moments.firstTokenAt;
    // A dead server or an agent that cannot start says nothing about the model, so neither becomes a result.
    if ((exitCode !== 0 || ending !== "answered") && !exchanges.at(-1)?.reply.finish) await server?.check();
    if (ending === "gave up" && exchanges.length === 0 && !(firstTokenAt ?? moments.firstActionAt)) {
      throw new Error(`${agent.name} stopped before the model replied: ${notices.at(-1)?.message ?? stderr.trim()}`);
    }
    const grade = await gradeTask(task, { folder, before, reply: answer ?? "" });
    const result: Result = {
      setup,
      task: task.id,
      kind: task.kind,
      set: task.set,
      taskDigest: taskDigest(task),
      repeat,
      ...grade,
      acted: moments.firstActionAt !== undefined || !grade.changedNothing,
      ending,
      exitCode,
      answer,
      notices,
      scripts: await savedScripts(before, folder),
      seconds,
      secondsToFirstToken: firstTokenAt && since(firstTokenAt),
      secondsToFirstAction: moments.firstActionAt && since(moments.firstActionAt),
      firstPromptTokens: exchanges[0]?.reply.promptTokens,
      steps: exchanges.map(({ reply }) => ({
        prompt: reply.promptTokens,
        cached: reply.cachedTokens,
        reply: reply.replyTokens,
      })),
    };
    return { result, transcript: { exchanges, events, stderr } };
  } finally {
    await closeSocket?.();
    await clear(place);
  }
}

async function clear(place: string): Promise<void> {
  const remove = (): Promise<void> => rm(place, { recursive: true, force: true });
  // A model may have taken the permissions off its folders.
  await remove().catch(() => runInTask(place, "chmod -R u+rwX .").then(remove));
}
