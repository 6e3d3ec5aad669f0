import { McpServer, type McpServerOptions } from "@gaia/tools-mcp";

/** The MCP servers of one agent or several: one for each name, which is replaced when its entry changes. */
export class McpPool {
  readonly #servers = new Map<string, { server: McpServer; definition: string }>();
  readonly #closing: Promise<void>[] = [];

  get(name: string, entry: unknown, options: McpServerOptions): McpServer {
    const definition = JSON.stringify([entry, options.folder]);
    const held = this.#servers.get(name);
    if (held?.definition === definition) return held.server;
    if (held) this.#closing.push(held.server.close());
    const server = new McpServer(name, entry, options);
    this.#servers.set(name, { server, definition });
    return server;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#closing, ...[...this.#servers.values()].map(({ server }) => server.close())]);
  }
}
