import {
  type Environment,
  HostWorkspace,
  installedPrograms,
  type Pipes,
  type RestorableFiles,
  type RunOptions,
  type RunResult,
  type SystemInfo,
  untilAborted,
  type Workspace,
} from "@gaia/core";
import { type ConnectOptions, connect, type Link } from "./connect.ts";
import { pinTarget } from "./pin-target.ts";
import { RemoteFiles } from "./remote-files.ts";
import { RemotePipes } from "./remote-pipes.ts";
import { runRemotely } from "./remote-run.ts";
import { ask } from "./requests.ts";
import type { Target } from "./targets.ts";

const SILENCE_MS = 30_000;

export interface RemoteOptions {
  /** The environment of what runs here, such as ssh and ShellCheck. Defaults to the process's. None of it is sent. */
  env?: Environment;
  /** Lets ssh ask at the terminal for a password or about a new host key, on the first connection alone. */
  prompt?: boolean;
  /** How long the target may be silent before the link counts as dropped. Defaults to 30 seconds. */
  silenceMs?: number;
  /** Gives up on connecting. */
  signal?: AbortSignal;
}

/** Opens a workspace on another machine, or rejects with a `RemoteError`. It never falls back to the local machine. */
export async function openRemote(named: Target, options: RemoteOptions = {}): Promise<Workspace> {
  const { env, prompt = false, silenceMs = SILENCE_MS, signal } = options;
  const target = await pinTarget(named, { env, signal });
  const host = new HostWorkspace({ env });
  const programs = await installedPrograms(host);
  const link = await connect({ target, programs, prompt, silenceMs, signal });
  return new RemoteWorkspace(new Links(link, { target, programs, prompt: false, silenceMs }), target, host);
}

/** The current link to a target. One that has dropped is replaced when it is next needed. */
class Links {
  current: Link;
  readonly #options: ConnectOptions;
  readonly #closed = new AbortController();
  #connecting: Promise<Link> | undefined;

  constructor(first: Link, options: ConnectOptions) {
    this.current = first;
    this.#options = options;
  }

  async working(): Promise<Link> {
    const { signal } = this.#closed;
    signal.throwIfAborted();
    if (this.current.connection.alive) return this.current;
    this.#connecting ??= connect({ ...this.#options, previous: this.current, signal })
      .then((link) => {
        this.current = link;
        return link;
      })
      .finally(() => {
        this.#connecting = undefined;
      });
    return this.#connecting;
  }

  async close(): Promise<void> {
    this.#closed.abort(new DOMException("The workspace has been closed.", "AbortError"));
    await this.#connecting?.catch(() => {});
    await this.current.connection.close();
  }
}

class RemoteWorkspace extends RemoteFiles implements Workspace {
  readonly id: string;
  readonly target: string;
  readonly host: Workspace;
  readonly root: string;
  readonly env: Environment;
  readonly system: SystemInfo;
  readonly confined: boolean = false;
  readonly unconfined: RestorableFiles = this;
  readonly #links: Links;
  #lastSlot = 0;

  constructor(links: Links, { id, label }: Target, host: Workspace) {
    super(async () => (await links.working()).connection);
    this.id = id;
    this.target = label;
    this.host = host;
    ({ root: this.root, env: this.env, system: this.system } = links.current);
    this.#links = links;
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const { cwd = this.root, env = this.env, signal } = options;
    const { connection } = await (signal ? untilAborted(this.#links.working(), signal) : this.#links.working());
    signal?.throwIfAborted();
    return runRemotely(connection, argv, { ...options, cwd, env });
  }

  async pipes(): Promise<Pipes> {
    const { connection, bash } = await this.#links.working();
    return new RemotePipes(connection, bash, ++this.#lastSlot);
  }

  /** Asks each time, since a command or a cleaner may have removed the folder. */
  async scratch(): Promise<string> {
    const [folder = ""] = await ask((await this.#links.working()).connection, ["work_folder"], "the scratch folder");
    return folder;
  }

  async close(): Promise<void> {
    await Promise.all([this.#links.close(), this.host.close()]);
  }
}
