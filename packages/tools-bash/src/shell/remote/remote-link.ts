import { type Pipes, untilAborted } from "@gaia/core";
import { filePrefix, hideScriptPaths, randomName } from "../file-names.ts";
import type { OutputPipe, Script, ShellLink, SupervisorOptions, SupervisorProcess } from "../link.ts";
import { RemoteFamily } from "./remote-family.ts";
import { RemoteOutput } from "./remote-output.ts";
import { startRemoteSupervisor } from "./remote-supervisor.ts";

/** Reaches a shell on another machine, through its workspace's pipes. That shell has a terminal only if a user is there. */
export class RemoteLink implements ShellLink {
  readonly family: RemoteFamily = new RemoteFamily(() => this.#pipes);
  readonly #connect: () => Promise<Pipes>;
  readonly #prefix = filePrefix();
  /** The prefix in each folder that has held a script. */
  readonly #scriptPrefixes = new Set<string>();
  #pipes: Pipes;
  #release: () => void = () => {};

  static async open(connect: () => Promise<Pipes>): Promise<RemoteLink> {
    return new RemoteLink(connect, await connect());
  }

  private constructor(connect: () => Promise<Pipes>, pipes: Pipes) {
    this.#connect = connect;
    this.#pipes = pipes;
  }

  get lost(): AbortSignal {
    return this.#pipes.lost;
  }

  async reconnect(stop: AbortSignal): Promise<void> {
    this.#pipes = await untilAborted(this.#connect(), stop);
    this.#release = this.#pipes.hold();
  }

  hold(): () => void {
    this.#release = this.#pipes.hold();
    return () => this.#release();
  }

  async script(content: string | Uint8Array): Promise<Script> {
    const [pipes, random] = [this.#pipes, randomName()];
    const path = await pipes.makeFile(this.#prefix + random, Buffer.from(content));
    this.#scriptPrefixes.add(path.slice(0, -random.length));
    // What cannot be removed now goes when the connection ends.
    return { path, discard: () => void pipes.remove(this.#prefix + random).catch(() => {}) };
  }

  async output(): Promise<OutputPipe> {
    const [path = ""] = await this.#makeFifos(1);
    return RemoteOutput.open(this.#pipes, path);
  }

  async startSupervisor(options: SupervisorOptions): Promise<SupervisorProcess> {
    const [fifos, script] = await Promise.all([this.#makeFifos(options.attended ? 5 : 3), this.script("")]);
    const [starts = "", status = "", control = "", ...terminalFifos] = fifos;
    const paths = { starts, status, control };
    return startRemoteSupervisor(this.#pipes, this.family, { ...options, paths, terminalFifos, script });
  }

  hideScriptPaths(text: string): string {
    return hideScriptPaths(text, [...this.#scriptPrefixes]);
  }

  removeFiles(): Promise<void> {
    return this.#pipes.remove(this.#prefix);
  }

  #makeFifos(count: number): Promise<string[]> {
    return this.#pipes.makeFifos(Array.from({ length: count }, () => this.#prefix + randomName()));
  }
}
