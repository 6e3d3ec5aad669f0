import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type DirEntry,
  type Environment,
  type FileStat,
  findProjectRoot,
  type HostWorkspace,
  homeFolder,
  isInside,
  type RunOptions,
  type RunResult,
  type Workspace,
} from "@gaia/core";
import { findBubblewrap, hostAt, isolation, runConfined } from "./bubblewrap.ts";
import { destination, inspect, readFile, writeFile } from "./confined-files.ts";
import { Fence } from "./fence.ts";
import { FileServer } from "./file-server.ts";
import { guardGit } from "./git-guard.ts";
import { resolveLinks } from "./host-paths.ts";
import { Placeholders } from "./placeholders.ts";
import { removeTree } from "./remove-tree.ts";
import { secretVariables, withoutSecrets } from "./secrets.ts";

/** How long reads trust the file server's mounts. A search makes too many of them to check before each. */
const RECHECK_MS = 1000;

export interface SandboxOptions {
  /** The working folder, which stays writable. */
  root: string;
  /** Defaults to the process's environment. Secrets are taken out of it. */
  env?: Environment;
  /** Shares the host's network, loopback included. Off by default. */
  network?: boolean;
  /** Paths to show read-only that would be out of sight, such as programs under /tmp. */
  readable?: readonly string[];
  /** More paths to hide, beside the usual credentials. */
  hidden?: readonly string[];
  /** The bubblewrap program. Defaults to `bwrap` on the PATH of `env`. */
  bwrap?: string;
}

/** Opens a workspace that is fenced in by bubblewrap, or rejects with a `SandboxError`. */
export async function openSandbox(options: SandboxOptions): Promise<Workspace> {
  const host = hostAt(options.root, options.env ?? process.env);
  const bwrap = options.bwrap ?? (await findBubblewrap(host.root, host.env.PATH));
  const sandbox = new SandboxWorkspace(host, await findProjectRoot(host), { ...options, bwrap });
  try {
    await sandbox.stat(host.root);
    return sandbox;
  } catch (error) {
    await sandbox.close();
    throw error;
  }
}

class SandboxWorkspace implements Workspace {
  readonly root: string;
  readonly env: Environment;
  readonly confined: boolean = true;
  readonly #host: HostWorkspace;
  readonly #bwrap: string;
  readonly #network: boolean;
  readonly #folder: string;
  readonly #scratch: string;
  readonly #placeholders: Placeholders;
  readonly #fence: Fence;
  #files: { server: FileServer; fingerprint: string; checkedAt: number } | undefined;
  #closing: Promise<void> | undefined;

  constructor(host: HostWorkspace, top: string, options: SandboxOptions & { bwrap: string }) {
    this.root = host.root;
    this.env = withoutSecrets(host.env);
    this.#host = host;
    this.#bwrap = options.bwrap;
    this.#network = options.network ?? false;
    this.#folder = realpathSync(mkdtempSync(join(tmpdir(), "gaia-")));
    this.#scratch = join(this.#folder, "scratch");
    mkdirSync(this.#scratch, { mode: 0o700 });

    const home = homeFolder(host);
    const git = guardGit(top, home);
    const writable = [this.root, ...git.writable];
    // Were these missing from a writable home, a command could plant a login key or a saved rule.
    const wanted = [...git.placeholders, { path: join(home, ".ssh") }, { path: join(home, ".gaia") }];
    const isWritable = (path: string): boolean => writable.some((folder) => isInside(folder, path));
    this.#placeholders = new Placeholders(
      wanted.map((each) => ({ ...each, path: resolveLinks(each.path) })).filter(({ path }) => isWritable(path)),
    );
    this.#placeholders.make({ parents: true });
    this.#fence = new Fence({
      top,
      env: host.env,
      folder: this.#folder,
      readable: options.readable,
      hidden: options.hidden,
      openings: [...writable, this.#scratch].map((path) => ({ kind: "write", path })),
      locked: git.locked.map(resolveLinks).filter(isWritable),
    });
  }

  async stat(path: string, { followLinks = true }: { followLinks?: boolean } = {}): Promise<FileStat | undefined> {
    const found = await inspect(this.#server(RECHECK_MS), path, followLinks);
    return found && { kind: found.kind, size: found.size, mode: found.mode, mtimeMs: found.mtimeMs };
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

  async write(path: string, content: Uint8Array): Promise<void> {
    await writeFile(this.#server(0), path, content);
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const { cwd = this.root, env = this.env } = options;
    return runConfined(this.#host, this.#prefix(this.#network), argv, { ...options, cwd, env });
  }

  async launch(argv: readonly string[], cwd: string): Promise<string[]> {
    // Not bubblewrap's --unsetenv: its own environment can be read from the inside, as that of process 1.
    const secrets = new Set([...secretVariables(this.#host.env), ...secretVariables(process.env)]);
    const unset = [...secrets].filter((name) => !(name in this.env)).flatMap((name) => ["-u", name]);
    return ["/usr/bin/env", ...unset, ...this.#prefix(this.#network), "--chdir", cwd, "--", ...argv];
  }

  async scratch(): Promise<string> {
    return this.#scratch;
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      await Promise.all([this.#host.close(), this.#files?.server.stop()]);
      this.#placeholders.remove(this.#scratch);
      await removeTree(this.#folder);
    })();
    return this.#closing;
  }

  #prefix(network: boolean): string[] {
    this.#prepare();
    return [this.#bwrap, ...isolation(network), ...this.#fence.arguments()];
  }

  #prepare(): void {
    if (this.#closing) throw new Error("The sandbox is closed.");
    this.#placeholders.make({ parents: false });
  }

  /** A file server whose mounts were right at most `maxAgeMs` ago. */
  #server(maxAgeMs: number): FileServer {
    const current = this.#files?.server.alive ? this.#files : undefined;
    if (current && performance.now() - current.checkedAt < maxAgeMs) return current.server;
    this.#prepare();
    const fingerprint = this.#fence.fingerprint();
    const server = current?.fingerprint === fingerprint ? current.server : new FileServer(this.#prefix(false));
    if (server !== current?.server) current?.server.retire();
    this.#files = { server, fingerprint, checkedAt: performance.now() };
    return server;
  }
}
