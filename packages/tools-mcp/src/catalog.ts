import { describeError, keywords, rank } from "@gaia/core";
import type { McpServer } from "./server.ts";
import type { FoundTool } from "./server-tool.ts";

const MAX_SEARCHED_LENGTH = 600;

export interface CatalogOptions {
  /** The servers as they are now. */
  servers(): readonly McpServer[];
  /** Comes before a server's tools are listed. It rejects, with a sentence, if the server is not to be used. */
  admit?(server: McpServer, need: { starts: boolean; signal: AbortSignal }): Promise<void>;
  /** The names of tools that no search is to find. */
  hidden?(): Promise<readonly string[]>;
}

export interface Listing {
  tools: FoundTool[];
  /** A sentence for each server whose tools are missing. */
  problems: string[];
}

/** The tools of several servers, for which as few of them are started as can be. */
export class McpCatalog {
  readonly #options: CatalogOptions;

  constructor(options: CatalogOptions) {
    this.#options = options;
  }

  get servers(): readonly McpServer[] {
    return this.#options.servers();
  }

  /** The tools of some servers. Those whose lists are not known yet are started, and with `fresh` all are. */
  async list(servers: readonly McpServer[], signal: AbortSignal, { fresh = false } = {}): Promise<Listing> {
    const pending: Promise<FoundTool[] | string>[] = [];
    // They start side by side, but the user is asked one question at a time.
    for (const server of servers) {
      const known = fresh ? undefined : await server.knownTools();
      try {
        await this.#options.admit?.(server, { starts: !known && server.state !== "running", signal });
        const listed = known ? Promise.resolve(known) : server.start(signal);
        pending.push(listed.then((tools) => foundTools(server, tools), describeError));
      } catch (error) {
        pending.push(Promise.resolve(describeError(error)));
      }
    }
    const results = await Promise.all(pending);
    signal.throwIfAborted();
    return {
      tools: results.flatMap((result) => (typeof result === "string" ? [] : result)),
      problems: results.filter((result) => typeof result === "string"),
    };
  }

  /** As `list`, without the hidden tools. */
  async offered(servers: readonly McpServer[], signal: AbortSignal): Promise<Listing> {
    const { tools, problems } = await this.list(servers, signal);
    const hidden = (await this.#options.hidden?.()) ?? [];
    return { tools: tools.filter(({ name }) => !hidden.includes(name)), problems };
  }

  /** The tools that a query could mean. If it names servers, no others are started for it. */
  async searchable(query: string, signal: AbortSignal): Promise<Listing> {
    const { servers } = this;
    const named = servers.filter((server) => namesServer(query, server));
    const known = await Promise.all(servers.map((server) => server.knownTools()));
    const unknown = servers.filter((server, index) => !known[index] && !named.includes(server));
    // One that hangs at its start is not to hold up every search.
    const skipped = unknown.filter(({ state }) => named.length > 0 || state === "failed");
    const { tools, problems } = await this.offered(
      servers.filter((server) => !skipped.includes(server)),
      signal,
    );
    const unsearched = skipped.map(({ name, problem }) =>
      problem ? `The MCP server ${name} has failed: ${problem}` : `Search for "${name}" to see that server's tools.`,
    );
    return { tools, problems: [...problems, ...unsearched] };
  }

  /** The tool of exactly this name, or else a sentence on why there is none. */
  async find(name: string, signal: AbortSignal): Promise<FoundTool | string> {
    const missing = `There is no MCP tool named ${JSON.stringify(name.slice(0, 200))}.`;
    const server = this.servers.find(({ namespace }) => name.startsWith(`${namespace}__`));
    if (!server) return `${missing} Use a whole name that mcp_search gave.`;
    // A list from an earlier run may be out of date.
    const fresh = !(await server.knownTools())?.some((tool) => `${server.namespace}__${tool.name}` === name);
    const { tools, problems } = await this.list([server], signal, { fresh });
    const nearest = rankTools(name.slice(server.namespace.length), tools).slice(0, 3);
    const advice =
      nearest.length > 0 ? `The nearest are ${nearest.map((each) => each.name).join(", ")}.` : "Use mcp_search.";
    return tools.find((tool) => tool.name === name) ?? problems[0] ?? `${missing} ${advice}`;
  }
}

function foundTools(server: McpServer, tools: readonly FoundTool["listed"][]): FoundTool[] {
  return tools.map((listed) => ({ name: `${server.namespace}__${listed.name}`, server, listed }));
}

/** Whether a text has every word of a server's name. */
export function namesServer(text: string, { name }: McpServer): boolean {
  const [said, own] = [keywords(text), [...keywords(name)]];
  return own.length > 0 ? own.every((word) => said.has(word)) : text.split(/\W+/).includes(name);
}

/** The tools that share words with a query, best first. A word counts again if it is in the tool's name. */
export function rankTools(query: string, tools: readonly FoundTool[]): FoundTool[] {
  const words = `${query} ${spaced(query)}`;
  const byName = new Map(
    rank(words, tools, ({ listed }) => spaced(listed.name)).map(({ item, score }) => [item, score]),
  );
  const typed = query.split(/[\s,]+/);
  const exact = tools.filter(({ name }) => typed.includes(name));
  const ranked = rank(words, tools, (tool) => `${tool.server.name} ${searchedText(tool)}`)
    .map(({ item, score }) => ({ item, score: score + (byName.get(item) ?? 0) }))
    .sort((a, b) => b.score - a.score);
  return [...new Set([...exact, ...ranked.map(({ item }) => item)])];
}

/** The words by which a tool is found. */
export function searchedText({ listed }: FoundTool): string {
  return `${spaced(listed.name)} ${listed.description.slice(0, MAX_SEARCHED_LENGTH)}`;
}

function spaced(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2");
}
