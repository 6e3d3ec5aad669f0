import { realpath, stat } from "node:fs/promises";
import type { McpServer, SessionInfo } from "@agentclientprotocol/sdk";
import {
  type CommonFlags,
  type Config,
  createModel,
  type McpServerConfig,
  openSession,
  openWorkspace,
  optionsFromFlags,
  sessionStore,
  targetId,
  withSessionModel,
} from "@gaia/bash-agent";
import { type ChatModel, describeError, type Session, SessionError } from "@gaia/core";
import { isAbsolute } from "@gaia/core/path";
import { Editor, type EditorConnection } from "./editor.ts";
import { EditorSession } from "./editor-session.ts";
import { protocolError } from "./errors.ts";

export type Flags = CommonFlags & { debug?: boolean };

interface SessionParams {
  cwd: string;
  mcpServers?: McpServer[];
}

/** The sessions that the editor has open. They are stored as the CLI's are, so each can resume the other's. */
export class Sessions {
  readonly #flags: Flags;
  readonly #connection: () => EditorConnection;
  readonly #open = new Map<string, EditorSession>();
  /** Sessions with the same settings share a model, so that the embedded engine loads its weights once. */
  readonly #models = new Map<string, ChatModel>();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #shutdown = new AbortController();

  constructor(flags: Flags, connection: () => EditorConnection) {
    this.#flags = flags;
    this.#connection = connection;
  }

  get(id: string): EditorSession {
    const session = this.#open.get(id);
    if (!session) throw protocolError("notFound", `The session ${JSON.stringify(id)} is not open. Load it first.`);
    return session;
  }

  /** Starts a new session, or resumes a saved one. */
  open(params: SessionParams, saved?: { id: string; replay?: boolean }): Promise<EditorSession> {
    return this.#track(this.#start(params, saved));
  }

  async list(cwd: string | null | undefined): Promise<SessionInfo[]> {
    const folder = cwd ? await realFolder(cwd) : undefined;
    const { config, target } = optionsFromFlags(this.#flags, { folder });
    const saved = await sessionStore(config, await targetId(target)).list();
    return saved.flatMap(({ id, folder: own, preview, timestamp, problem }) =>
      problem || own === undefined || (folder && !target && own !== folder)
        ? []
        : { sessionId: id, cwd: cwd ?? own, title: preview, updatedAt: timestamp },
    );
  }

  cancel(id: string): void {
    this.#open.get(id)?.cancel();
  }

  close(id: string): Promise<void> {
    const session = this.get(id);
    this.#open.delete(id);
    return this.#track(session.close());
  }

  async closeAll(): Promise<void> {
    this.#shutdown.abort();
    await Promise.allSettled(this.#pending);
    await Promise.allSettled([...this.#open.keys()].map((id) => this.close(id)));
    await Promise.allSettled([...this.#models.values()].map((model) => model.close?.()));
  }

  #track<Value>(work: Promise<Value>): Promise<Value> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }

  async #start(
    { cwd, mcpServers = [] }: SessionParams,
    saved?: { id: string; replay?: boolean },
  ): Promise<EditorSession> {
    const folder = await realFolder(cwd);
    const { settings, warnings: ignored, ...options } = optionsFromFlags(this.#flags, { folder });
    const warnings = [...ignored];
    const servers = serverConfigs(mcpServers, warnings);
    // An editor may reload an open session with another folder or other servers. If it is empty, closing it deletes
    // its file, so it is created again below.
    const earlier = saved && this.#open.get(saved.id);
    if (earlier) await this.close(earlier.id);

    // `prompt` is not set, so ssh never asks for a password: any terminal here belongs to the editor.
    const remote = options.target && (await openWorkspace({ target: options.target, signal: this.#shutdown.signal }));
    try {
      const root = remote?.root ?? folder;
      const store = sessionStore(options.config, remote?.id);
      const log =
        saved && !earlier?.isEmpty
          ? await openSession(store, saved.id)
          : await store
              .create({ id: saved?.id, folder: root })
              .catch((error: unknown) => unsavedSession(error, remote?.id));
      warnings.push(...log.warnings);
      if (log.folder !== undefined && log.folder !== root)
        warnings.push(`This session was started in ${log.folder}; it goes on here, in ${root}.`);
      const config = withSessionModel(options.config, settings, log);
      const editor = new Editor(this.#connection(), log.id, this.#flags.debug);
      const session = await EditorSession.open(editor, {
        ...options,
        config,
        cwd,
        root,
        warnings,
        workspace: remote,
        session: log,
        model: this.#model(config),
        mcpServers: servers,
      });
      this.#open.set(session.id, session);
      if (saved?.replay) session.replay();
      // The editor knows nothing of a new session until it has the reply.
      setImmediate(() => session.announceCommands());
      return session;
    } catch (error) {
      await remote?.close();
      throw error;
    }
  }

  #model(config: Config): ChatModel {
    const key = JSON.stringify(config);
    const model = this.#models.get(key) ?? createModel(config);
    this.#models.set(key, model);
    return model;
  }
}

async function realFolder(cwd: string): Promise<string> {
  try {
    if (!isAbsolute(cwd)) throw new Error("it is not an absolute path");
    if (!(await stat(cwd)).isDirectory()) throw new Error("it is not a folder");
    return await realpath(cwd);
  } catch (error) {
    throw protocolError("badRequest", `${JSON.stringify(cwd)} cannot be a session's folder: ${describeError(error)}.`);
  }
}

/** A session that is kept only in memory, so that the agent still works when the disk is full. */
function unsavedSession(error: unknown, machine: string | undefined): Session {
  if (!(error instanceof SessionError)) throw error;
  const [id, warnings] = [`unsaved-${crypto.randomUUID()}`, [`${error.message} This conversation will not be saved.`]];
  return { id, machine, folder: undefined, entries: [], warnings, unsaved: true, append: () => {}, close: () => {} };
}

function serverConfigs(servers: readonly McpServer[], warnings: string[]): Record<string, McpServerConfig> {
  const asObject = (pairs: { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  const entries = servers.flatMap((server): [string, McpServerConfig][] => {
    if ("command" in server)
      return [[server.name, { command: server.command, args: server.args, env: asObject(server.env) }]];
    if (server.type === "http") return [[server.name, { url: server.url, headers: asObject(server.headers) }]];
    warnings.push(`The MCP server ${server.name} is left out: it uses SSE, and only stdio and streamable HTTP work.`);
    return [];
  });
  return Object.fromEntries(entries);
}
