import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { describeError, type Environment, untilAborted } from "@gaia/core";
import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import type { Connection } from "./connection.ts";
import { mapTexts, parseServerConfig, type ResolvedConfig, resolveConfig } from "./server-config.ts";
import { type ListedTool, readToolCache, writeToolCache } from "./tool-cache.ts";

/** A name that could not be typed in a rule, or shown on one line, is left out. */
const USABLE_TOOL_NAME = /^[^\p{C}\p{Z}]{1,128}$/u;

export interface McpServerOptions {
  /** What `${VAR}` is filled in from. Without it, the entry is taken as written. */
  variables?: Environment | undefined;
  /** What a program's minimal environment is picked from. Defaults to the process's. */
  env?: Environment | undefined;
  /** Where a program starts, and what its `cwd` is relative to. Defaults to the process's directory. */
  folder?: string | undefined;
  /** Keeps the list of tools between runs, so that a search need not start the server. */
  cacheFolder?: string | undefined;
}

/** A server's name as it stands in those of its tools. It never holds `__`, so it is plain where it ends. */
export function serverId(name: string): string {
  return (
    name
      .replace(/[^\p{L}\p{N}-]+/gu, "_")
      .slice(0, 64)
      .replace(/^_|_$/g, "") || "server"
  );
}

/** One MCP server. It is started when it is first needed, and again if it has gone. Conversations can share it. */
export class McpServer {
  readonly name: string;
  /** `mcp__memory`: what the names of its tools start with, and what a rule for all of them names. */
  readonly namespace: string;
  /** Undefined if the entry is wrong. */
  readonly transport: "stdio" | "http" | undefined;
  readonly #env: Environment;
  readonly #resolved: ResolvedConfig | undefined;
  readonly #cacheFile: string | undefined;
  #problem: string | undefined;
  #tools: ListedTool[] | undefined;
  #connection: Connection | undefined;
  #starting: Promise<Connection> | undefined;
  #relisting: Promise<void> = Promise.resolve();
  #relistQueued = false;
  #closed = false;

  /** `entry` is a value of `mcpServers`. A mistake in it is not thrown here, but by every use of this server. */
  constructor(name: string, entry: unknown, options: McpServerOptions = {}) {
    const { variables, env = process.env, folder = ".", cacheFolder } = options;
    this.name = serverId(name);
    this.namespace = `mcp__${this.name}`;
    this.#env = env;
    try {
      const written = parseServerConfig(entry);
      const { config, redact } = resolveConfig(written, variables);
      this.transport = "url" in config ? "http" : "stdio";
      this.#resolved = {
        config: "url" in config ? config : { ...config, cwd: resolve(folder, config.cwd ?? "") },
        redact,
      };
      const key = createHash("sha256").update(JSON.stringify(written)).digest("hex").slice(0, 32);
      this.#cacheFile = cacheFolder && join(cacheFolder, `${key}.json`);
    } catch (error) {
      this.#problem = describeError(error);
    }
  }

  get state(): "not started" | "starting" | "running" | "failed" {
    if (this.#starting) return "starting";
    if (this.#connection?.open) return "running";
    return this.problem === undefined ? "not started" : "failed";
  }

  /** Why it has failed, as a clause. */
  get problem(): string | undefined {
    return this.#problem ?? this.#connection?.failure;
  }

  /** Its tools, if they are known without starting it. */
  async knownTools(): Promise<ListedTool[] | undefined> {
    const cached = !this.#tools && this.#cacheFile ? await readToolCache(this.#cacheFile) : undefined;
    this.#tools ??= cached;
    await this.#relisting;
    return this.#tools;
  }

  /** Starts it unless it runs, and gives the tools that it has now. */
  async start(signal: AbortSignal = new AbortController().signal): Promise<ListedTool[]> {
    await this.#connected(signal);
    return (await this.knownTools()) ?? [];
  }

  /** Calls a tool by the server's own name for it. Rejects with a sentence that says whether it may have run. */
  async call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const { SessionExpired } = await import("./connection.ts");
    for (let first = true; ; first = false) {
      const connection = await this.#connected(signal);
      try {
        return this.#redacted(await connection.call(tool, args, signal));
      } catch (error) {
        signal.throwIfAborted();
        if (!(first && error instanceof SessionExpired)) {
          throw new Error(
            `The call to the MCP server ${this.name} failed, and may have been partly done: ${describeError(error)}`,
          );
        }
        await connection.close();
      }
    }
  }

  /** Ends the server. The next use starts it again. */
  async stop(): Promise<void> {
    await this.#connection?.close();
    await this.#starting?.catch(() => {});
    await this.#connection?.close();
    await this.#relisting;
  }

  /** Ends the server for good. */
  close(): Promise<void> {
    this.#closed = true;
    return this.stop();
  }

  /** Whoever cancels stops waiting. The start goes on, since another conversation may be waiting too. */
  #connected(signal: AbortSignal): Promise<Connection> {
    signal.throwIfAborted();
    this.#starting ??= this.#connect().finally(() => {
      this.#starting = undefined;
    });
    return untilAborted(this.#starting, signal);
  }

  async #connect(): Promise<Connection> {
    if (this.#connection && (await this.#connection.usable())) return this.#connection;
    try {
      if (!this.#resolved) throw new Error(this.#problem);
      const [{ Connection }] = await Promise.all([import("./connection.ts"), this.#connection?.close()]);
      if (this.#closed) throw new Error("it has been closed");
      this.#problem = undefined;
      const onToolsChanged = (): void => this.#relist(connection);
      const connection: Connection = new Connection({ ...this.#resolved, env: this.#env, onToolsChanged });
      this.#connection = connection;
      await this.#keep(await connection.start());
      return connection;
    } catch (error) {
      this.#problem = describeError(error);
      throw new Error(`The MCP server ${this.name} could not be started: ${this.#problem}`);
    }
  }

  /** However many notices come, one listing is under way and at most one waits. */
  #relist(connection: Connection): void {
    if (this.#relistQueued) return;
    this.#relistQueued = true;
    this.#relisting = Promise.allSettled([this.#relisting, this.#starting])
      .then(async () => {
        this.#relistQueued = false;
        if (connection.open) await this.#keep(await connection.listTools());
      })
      .catch(() => {});
  }

  async #keep(listed: readonly Tool[]): Promise<void> {
    const tools = listed
      .filter(({ name }) => USABLE_TOOL_NAME.test(name))
      .map(({ name, title, description = title ?? "", inputSchema, annotations }) => ({
        name,
        ...this.#redacted({ description, inputSchema }),
        readOnly: annotations?.readOnlyHint,
      }));
    this.#tools = tools;
    if (this.#cacheFile) await writeToolCache(this.#cacheFile, tools);
  }

  #redacted<Data>(data: Data): Data {
    return mapTexts(data, (this.#resolved as ResolvedConfig).redact);
  }
}
