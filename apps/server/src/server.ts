import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import {
  BashAgent,
  type BashAgentOptions,
  createModel,
  createToolbelt,
  DEFAULT_CONTEXT_SIZE,
  sessionStore,
} from "@gaia/bash-agent";
import { describeError, errorCode, type PrepareOptions, type Workspace } from "@gaia/core";
import { getRequestListener } from "@hono/node-server";
import type { Access } from "./access/access.ts";
import type { Network } from "./access/network.ts";
import { createApp } from "./app.ts";
import { ConversationPool } from "./conversations/pool.ts";
import { BodyBudget } from "./http/body-budget.ts";
import { Models } from "./models.ts";

/** At shutdown, how long the replies to cancelled requests have to reach their clients. */
const SHUTDOWN_GRACE_MS = 1000;

export interface ServerOptions {
  agent: BashAgentOptions;
  network: Network;
  access: Access;
  log?: (line: string) => void;
}

export interface RunningServer {
  url: string;
  workspace: Workspace;
  /** Cancels all work, tells its clients so, and ends every shell. */
  close(): Promise<void>;
}

/** Starts listening. Rejects with a message for the user if the port, a rule, the sandbox or the target is unusable. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { network, access, log } = options;
  const model = createModel(options.agent.config);
  // Opening an agent now reveals bad settings before any chat. Its workspace then serves the direct tool calls.
  const first = await BashAgent.open({ ...options.agent, model });
  const { workspace } = first.tools;
  const tools = createToolbelt({ workspace, model: () => model, undo: first.undo, guard: first.guard });
  const store = sessionStore(options.agent.config, workspace.id);
  // All conversations share the one connection to a target. On this machine each has a workspace of its own.
  const shared = workspace.target ? workspace : undefined;
  const conversations = new ConversationPool(
    {
      ...options.agent,
      root: workspace.root,
      workspace: shared,
      model,
      mcpPool: first.mcp?.pool,
      shareScansWith: first.undo,
    },
    store,
  );

  const port = (): number => (http.address() as AddressInfo | null)?.port ?? network.port;
  const windowSize = async (signal: AbortSignal): Promise<number> => {
    const onEvent: PrepareOptions["onEvent"] = (event) => {
      if (event.type === "notice" && event.level === "warning") conversations.warn(event.message);
    };
    const { contextSize } = await model.prepare({ signal, onEvent }).catch(() => options.agent.config);
    return contextSize ?? DEFAULT_CONTEXT_SIZE;
  };
  const { config } = options.agent;
  const models = new Models(model, config);
  const services = { config, models, tools, conversations, store, bodyBudget: new BodyBudget(), windowSize, port };
  const app = createApp(services, network, access, log);
  // The adapter's clean-up would cut off a client that is still sending, before it has read its refusal.
  const http = createServer(
    getRequestListener(app.fetch, { overrideGlobalObjects: false, autoCleanupIncoming: false }),
  );
  const close = async (): Promise<void> => {
    const closed = new Promise((resolve) => http.close(resolve));
    await Promise.all([conversations.close(), tools.close()]);
    await Promise.all([first.close(), models.close()]);
    const closeIdle = setInterval(() => http.closeIdleConnections(), 20);
    await Promise.race([closed, sleep(SHUTDOWN_GRACE_MS, undefined, { ref: false })]);
    clearInterval(closeIdle);
    http.closeAllConnections();
  };

  const host = network.host.includes(":") ? `[${network.host}]` : network.host;
  await once(http.listen(network.port, network.host), "listening").catch(async (error: unknown) => {
    await close();
    const cause =
      errorCode(error) === "EADDRINUSE"
        ? "another program uses that port; choose another with --port"
        : describeError(error);
    throw new Error(`Cannot listen on ${host}:${network.port}: ${cause}.`);
  });
  return { url: `http://${host}:${port()}`, workspace, close };
}
