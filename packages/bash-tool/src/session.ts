import { posix } from "node:path";
import { inTime } from "./deadline.ts";
import { type Adapted, type AnySandbox, adaptSandbox } from "./sandboxes/adapt.ts";
import type { CommandResult, Sandbox } from "./sandboxes/sandbox.ts";
import { enterFolder, quote } from "./shell-text.ts";
import { placeIn } from "./upload/collect.ts";
import type { Upload } from "./upload/host-file.ts";

const UPLOAD_BATCH = 20;

export interface SessionOptions {
  destination: string | undefined;
  uploads: readonly Upload[];
  timeoutMs: number;
}

/** A sandbox that has its files, and the folder in which the tools work. */
export class Session {
  readonly sandbox: Sandbox;
  readonly isJustBash: boolean;
  readonly destination: string;

  private constructor({ sandbox, isJustBash }: Adapted, destination: string) {
    this.sandbox = sandbox;
    this.isJustBash = isJustBash;
    this.destination = destination;
  }

  static async open(given: AnySandbox, { destination, uploads, timeoutMs }: SessionOptions): Promise<Session> {
    const adapted = adaptSandbox(given);
    const current = await adapted.sandbox.currentDirectory?.();
    const session = new Session(adapted, posix.resolve(current ?? adapted.home, destination ?? current ?? "workspace"));
    const placed = uploads.map((file) => ({ ...file, path: placeIn(session.destination, file.path) }));
    if (current !== undefined && current !== session.destination) {
      await inTime({ timeoutMs }, "Entering the destination", (signal) =>
        session.#mustRun(enterFolder(session.destination), signal),
      );
    }
    for (let start = 0; start < placed.length; start += UPLOAD_BATCH) {
      const batch = placed.slice(start, start + UPLOAD_BATCH);
      await inTime({ timeoutMs }, "Uploading files", (signal) => session.#upload(batch, signal));
    }
    return session;
  }

  /** Whether the directory, variables and functions carry over from one command to the next. */
  get keepsState(): boolean {
    return this.sandbox.currentDirectory !== undefined;
  }

  /** Runs a command in the working directory. The prefix shares its first line, so line numbers stay right. */
  run(command: string, signal: AbortSignal): Promise<CommandResult> {
    const text = this.keepsState ? command : `${enterFolder(this.destination)} || exit; ${command}`;
    return this.sandbox.executeCommand(text, { signal });
  }

  /** The absolute form of a path that the model gave. */
  async resolve(path: string): Promise<string> {
    return posix.resolve((await this.sandbox.currentDirectory?.()) ?? this.destination, path);
  }

  /** Whether a path exists (`-e`) or is executable (`-x`). */
  async test(flag: "-e" | "-x", path: string, signal: AbortSignal): Promise<boolean> {
    return (await this.sandbox.executeCommand(`test ${flag} ${quote(path)}`, { signal })).exitCode === 0;
  }

  /** `writeFiles` has no way to carry a mode, so this works alike on every kind of sandbox. */
  async makeExecutable(paths: readonly string[], signal: AbortSignal): Promise<void> {
    if (paths.length > 0) await this.#mustRun(`chmod +x ${paths.map(quote).join(" ")}`, signal);
  }

  async #upload(batch: readonly Upload[], signal: AbortSignal): Promise<void> {
    const files = await Promise.all(batch.map(async ({ path, read }) => ({ path, content: await read() })));
    await this.sandbox.writeFiles(files);
    const programs = batch.filter(({ executable }) => executable).map(({ path }) => path);
    await this.makeExecutable(programs, signal);
  }

  async #mustRun(command: string, signal: AbortSignal): Promise<void> {
    const { exitCode, stderr } = await this.sandbox.executeCommand(command, { signal });
    if (exitCode !== 0)
      throw new Error(`The sandbox failed to run \`${command}\` (exit ${exitCode}): ${stderr.trim()}`);
  }
}
