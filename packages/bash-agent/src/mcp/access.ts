import {
  type Decision,
  describeError,
  type Intent,
  type RuleBook,
  splitRule,
  type Tool,
  untilAborted,
  type Workspace,
} from "@gaia/core";
import { dirname, join } from "@gaia/core/path";
import { McpCatalog, type McpServer, mcpTools, serverId } from "@gaia/tools-mcp";
import type { BashAgentOptions } from "../agent-options.ts";
import { McpPool } from "./pool.ts";
import { ProjectFile, type ProjectServers } from "./project-file.ts";

const UNATTENDED: Decision = { allow: false, unattended: true };

export interface McpAccessOptions {
  agent: BashAgentOptions;
  workspace: Workspace;
  rules: RuleBook;
  projectFile: string | undefined;
}

/** Which MCP servers an agent has, and whether it may start them. */
export class McpAccess {
  readonly catalog: McpCatalog;
  readonly pool: McpPool;
  readonly project: ProjectFile | undefined;
  /** Set while a front end has made the conversation read-only. */
  readOnly = false;
  readonly #options: McpAccessOptions;
  /** For a server from the project's file, what that file held when the server was read from it. */
  readonly #projectFileOf = new WeakMap<McpServer, ProjectServers>();
  /** The digest of the project's file, if the user has said no to it in this run. */
  #declined: string | undefined;
  readonly #warned = new Set<string>();

  /** Undefined if there is no server that could be used. */
  static open(options: McpAccessOptions): McpAccess | undefined {
    const access = new McpAccess(options);
    const { servers } = access.catalog;
    if (servers.length === 0) return undefined;
    // A typo in a deny rule would otherwise go unnoticed. Only flags are checked, since a file's rules may be meant for
    // the servers of another project.
    for (const [rule, source] of options.agent.ruleSources ?? []) {
      const [, named] = /^(?:tool:)?(mcp__.+?)(?:__|$)/.exec(rule) ?? [];
      const known = servers.map(({ namespace }) => namespace);
      if (source.startsWith("--") && named && !known.includes(named))
        access.#warn(`${source} ${rule} names none of the MCP servers, which are ${known.join(", ")}.`);
    }
    return access;
  }

  private constructor(options: McpAccessOptions) {
    const { agent, projectFile } = options;
    this.#options = options;
    this.pool = agent.mcpPool ?? new McpPool();
    this.project = projectFile === undefined ? undefined : new ProjectFile(projectFile, agent.config.dataFolder);
    this.catalog = new McpCatalog({
      servers: () => this.#servers(),
      admit: (server, { starts, signal }) => this.#admit(server, starts, signal),
      hidden: () => this.#denied(),
    });
  }

  tools(): Tool[] {
    return mcpTools(this.catalog);
  }

