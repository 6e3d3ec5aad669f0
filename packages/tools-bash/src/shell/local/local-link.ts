import type { Workspace } from "@gaia/core";
import { hideScriptPaths } from "../file-names.ts";
import type { OutputPipe, Script, ShellLink, SupervisorOptions, SupervisorProcess } from "../link.ts";
import { LocalFamily } from "./local-family.ts";
import { LocalSupervisor } from "./local-supervisor.ts";
import type { PrivateFiles } from "./private-files.ts";
import { type PtyBinding, Terminal } from "./terminal.ts";

const HOUR_MS = 3_600_000;

/** Reaches a shell on this machine or in its sandbox, through FIFOs that Node opens itself. It cannot be lost. */
export class LocalLink implements ShellLink {
  readonly workspace: Workspace;
  readonly files: PrivateFiles;
  readonly family: LocalFamily;
  readonly lost: AbortSignal = new AbortController().signal;
  readonly #bash: string;
  readonly #pty: PtyBinding | undefined;

  constructor(workspace: Workspace, files: PrivateFiles, bash = "bash", pty?: PtyBinding) {
    this.workspace = workspace;
    this.files = files;
    this.family = new LocalFamily(files.prefixes);
    this.#bash = bash;
    this.#pty = pty;
  }

  async reconnect(): Promise<void> {}

  hold(): () => void {
    this.family.keepWatch();
    const timer = setInterval(() => {}, HOUR_MS);
    return () => clearInterval(timer);
  }

  script(content: string | Uint8Array): Promise<Script> {
    return this.files.script(content);
  }

  output(): Promise<OutputPipe> {
    return this.files.fifo();
  }

  async startSupervisor({ args, ...options }: SupervisorOptions): Promise<SupervisorProcess> {
    const { files, workspace } = this;
    const paths = { starts: await files.fifoPath(), status: await files.fifoPath(), control: await files.fifoPath() };
    const argv = (await workspace.launch?.([this.#bash, ...args(paths)], workspace.root)) ?? [];
    const terminal = this.#pty && new Terminal(this.#pty, workspace.confined);
    return new LocalSupervisor(this.family, files, { ...options, bash: this.#bash, argv, paths, terminal });
  }

  hideScriptPaths(text: string): string {
    return hideScriptPaths(text, this.files.prefixes);
  }

  async removeFiles(): Promise<void> {
    this.files.removeAll();
  }
}
