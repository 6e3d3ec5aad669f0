import assert from "node:assert/strict";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import { succeeded } from "./scratch-project.ts";

export type Data = Record<string, unknown>;

/** A running app that takes tool calls. */
export interface ToolClient {
  readonly child: ChildProcessWithoutNullStreams;
  /** The tool's result. Throws if it is an error. */
  call(name: string, args: Data): Promise<Data>;
  /** Ends the app as its user would, and throws unless it goes cleanly. */
  close(): Promise<void>;
}

/** As little of an MCP client as will do, so that what is timed is the server. */
export class McpClient implements ToolClient {
  readonly child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<boolean>;
  readonly #waiting = new Map<number, (reply: Data) => void>();
  #lastId = 0;

  /** Shakes hands with a server that has just been started. */
  static async connect(child: ChildProcessWithoutNullStreams): Promise<McpClient> {
    const client = new McpClient(child);
    const clientInfo = { name: "bench", version: "0" };
    await client.#request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    client.#send({ method: "notifications/initialized" });
    return client;
  }

  private constructor(child: ChildProcessWithoutNullStreams) {
    this.child = child;
    child.stderr.pipe(process.stderr);
    this.#ended = succeeded(child).finally(() => {
      for (const answer of this.#waiting.values()) answer({ error: "The server has ended." });
    });
    createInterface({ input: child.stdout }).on("line", (line) => {
      const reply = JSON.parse(line);
      const answer = this.#waiting.get(reply.id);
      assert(answer, `Nobody asked for ${line}`);
      this.#waiting.delete(reply.id);
      answer(reply);
    });
  }

  async toolNames(): Promise<string[]> {
    const { tools } = await this.#request("tools/list", {});
    return (tools as { name: string }[]).map(({ name }) => name);
  }

  async call(name: string, args: Data): Promise<Data> {
    const result = await this.#request("tools/call", { name, arguments: args });
    if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
    return result.structuredContent as Data;
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    assert(await this.#ended, "The MCP server ended with an error.");
  }

  async #request(method: string, params: Data): Promise<Data> {
    const id = ++this.#lastId;
    const { result, error } = await new Promise<Data>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#send({ id, method, params });
    });
    if (error) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return result as Data;
  }

  #send(message: Data): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}

/** A client of the REST server. */
export class RestClient implements ToolClient {
  readonly child: ChildProcessWithoutNullStreams;
  readonly #url: string;
  readonly #ended: Promise<boolean>;

  /** Waits for a server that has just been started to say where it listens. */
  static connect(child: ChildProcessWithoutNullStreams): Promise<RestClient> {
    return new Promise((resolve, reject) => {
      let said = "";
      const ended = succeeded(child);
      ended.then(() => reject(new Error(`The server did not start:\n${said}`)), reject);
      child.stderr.on("data", (chunk) => {
        said += chunk;
        const url = /listening on (\S+)\n/.exec(said)?.[1];
        if (url) resolve(new RestClient(child, url, ended));
      });
    });
  }

  private constructor(child: ChildProcessWithoutNullStreams, url: string, ended: Promise<boolean>) {
    this.child = child;
    this.#url = url;
    this.#ended = ended;
  }

  /** The body of the answer to a GET, or to a POST if there is a body. Throws unless its status is 200. */
  async request(path: string, body?: Data): Promise<string> {
    // A connection that was kept open would count among the server's descriptors.
    const headers = { connection: "close" };
    const response = await fetch(this.#url + path, {
      headers,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    const answer = await response.text();
    assert.equal(response.status, 200, `${path} answered ${response.status}: ${answer}`);
    return answer;
  }

  async call(name: string, args: Data): Promise<Data> {
    const { result } = JSON.parse(await this.request(`/v1/tools/${name}`, args));
    if (result.error) throw new Error(`${name} failed: ${result.error}`);
    return result;
  }

  async close(): Promise<void> {
    this.child.kill("SIGTERM");
    assert(await this.#ended, "The server ended with an error.");
  }
}