  /** What keeps a server from being used, other than a fault of its own. */
  async blocker(server: McpServer): Promise<"denied" | "not agreed" | undefined> {
    if ((await this.#denied()).some((name) => name === server.namespace || name === "mcp_call")) return "denied";
    const read = this.#projectFileOf.get(server);
    return read && !this.project?.isAgreed(read) ? "not agreed" : undefined;
  }

  isFromProject(server: McpServer): boolean {
    return this.#projectFileOf.has(server);
  }

  /** Lets the user be asked again about a project's file to which they have said no. */
  askAgain(): void {
    this.#declined = undefined;
  }

  async close(): Promise<void> {
    if (this.pool !== this.#options.agent.mcpPool) await this.pool.close();
  }

  /** The project's file is read anew each time, so a change to it counts at once. For equal names, the last source wins. */
  #servers(): McpServer[] {
    const { agent, workspace } = this.#options;
    const { env = process.env, config } = agent;
    const here = workspace.target ? undefined : workspace.root;
    const project = this.#readProject();
    const sources = [
      { entries: project?.entries, variables: env, folder: this.project && dirname(this.project.path), project },
      { entries: config.mcpServers, variables: env, folder: here },
      { entries: agent.mcpServers, folder: here },
    ];
    const named = sources.flatMap(({ entries = {}, ...source }) =>
      Object.entries(entries).map(([name, entry]) => [serverId(name), { ...source, entry }] as const),
    );
    return [...new Map(named)].flatMap(([name, { entry, project: read, ...source }]) => {
      if (Object(entry).disabled === true) return [];
      // In two projects, `node server.js` is two servers.
      const cacheFolder = join(config.dataFolder, "mcp", (read && this.project?.id) ?? "");
      const server = this.pool.get(name, entry, { ...source, env, cacheFolder });
      if (read) this.#projectFileOf.set(server, read);
      return server;
    });
  }

  #readProject(): ProjectServers | undefined {
    try {
      const read = this.project?.read();
      if (!read || Object.keys(read.entries).length === 0) return undefined;
      if (this.#options.agent.ask || this.project?.isAgreed(read)) return read;
      this.#warnUnattended();
    } catch (error) {
      this.#warn(`${describeError(error)} Its MCP servers are not used.`);
    }
    return undefined;
  }

  async #admit(server: McpServer, starts: boolean, signal: AbortSignal): Promise<void> {
    if (this.readOnly) throw new Error(`The MCP server ${server.name} is not used, as this session is read-only.`);
    const blocker = await this.blocker(server);
    if (blocker === "denied") throw new Error(`The MCP server ${server.name} is not used, as a deny rule forbids it.`);
    if (blocker) return this.#askAboutProject(server, signal);
    if (starts && server.transport === "stdio" && this.#options.workspace.confined)
      await this.#askToStart(server, signal);
  }

  /** Neither a rule nor `--yes` skips this question, because the user has not yet seen what the file would start. */
  async #askAboutProject(server: McpServer, signal: AbortSignal): Promise<void> {
    const [file, read] = [this.project as ProjectFile, this.#projectFileOf.get(server) as ProjectServers];
    const asks = this.#declined !== read.digest;
    const decision = asks ? await this.#ask("mcp_project", file.question(read), signal) : undefined;
    if (!decision?.allow) {
      this.#declined = read.digest;
      if (decision?.unattended) this.#warnUnattended();
      throw new Error(
        `The MCP server ${server.name} is not used, as the user has not agreed to the project's .mcp.json.`,
      );
    }
    try {
      file.agree(read);
    } catch (error) {
      this.#warn(`Your yes to ${file.path} holds for this run only, as it could not be saved: ${describeError(error)}`);
    }
  }

  /** The model writes files in a sandbox unasked, and a server's command may run them, as npx does node_modules/.bin. */
  async #askToStart({ name, namespace }: McpServer, signal: AbortSignal): Promise<void> {
    const { agent, rules } = this.#options;
    const allowed = ({ rule, deny }: { rule: string; deny?: true }): boolean =>
      !deny && `${rule}__`.startsWith(`tool:${namespace}__`);
    if (agent.yes || (await rules.list()).some(allowed)) return;
    const intent = { summary: `Start the MCP server ${name}, outside the sandbox, to list its tools` };
    const decision = await this.#ask(namespace, intent, signal);
    if (decision.allow) return;
    if (decision.unattended)
      this.#warn(
        `The MCP server ${name} would run outside the sandbox. To allow it, pass --allow ${namespace}, or --yes.`,
      );
    throw new Error(`The MCP server ${name} was not started, as that needs the user's approval.`);
  }

  async #ask(tool: string, intent: Intent, signal: AbortSignal): Promise<Decision> {
    const { ask } = this.#options.agent;
    signal.throwIfAborted();
    if (!ask) return UNATTENDED;
    return untilAborted(
      ask({ tool, input: {}, intent, outside: true, unforeseen: true, savableRules: [] }, signal),
      signal,
    );
  }

  async #denied(): Promise<string[]> {
    const rules = (await this.#options.rules.denials()).map(splitRule);
    return rules.flatMap(({ kind, value }) => (kind === "tool" ? value : []));
  }

  #warnUnattended(): void {
    this.#warn(
      `The MCP servers in ${this.project?.path} are skipped, as there is nobody to agree to them. ` +
        "To agree, use /mcp start in a conversation at a terminal.",
    );
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.#options.agent.onWarning?.(message);
    this.#warned.add(message);
  }
}
