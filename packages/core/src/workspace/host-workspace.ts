import { realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { release, userInfo } from "node:os";
import { forwardAbort } from "../abort.ts";
import type { RestorableFiles } from "./files.ts";
import { hostSystem } from "./host/index.ts";
import { windowsEnvironment } from "./host/windows-git-bash.ts";
import { NetworkShares } from "./host/windows-shares.ts";
import { HostFiles } from "./host-files.ts";
import { installedPrograms } from "./installed-programs.ts";
import { runProcess } from "./run-process.ts";
import { makeTemporaryFolder } from "./temporary-folder.ts";
import type { Environment, RunOptions, RunResult, SystemInfo, Workspace } from "./workspace.ts";

export interface HostWorkspaceOptions {
  /** Defaults to the process's directory. */
  root?: string;
  /** Defaults to the process's environment. */
  env?: Environment;
}

/** The user's own machine, unconfined. */
export class HostWorkspace extends HostFiles implements Workspace {
  readonly id: string = "local";
  readonly root: string;
  readonly env: Environment;
  readonly confined: boolean = false;
  readonly unconfined: RestorableFiles = this;
  readonly #running = new Set<AbortController>();
  #scratch: string | undefined;
  #system: SystemInfo | undefined;

  constructor({ root = process.cwd(), env = process.env }: HostWorkspaceOptions = {}) {
    super();
    // Only the native call also expands the short names of Windows, such as PROGRA~1, as `realPath` does.
    this.root = realpathSync.native(root);
    this.env = hostSystem.posix ? { ...env } : windowsEnvironment(env);
    if (hostSystem.posix) return;
    this.shares = new NetworkShares();
    const { HOME = "", TEMP = "", PATH = "" } = this.env;
    for (const folder of [this.root, HOME, TEMP, ...PATH.split(";")]) this.shares.allow(folder);
  }

  get system(): SystemInfo {
    const { platform } = process;
    this.#system ??= {
      platform,
      release: release(),
      user: userName(this.env),
      uid: process.getuid?.(),
      clockOffsetMs: 0,
    };
    return this.#system;
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    options.signal?.throwIfAborted();
    const stop = new AbortController();
    const unlink = forwardAbort(options.signal, stop);
    this.#running.add(stop);
    try {
      const { cwd = this.root, env = this.env } = options;
      return await runProcess(argv, { ...options, cwd, env, signal: stop.signal });
    } finally {
      this.#running.delete(stop);
      unlink();
    }
  }

  async launch(argv: readonly string[], _cwd: string): Promise<string[]> {
    return [...argv];
  }

  async scratch(): Promise<string> {
    this.#scratch ??= makeTemporaryFolder();
    return this.#scratch;
  }

  async close(): Promise<void> {
    for (const stop of this.#running) stop.abort();
    const scratch = this.#scratch;
    this.#scratch = undefined;
    if (scratch !== undefined) await rm(scratch, { recursive: true, force: true, maxRetries: 2 });
  }

  protected async findCp(): Promise<string | undefined> {
    return (await installedPrograms(this)).find("cp");
  }
}

function userName(env: Environment): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return env.USER ?? "unknown";
  }
}
