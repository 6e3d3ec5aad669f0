import { setTimeout as sleep } from "node:timers/promises";
import { clipMiddle, describeError, type Environment, errorCode, hostSystem, untilAborted } from "@gaia/core";
import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { DEFAULT_INHERITED_ENV_VARS } from "@modelcontextprotocol/client/stdio";
import { httpTransport } from "./http-transport.ts";
import { DEFAULT_CALL_TIMEOUT_MS, DEFAULT_STARTUP_TIMEOUT_MS } from "./limits.ts";
import type { McpServerConfig, ResolvedConfig } from "./server-config.ts";
import { StdioTransport } from "./stdio-transport.ts";

const INHERITED = [
  ...DEFAULT_INHERITED_ENV_VARS,
  "LANG",
  "LC_ALL",
  "TMPDIR",
  "TZ",
  ...(hostSystem.posix ? [] : ["COMSPEC", "PATHEXT", "TMP"]),
];
const PING_TIMEOUT_MS = 3000;
const RELIST_TIMEOUT_MS = 5000;
const FAREWELL_MS = 1000;
const MAX_REASON_LENGTH = 600;

export interface ConnectionOptions extends ResolvedConfig {
  /** What a program's minimal environment is picked from. */
  env: Environment;
  onToolsChanged(): void;
}

/** The request never reached a tool, since the server has forgotten our session. */
export class SessionExpired extends Error {}

/** One session with a server. What it throws is a clause for the user, with no secret in it. */
export class Connection {
  readonly #options: ConnectionOptions;
  #client: Client | undefined;
  #transport: Transport | undefined;
  #open = false;
  #closed = false;
  /** A call was given up, so the server may be stuck in it. */
  #suspect = false;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  get open(): boolean {
    return this.#open;
  }

  /** Why a server that was running has gone. */
  get failure(): string | undefined {
    return this.#transport instanceof StdioTransport && this.#transport.failure ? this.#explain("", 0) : undefined;
  }

  /** Starts the server, and lists its tools. */
  async start(): Promise<Tool[]> {
    const { startupTimeout = DEFAULT_STARTUP_TIMEOUT_MS } = this.#options.config;
    const starting = this.#connect("legacy", startupTimeout)
      // Asking for the newer protocol first makes some older servers exit or fall silent.
      .catch(async (error: unknown) => {
        if (!/unsupported protocol version|-32022/i.test(describeError(error))) throw error;
        await this.#transport?.close();
        return this.#connect("auto", startupTimeout);
      })
      .then((client) => client.listTools(undefined, { timeout: startupTimeout }));
    try {
      return (await untilAborted(starting, AbortSignal.timeout(startupTimeout))).tools;
    } catch (error) {
      const reason = this.#explain(error, startupTimeout, "startupTimeout");
      await this.close();
      throw new Error(reason);
    }
  }

  async listTools(): Promise<Tool[]> {
    return (
      (await this.#client?.listTools(undefined, { cacheMode: "refresh", timeout: RELIST_TIMEOUT_MS }))?.tools ?? []
    );
  }

  /** Whether another call can be made. */
  async usable(): Promise<boolean> {
    if (!this.#open || !this.#suspect) return this.#open;
    // A refusal is a sign of life too.
    const stuck = await this.#client?.ping({ timeout: PING_TIMEOUT_MS }).then(() => false, isTimeout);
    this.#suspect = stuck === true;
    return this.#open && !stuck;
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const { timeout = DEFAULT_CALL_TIMEOUT_MS } = this.#options.config;
    try {
      return await (this.#client as Client).callTool({ name, arguments: args }, { signal, timeout });
    } catch (error) {
      this.#suspect ||= signal.aborted || isTimeout(error);
      signal.throwIfAborted();
      const reason = this.#explain(error, timeout);
      const status = error instanceof SdkHttpError ? error.status : undefined;
      // The protocol says 404, and many servers answer 400.
      const expired =
        this.#transport?.sessionId && (status === 404 || (status === 400 && /session/i.test(describeError(error))));
      throw expired ? new SessionExpired(reason) : new Error(reason);
    }
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const wasOpen = this.#open;
    [this.#open, this.#closed] = [false, true];
    if (wasOpen && transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(FAREWELL_MS, undefined, { ref: false })]);
    }
    await transport?.close();
  }

  async #connect(mode: "legacy" | "auto", timeout: number): Promise<Client> {
    if (this.#closed) throw new Error("it was closed");
    const client = new Client(
      { name: "gaia-bash", version: "1" },
      {
        versionNegotiation: { mode },
        logger: {},
        // Results are only read as text, so one that strays from its output schema is still of use.
        jsonSchemaValidator: {
          getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
        },
      },
    );
    client.setNotificationHandler("notifications/tools/list_changed", () => this.#options.onToolsChanged());
    client.onclose = () => {
      if (this.#client === client) this.#open = false;
    };
    this.#client = client;
    this.#transport = transportFor(this.#options.config, this.#options.env);
    await client.connect(this.#transport, { timeout });
    this.#open = !this.#closed;
    return client;
  }

  #explain(error: unknown, timeoutMs: number, setting = "timeout"): string {
    const program = this.#transport instanceof StdioTransport ? this.#transport : undefined;
    const late = `it did not answer within ${timeoutMs / 1000} s (its "${setting}" setting can allow more)`;
    const reason = program?.failure ?? (isTimeout(error) ? late : reasonOf(error));
    // Secrets go before anything is cut, since half of one would not be found.
    const { redact } = this.#options;
    const said = program && !(error instanceof ProtocolError) ? redact(program.stderr).trim() : "";
    const lastWords = said && `; its error output ends: ${said.slice(-MAX_REASON_LENGTH).toWellFormed()}`;
    return clipMiddle(redact(reason), MAX_REASON_LENGTH) + lastWords;
  }
}

function transportFor(config: McpServerConfig, ours: Environment): Transport {
  if ("url" in config) return httpTransport(config);
  // Windows ignores the case of a name, and writes `SystemRoot` and `Path`.
  const inherited = Object.entries(ours).flatMap(([name, value]) => {
    const usual = hostSystem.posix ? name : name.toUpperCase();
    return value !== undefined && INHERITED.includes(usual) ? [[usual, value]] : [];
  });
  const env = { ...Object.fromEntries(inherited), ...config.env };
  return new StdioTransport({ ...config, env });
}

function isTimeout(error: unknown): boolean {
  if (error instanceof DOMException) return error.name === "TimeoutError";
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}

function reasonOf(error: unknown): string {
  if (error instanceof SdkHttpError) {
    const advice = [401, 403].includes(error.status) ? '; check the key in its "headers"' : "";
    return `it answered with HTTP status ${error.status}${advice}`;
  }
  // All that fetch says itself is "fetch failed".
  if (error instanceof TypeError && error.cause) {
    return `it cannot be reached (${errorCode(error.cause) ?? describeError(error.cause)})`;
  }
  return describeError(error);
}
