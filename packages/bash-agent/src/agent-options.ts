import type {
  Approver,
  ChatModel,
  ConversationOptions,
  Message,
  Session,
  TerminalUser,
  ToolMiddleware,
  Workspace,
} from "@gaia/core";
import type { McpServerConfig } from "@gaia/tools-mcp";
import type { Config } from "./config.ts";
import type { McpPool } from "./mcp/pool.ts";
import type { Delivery } from "./requests/task.ts";
import type { WorkspaceOptions } from "./toolbelt.ts";
import type { Undo } from "./undo.ts";

export interface BashAgentOptions extends WorkspaceOptions, Pick<ConversationOptions, "confirmDownload"> {
  config: Config;
  /** In place of the one that `config` names. It is not closed, so agents can share it. */
  model?: ChatModel;
  /** In place of the one that `root`, `sandbox` and `target` describe. It is not closed, so agents can share it. */
  workspace?: Workspace;
  /** Applied to the workspace once it is open, such as to read through an editor. */
  wrapWorkspace?: (workspace: Workspace) => Workspace;
  /** Wraps every approved call, outside the saving of files for undo. */
  middleware?: readonly ToolMiddleware[];
  /** Applied to each model that the agent makes itself, such as for logging. */
  wrapModel?: (model: ChatModel) => ChatModel;
  /** Asks the user about calls that no rule covers. Without it they are denied, with a warning that names the flags. */
  ask?: Approver;
  /** Answers commands that wait at their terminal, as sudo does. Without it they fail at once. */
  user?: TerminalUser;
  /** Approves every call and download. */
  yes?: boolean;
  /** Rules for this run, as typed after `--allow`. */
  allow?: readonly string[];
  /** Rules for what is refused in this run, as typed after `--deny`. They beat `yes`, the sandbox and `allow`. */
  deny?: readonly string[];
  /** Offers no tool that changes anything, and refuses every command that is not known to only read. */
  readOnly?: boolean;
  /** Where each of those rules came from, to name in an error. */
  ruleSources?: ReadonlyMap<string, string>;
  /** Further MCP servers, such as an editor passes. They are taken as written, and replace the user's of the same name. */
  mcpServers?: Readonly<Record<string, McpServerConfig>>;
  /** Another agent's `mcp.pool`, so that they share its running servers. It is not closed. */
  mcpPool?: McpPool;
  /** The `undo` of an agent with the same machine and settings, so that calls which come together scan only once. */
  shareScansWith?: Undo;
  /** Continued, written to, and closed with the agent. It must belong to the agent's machine. */
  session?: Session;
  history?: readonly Message[];
  /** Added to the system prompt; for a guided model, to each request. */
  instructions?: string;
  /** Where a new script goes. Defaults to `file`. */
  delivery?: Delivery;
  /** Writes to the user's terminal, for the clipboard. */
  terminal?: (sequence: string) => void;
  /** Told of trouble outside a turn's events: an unreadable skill, a damaged rules file, a call that nobody can approve. */
  onWarning?: (message: string) => void;
}
