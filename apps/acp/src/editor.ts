import type {
  AgentContext,
  ClientCapabilities,
  PermissionOption,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { untilAborted } from "@gaia/core";

/** How long the editor has to read or write a buffer. After that, the file on disk is used. */
const FILE_TIMEOUT_MS = 10_000;

/** The connection to the editor, and what the editor has said that it can do. */
export interface EditorConnection {
  client: AgentContext;
  capabilities: ClientCapabilities;
}

/** What one session can tell and ask the editor. */
export class Editor {
  readonly sessionId: string;
  readonly capabilities: ClientCapabilities;
  readonly #client: AgentContext;
  readonly #debug: boolean;

  constructor({ client, capabilities }: EditorConnection, sessionId: string, debug = false) {
    this.sessionId = sessionId;
    this.capabilities = capabilities;
    this.#client = client;
    this.#debug = debug;
  }

  /** An update can fail only when the connection has closed, which ends the session anyway. */
  update(update: SessionUpdate): void {
    if (this.#debug) console.error(this.sessionId, JSON.stringify(update));
    this.#client.notify("session/update", { sessionId: this.sessionId, update }).catch(() => {});
  }

  /** The id of the option that the user picks, or undefined for none. Rejects at once when the signal aborts. */
  async ask(toolCall: ToolCallUpdate, options: PermissionOption[], signal: AbortSignal): Promise<string | undefined> {
    signal.throwIfAborted();
    const params: RequestPermissionRequest = { sessionId: this.sessionId, toolCall, options };
    const reply: Promise<RequestPermissionResponse> = this.#client.request("session/request_permission", params, {
      cancellationSignal: signal,
    });
    const { outcome } = await untilAborted(reply, signal);
    return outcome.outcome === "selected" ? outcome.optionId : undefined;
  }

  async read(path: string, signal: AbortSignal): Promise<string> {
    const reply = this.#client.request("fs/read_text_file", { sessionId: this.sessionId, path });
    return (await untilAborted(withTimeout(reply), signal)).content;
  }

  /** It takes no signal, as a write that has been sent cannot be taken back. */
  async write(path: string, content: string): Promise<void> {
    await withTimeout(this.#client.request("fs/write_text_file", { sessionId: this.sessionId, path, content }));
  }
}

function withTimeout<Value>(reply: Promise<Value>): Promise<Value> {
  return untilAborted(reply, AbortSignal.timeout(FILE_TIMEOUT_MS));
}
