import type { StdioOptions } from "node:child_process";
import { closeSync, constants, readFileSync, statSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hostSystem, type Workspace } from "@gaia/core";
import { drainAll } from "../drain.ts";
import type { Engine, EngineOptions, Execution, JobRequest, StartedJob } from "../engine.ts";
import type { OutputStream } from "../link.ts";
import type { ShellProcess } from "../process-family.ts";
import { STATE_NOT_SAVED, STATE_TOO_LARGE } from "../protocol/reports.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { ChildOutput } from "./child-output.ts";
import { openFifo } from "./fifo.ts";
import type { Interpreter } from "./interpreters.ts";
import type { LocalLink } from "./local-link.ts";
import type { PrivateFiles } from "./private-files.ts";
import { remove } from "./script-files.ts";

const MAX_STATUS_BYTES = 16 * 1024 * 1024;
/** The time that Git Bash gets to save its state when it is stopped. It starts processes slowly. */
const GIT_BASH_GRACE_MS = 3000;

interface Started {
  pid: number;
  exitCode: Promise<number>;
  streams: [stdout: OutputStream, stderr: OutputStream];
  /** The directory in which it runs. */
  cwd: string;
  /** Its process group in Git Bash, once it has printed that. */
  group: Promise<number>;
  running(): boolean;
}

/** Starts an interpreter for each command, and replays into it the state that the last one wrote down. */
export class SpawnEngine<State extends Snapshot> implements Engine {
  snapshot: State | undefined;
  cwd: string | undefined;
  readonly #link: LocalLink;
  readonly #options: EngineOptions;
  readonly #interpreter: Interpreter<State>;
  #exitCode = 0;

  constructor(link: LocalLink, options: EngineOptions, interpreter: Interpreter<State>) {
    this.#link = link;
    this.#options = options;
    this.#interpreter = interpreter;
  }

