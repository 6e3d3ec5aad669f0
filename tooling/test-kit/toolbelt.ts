import { fileURLToPath } from "node:url";
import {
  type CallOptions,
  findProgram,
  HostWorkspace,
  type Tool,
  ToolRegistry,
  type ToolRegistryOptions,
  type ToolResult,
  type Workspace,
} from "@gaia/core";
import { inject, onTestFinished, type TestContext } from "vitest";
import { cleanEnvironment, type Files, sh, tempFolder } from "./folders.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** What this run of the suites is about. Undefined on the host. */
    workspace?: "sandbox" | "ssh" | "container";
    machine?: { name?: string; bin?: string; missing?: string };
  }
}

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
  /** Other temporary folders that the tools must see, which the sandbox would hide. */
  readable?: readonly string[];
}

/** Skips a test in the sandbox's and other machines' runs of the suites. The reason says why it can only concern the host. */
export function hostOnly(context: Pick<TestContext, "skip">, reason: string): void {
  if (inject("workspace")) context.skip(reason);
}

/** Skips a test in the run of one project alone. The reason says why it cannot apply there. */
export function skipOn(
  context: Pick<TestContext, "skip">,
  project: "sandbox" | "ssh" | "container",
  reason: string,
): void {
  if (inject("workspace") === project) context.skip(reason);
}

/** The workspace that this run of the suites is about, closed when the test ends. */
export async function testWorkspace(
  root: string,
  env: NodeJS.ProcessEnv = cleanEnvironment(),
  readable: readonly string[] = [],
): Promise<Workspace> {
  const kind = inject("workspace");
  const open = { host: hostAt, sandbox: sandboxAt, ssh: remoteAt, container: remoteAt }[kind ?? "host"];
  const workspace = await open(root, env, readable);
  onTestFinished(() => workspace.close());
  return workspace;
}

async function hostAt(root: string, env: NodeJS.ProcessEnv): Promise<Workspace> {
  return new HostWorkspace({ root, env });
}

/** Both machines see this one's temporary folders. The test's environment stands in for the login's, and for ours. */
async function remoteAt(root: string, env: NodeJS.ProcessEnv): Promise<Workspace> {
  const { containerTarget, openRemote, sshTarget } = await import("@gaia/remote");
  const { name, bin } = inject("machine") ?? {};
  const target = (inject("workspace") === "ssh" ? sshTarget : containerTarget)(`${name}:${root}`);
  const remote = await openRemote(target, { env: { PATH: `${bin}:${process.env.PATH}` } });
  return Object.assign(remote, { env, host: await hostAt(root, env) });
}

async function sandboxAt(root: string, env: NodeJS.ProcessEnv, readable: readonly string[]): Promise<Workspace> {
  const { openSandbox } = await import("@gaia/sandbox");
  // Tests narrow the PATH to take programs away, and the checkout may lie under /tmp.
  const bwrap = await findProgram(new HostWorkspace(), "bwrap");
  const modules = fileURLToPath(new URL("../../node_modules", import.meta.url));
  // The tools' own reading policy is under test, so the fence leaves credentials to it.
  return openSandbox({ root, env, bwrap, readable: [modules, ...readable], showCredentials: true });
}

/** Tools at work in a new folder, all cleaned up when the test ends. */
export async function testToolbelt(tools: readonly Tool[], options: TestToolbeltOptions = {}): Promise<TestToolbelt> {
  const { files, approve, middleware } = options;
  const root = tempFolder(files);
  const env = cleanEnvironment(options.env);
  const workspace = await testWorkspace(root, env, options.readable);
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

/** An approval's summary as this run of the suites shows it, since one about another machine starts with its name. */
export function summaryHere(summary: string): string {
  const name = inject("machine")?.name;
  return name === undefined ? summary : `[${name} (${inject("workspace")})] ${summary}`;
}
