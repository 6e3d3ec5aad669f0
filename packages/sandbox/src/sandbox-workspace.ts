import {
  checkExpected,
  type DirEntry,
  type Environment,
  type FileStat,
  type HostWorkspace,
  type Inspection,
  inspectFile,
  makeTemporaryFolder,
  type RestorableFiles,
  type RunOptions,
  type RunResult,
  type Scope,
  type SystemInfo,
  type Workspace,
  type WriteOptions,
} from "@gaia/core";
import { findBubblewrap, hostAt, isolation, runConfined } from "./bubblewrap.ts";
import { listEntries, readEntry, statMany } from "./confined-batches.ts";
import { destination, inspect, readFile, writeFile } from "./confined-files.ts";
import { FileServer } from "./file-server.ts";
import { findGit } from "./host-programs.ts";
import { projectTop } from "./mount-table.ts";
import { coversOf, describeClosed, projectCredentials } from "./project-credentials.ts";
import { removeTree } from "./remove-tree.ts";
import { SandboxSupervisor, type SupervisorOptions } from "./sandbox-supervisor.ts";
import { secretVariables, withoutSecrets } from "./secret-variables.ts";

/** How long reads trust the file server's mounts. A search makes too many of them to check before each. */
const RECHECK_MS = 1000;

export interface SandboxOptions {
  /** The working folder, which stays writable. */
  root: string;
  /** Defaults to the process's environment. Secrets are taken out of it. */
  env?: Environment;
  /** Shares the host's network, loopback included. Off by default. */
  network?: boolean;
  /** Paths to show read-only that would be out of sight, in the home folder or under /tmp. */
  readable?: readonly string[];
  /** More paths to hide, beside the usual credentials. */
  hidden?: readonly string[];
  /** Real paths that cannot be read, even where git has stored them or `showCredentials` would open them. */
  closed?: readonly string[];
  /** Leaves the project's credential files open: all of them, or those for whose `read:` rules it gives true. */
  showCredentials?: boolean | ((scope: Scope) => Promise<boolean>);
  /** The bubblewrap program. Defaults to `bwrap` on the PATH of `env`. */
  bwrap?: string;
  /** Told at once of what is taken out of a repository. Without it, that goes to stderr when the sandbox closes. */
  onWarning?: (message: string) => void;
}

/** Opens a workspace that is sandboxed by bubblewrap, or rejects with a `SandboxError`. */
export async function openSandbox(options: SandboxOptions): Promise<Workspace> {
  const host = hostAt(options.root, options.env ?? process.env);
  const bwrap = options.bwrap ?? (await findBubblewrap(host.root, host.env.PATH));
  const [top, git] = await Promise.all([projectTop(host), findGit(host.root, host.env.PATH)]);
  const { showCredentials } = options;
  const permitted = async (scope: Scope): Promise<boolean> =>
    typeof showCredentials === "function" && showCredentials(scope);
  const credentials = showCredentials === true ? undefined : await projectCredentials(host, { top, git, permitted });
  const folder = makeTemporaryFolder();
  let sandbox: SandboxWorkspace | undefined;
  try {
    const closed = [...(credentials?.closed ?? []), ...coversOf(options.closed ?? [], top)];
    sandbox = new SandboxWorkspace(host, { ...options, ...credentials, closed, bwrap, top, git, folder });
    await sandbox.stat(host.root);
    if (credentials?.closed.length) options.onWarning?.(describeClosed(credentials.closed, top));
    return sandbox;
  } catch (error) {
    await (sandbox?.close() ?? removeTree(folder));
    throw error;
  }
}

class SandboxWorkspace implements Workspace {
  readonly id: string;
  readonly system: SystemInfo;
  readonly unconfined: RestorableFiles;
  readonly root: string;
  readonly env: Environment;
  readonly confined: boolean = true;
  readonly #host: HostWorkspace;
  readonly #bwrap: string;
  readonly #network: boolean;
  readonly #folder: string;
  readonly #supervisor: SandboxSupervisor;
  #files: { server: FileServer; fingerprint: string; checkedAt: number } | undefined;
  #closing: Promise<void> | undefined;

  constructor(host: HostWorkspace, options: SandboxOptions & SupervisorOptions & { bwrap: string }) {
    this.id = host.id;
    this.system = host.system;
    this.unconfined = host;
    this.root = host.root;
    this.env = withoutSecrets(host.env);
    this.#host = host;
    this.#bwrap = options.bwrap;
    this.#network = options.network ?? false;
    this.#folder = options.folder;
    this.#supervisor = new SandboxSupervisor(host, options);
  }