  async run(execution: Execution): Promise<number> {
    const { files, family } = this.#link;
    execution.terminalUse?.prepare(undefined, execution.command);
    const status = await openStatus(files);
    try {
      const started = await this.#start(execution, status.path);
      const { exitCode, streams, cwd } = started;
      streams[0].attach((chunk) => execution.output("stdout", chunk));
      streams[1].attach((chunk) => execution.output("stderr", chunk));
      execution.began(cwd);
      let stopping: Promise<void> | undefined;
      const stop = (): void => {
        stopping = this.#stop(started, execution.id);
      };
      if (execution.stop.aborted) stop();
      else execution.stop.addEventListener("abort", stop);
      this.#exitCode = await exitCode;
      execution.stop.removeEventListener("abort", stop);
      execution.ended();
      await stopping;

      await drainAll(streams);
      await Promise.all(streams.map((stream) => stream.retire(this.#options.lateOutput)));
      const after = this.#interpreter.read(status.content(), family.marker);
      this.cwd = after.cwd;
      this.snapshot = after.snapshot ?? this.snapshot;
      this.#exitCode = after.exitCode ?? this.#exitCode;
      if (!after.snapshot) execution.note(after.cwd === undefined ? STATE_NOT_SAVED : STATE_TOO_LARGE);
      return this.#exitCode;
    } finally {
      status.close();
    }
  }

  async startJob(request: JobRequest): Promise<StartedJob> {
    const { pid, exitCode, streams, group } = await this.#start(request, undefined);
    // A job waits for all that it starts, so anything that is left after a failure belongs to a job that was killed.
    void Promise.all([group, exitCode]).then(
      ([id, code]) => code !== 0 && this.#interpreter.groups?.signal(id, "KILL"),
      () => {},
    );
    const retire = (): void => {
      for (const stream of streams) void stream.retire(request.output);
    };
    retire();
    return { pid, exitCode: exitCode.finally(retire), inGroup: ({ session }) => session === pid };
  }

  close(): void {
    this.#interpreter.groups?.close();
  }

  async #start(task: Pick<Execution, "id" | "command" | "cwd">, statusPath: string | undefined): Promise<Started> {
    const { workspace, files, family } = this.#link;
    const interpreter = this.#interpreter;
    // Node cannot spawn in a folder whose name is not UTF-8, so the interpreter starts at the root and changes to it
    // itself.
    const opaque = task.cwd === this.snapshot?.cwd && task.cwd.includes("\uFFFD");
    const existing = opaque ? workspace.root : await nearestFolder(workspace, task.cwd);
    const cwd = opaque ? task.cwd : existing;
    const command = await files.script(
      `${task.command}\n`.replaceAll("\n", interpreter.lineEnd),
      interpreter.extension,
    );
    const state = { env: this.#options.env, snapshot: this.snapshot, exitCode: this.#exitCode };
    const spawn = { id: task.id, marker: family.marker, commandPath: command.path, statusPath, cwd, ...state };
    const script = await files.script(interpreter.script(spawn), interpreter.extension);
    const argv = (await workspace.launch?.(interpreter.argv(script.path), existing)) ?? [];

    // Node's own pipes are sockets, on which `>/dev/stderr` fails.
    const fifos = hostSystem.posix ? [await files.fifo(), await files.fifo()] : undefined;
    const ends = fifos?.map(({ path }) => openFifo(path, constants.O_WRONLY));
    const stdio: StdioOptions = ["ignore", ...(ends ?? (["pipe", "pipe"] as const))];
    const options = { ...interpreter.spawnOptions, cwd: existing, env: interpreter.env(spawn), stdio };
    const { child, exitCode } = family.spawn(argv, task.id, options);
    for (const fd of ends ?? []) closeSync(fd);
    const { groups } = interpreter;
    let noteGroup: ((line: string) => void) | undefined;
    const group = new Promise<number>((resolve) => {
      if (groups) noteGroup = (line) => Number(line) > 1 && resolve(Number(line));
    });
    void group.then((id) => groups?.add(id));
    const streams: OutputStream[] = fifos ?? [
      new ChildOutput(child.stdout as Socket, noteGroup),
      new ChildOutput(child.stderr as Socket),
    ];
    // Git Bash reports that a signal has ended it in the second byte of its exit code.
    const ended = exitCode
      .then((code) => (groups && code > 255 && code % 256 === 0 ? 128 + code / 256 : code))
      .finally(() => {
        command.discard();
        script.discard();
      });
    if (child.pid === undefined) await ended;
    const running = (): boolean => child.exitCode === null && child.signalCode === null;
    return {
      pid: child.pid as number,
      exitCode: ended,
      streams: streams as [OutputStream, OutputStream],
      cwd,
      group,
      running,
    };
  }

  /** SIGTERM makes bash run its EXIT trap at once, which saves the state. */
  async #stop({ pid, group, exitCode, running }: Started, id: number): Promise<void> {
    const { groups } = this.#interpreter;
    if (groups) {
      void group.then((each) => groups.signal(each, "TERM"));
      await Promise.race([exitCode, sleep(GIT_BASH_GRACE_MS, undefined, { ref: false })]).catch(() => {});
      void group.then((each) => groups.signal(each, "KILL"));
    }
    if (!hostSystem.posix) {
      if (running()) hostSystem.killTree(pid);
      return;
    }
    const own = (member: ShellProcess): boolean => member.session === pid || member.commandId === id;
    return this.#link.family.terminate(
      (members) => members.filter((member) => [member, ...member.ancestors].some(own)),
      "SIGTERM",
    );
  }
}

async function nearestFolder(workspace: Workspace, path: string): Promise<string> {
  const found = await workspace.stat(path).catch(() => undefined);
  return found?.kind === "directory" || dirname(path) === path ? path : nearestFolder(workspace, dirname(path));
}

/** Where an interpreter writes its state. A FIFO is bound by neither a full disk nor `ulimit -f`; Windows has none. */
async function openStatus(files: PrivateFiles): Promise<{ path: string; content(): Buffer; close(): void }> {
  if (!hostSystem.posix) {
    // cmd.exe cannot write to a file that another process has open for writing, so only its name is kept.
    const file = await files.file("");
    file.discard();
    const { path } = file;
    const isUsable = (): boolean => (statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) <= MAX_STATUS_BYTES;
    return { path, content: () => (isUsable() ? readFileSync(path) : Buffer.alloc(0)), close: () => remove(path) };
  }
  const fifo = await files.fifo();
  const chunks: Buffer[] = [];
  let size = 0;
  fifo.attach((chunk) => {
    size += chunk.length;
    if (size <= MAX_STATUS_BYTES) chunks.push(Buffer.from(chunk));
  });
  const content = (): Buffer => {
    fifo.drain();
    return Buffer.concat(chunks);
  };
  return { path: fifo.path, content, close: () => fifo.close() };
}
