import { createWriteStream, fstatSync } from "node:fs";
import {
  type CommonFlags,
  closedAtStart,
  createToolbelt,
  dataFolderOf,
  openGuard,
  openWorkspace,
  optionsFromFlags,
  serverModel,
  Undo,
  type WorkspaceFlags,
  withRuleSource,
  workspaceFromFlags,
} from "@gaia/bash-agent";
import { HostWorkspace, visible, withCallRescue } from "@gaia/core";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import manifest from "../package.json" with { type: "json" };
import { servePrompts } from "./prompts.ts";
import { StdioTransport } from "./stdio.ts";
import { serveTools } from "./tools.ts";
import { WriteOrder } from "./write-order.ts";

/**
 * Serves MCP on stdin and stdout until stdin has ended and all is answered, or a signal comes. Rejects if either fails.
 */
export async function serve(
  flags: WorkspaceFlags & Pick<CommonFlags, "base-url" | "model"> & { debug?: boolean },
): Promise<number> {
  const { sandbox, deny, readOnly, ruleSources, warnings, ...where } = workspaceFromFlags(flags);
  const log = (line: string): void => void process.stderr.write(`gaia-bash-mcp: ${line}\n`);
  for (const warning of warnings) log(visible(warning));
  // The client has a model of its own, so ours is used only when it is named on the command line.
  const model =
    flags["base-url"] === undefined ? undefined : withCallRescue(serverModel(optionsFromFlags(flags).config));
  const dataFolder = dataFolderOf();
  const closed =
    sandbox &&
    (await closedAtStart(new HostWorkspace(), { dataFolder, deny }).catch((error: unknown) => {
      throw withRuleSource(error, ruleSources);
    }));
  // The client asks its user before each call, so the sandbox does not hide the project's credentials.
  // No `prompt` is passed: any terminal belongs to the client, so ssh must not ask for a password on it.
  const workspace = await openWorkspace({
    ...where,
    sandbox: sandbox && { ...sandbox, showCredentials: true, closed },
  });
  const { target, root } = workspace;
  const order = new WriteOrder();
  const guard = await openGuard(workspace, { dataFolder, deny, readOnly, onWarning: log }).catch(
    async (error: unknown) => {
      await workspace.close();
      throw withRuleSource(error, ruleSources);
    },
  );
  const undo = new Undo({ workspace, dataFolder, onWarning: log });
  const tools = createToolbelt({
    workspace,
    model: model && (() => model),
    undo,
    guard,
    onScript: () => order.written(),
  });
  process.stderr.on("error", () => {});

  const onerror = (error: Error): void => log(error.message.split("\n")[0] ?? "");
  // The SDK asks for a second server if a client probes with `server/discover` and then falls back to `initialize`.
  const createServer = (): Server => {
    const server = new Server(
      { name: "gaia-bash", version: manifest.version },
      {
        capabilities: { prompts: {}, tools: {} },
        ...(target && { instructions: `These tools work on ${target}, starting in ${root}, and not on this machine.` }),
      },
    );
    server.onerror = onerror;
    serveTools(server, tools, order, flags.debug ? log : undefined);
    servePrompts(server);
    return server;
  };

  // When stdout is a file, `process.stdout` does not notice a write that a full disk has cut short.
  const stdout = fstatSync(1).isFile() ? createWriteStream("", { fd: 1, autoClose: false }) : process.stdout;
  const transport = new StdioTransport(process.stdin, stdout);
  const signalled = new Promise((resolve) => {
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, resolve);
  });
  try {
    const connection = serveStdio(createServer, { transport, onerror });
    await Promise.race([transport.drained.then(() => connection.close()), signalled]);
  } finally {
    await tools.close();
    await undo.close();
    await workspace.close();
  }
  return 0;
}