  async stat(path: string, { followLinks = true }: { followLinks?: boolean } = {}): Promise<FileStat | undefined> {
    return inspect(this.#server(RECHECK_MS), path, followLinks);
  }

  async realPath(path: string): Promise<string> {
    const server = this.#server(RECHECK_MS);
    const release = server.hold();
    return destination(server, path).finally(release);
  }

  async list(path: string): Promise<DirEntry[]> {
    return this.#server(RECHECK_MS).call("list", path);
  }

  async *read(path: string): AsyncIterable<Uint8Array> {
    yield* readFile(this.#server(RECHECK_MS), path);
  }

  async write(path: string, content: Uint8Array, options: WriteOptions = {}): Promise<void> {
    await this.#supervisor.write(await this.realPath(path), async () => {
      await checkExpected(this, path, options);
      await writeFile(this.#server(0), path, content, options.executable ? 0o777 : 0o666);
    });
  }

  inspect(path: string, maxBytes: number): Promise<Inspection> {
    return inspectFile(this, path, maxBytes);
  }

  async statMany(paths: readonly string[]): Promise<(FileStat | undefined | Error)[]> {
    return statMany(this.#server(RECHECK_MS), paths);
  }

  async listMany(
    folders: readonly string[],
    { stats = false }: { stats?: boolean } = {},
  ): Promise<(DirEntry[] | Error)[]> {
    const server = this.#server(RECHECK_MS);
    return Promise.all(folders.map((folder) => listEntries(server, folder, stats)));
  }

  async *readMany(paths: readonly string[], maxBytes: number): AsyncIterable<Uint8Array | Error> {
    for (const path of paths) yield await readEntry(this.#server(RECHECK_MS), path, maxBytes);
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const { cwd = this.root, env = this.env } = options;
    this.#checkOpen();
    return this.#supervisor.around(() =>
      runConfined(this.#host, this.#prefix(this.#network), argv, { ...options, cwd, env }),
    );
  }

  async launch(argv: readonly string[], cwd: string): Promise<string[]> {
    // Not bubblewrap's --unsetenv: its own environment can be read from the inside, as that of process 1.
    const secrets = new Set([...secretVariables(this.#host.env), ...secretVariables(process.env)]);
    const unset = [...secrets].filter((name) => !(name in this.env)).flatMap((name) => ["-u", name]);
    this.#checkOpen();
    const mounts = await this.#supervisor.launchArguments();
    return [
      "/usr/bin/env",
      ...unset,
      this.#bwrap,
      ...isolation(this.#network),
      ...mounts,
      "--chdir",
      cwd,
      "--",
      ...argv,
    ];
  }

  /** Runs `work`, then sweeps the repositories. The notes say what was removed from them since the last call. */
  async supervise<Value>(work: () => Promise<Value>, onNote: (note: string) => void): Promise<Value> {
    const value = await (this.#closing ? work() : this.#supervisor.around(work));
    for (const note of this.#supervisor.takeNotes()) onNote(note);
    return value;
  }

  async scratch(): Promise<string> {
    return this.#supervisor.scratch;
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      await this.#supervisor.close(() => Promise.all([this.#host.close(), this.#files?.server.stop()]));
      await removeTree(this.#folder);
    })();
    return this.#closing;
  }

  #prefix(network: boolean): string[] {
    this.#checkOpen();
    return [this.#bwrap, ...isolation(network), ...this.#supervisor.arguments()];
  }

  #checkOpen(): void {
    if (this.#closing) throw new Error("The sandbox is closed.");
  }

  /** A file server whose mounts were right at most `maxAgeMs` ago. */
  #server(maxAgeMs: number): FileServer {
    const current = this.#files?.server.alive ? this.#files : undefined;
    if (current && performance.now() - current.checkedAt < maxAgeMs) return current.server;
    this.#checkOpen();
    const fingerprint = this.#supervisor.fingerprint();
    const server = current?.fingerprint === fingerprint ? current.server : new FileServer(this.#prefix(false));
    if (server !== current?.server) current?.server.retire();
    this.#files = { server, fingerprint, checkedAt: performance.now() };
    return server;
  }
}
