import {
  type CallOptions,
  HostWorkspace,
  type Tool,
  ToolRegistry,
  type ToolRegistryOptions,
  type ToolResult,
  type Workspace,
} from "@gaia/core";
import { onTestFinished } from "vitest";
import { cleanEnvironment, type Files, sh, tempFolder } from "./folders.ts";

export interface TestToolbelt {
  root: string;
  env: NodeJS.ProcessEnv;
  workspace: Workspace;
  registry: ToolRegistry;
  /** Calls a tool with the caller's consent, unless an approver was given. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;
  /** Runs bash in the root, on the host and behind the tools' back. */
  sh(script: string): string;
}

export interface TestToolbeltOptions extends Pick<ToolRegistryOptions, "approve" | "middleware"> {
  files?: Files;
  env?: NodeJS.ProcessEnv;
}

/** The workspace that this run of the suites is about, closed when the test ends. */
export async function testWorkspace(root: string, env: NodeJS.ProcessEnv = cleanEnvironment()): Promise<Workspace> {
  const workspace = new HostWorkspace({ root, env });
  onTestFinished(() => workspace.close());
  return workspace;
}

/** Tools at work in a new folder, all cleaned up when the test ends. */
export async function testToolbelt(tools: readonly Tool[], options: TestToolbeltOptions = {}): Promise<TestToolbelt> {
  const { files, approve, middleware } = options;
  const root = tempFolder(files);
  const env = cleanEnvironment(options.env);
  const workspace = await testWorkspace(root, env);
  const registry = new ToolRegistry({ tools, workspace, approve, middleware });
  onTestFinished(() => registry.close());
  return {
    root,
    env,
    workspace,
    registry,
    call: (name, args = {}, callOptions = {}) => registry.call(name, args, { approved: !approve, ...callOptions }),
    sh: (script) => sh(root, script, env),
  };
}
