import { describeError, hostSystem, installedPrograms, isLinkFailure, type Workspace } from "@gaia/core";
import { findBash } from "@gaia/tools-bash";
import { gitVersionProblem } from "@gaia/tools-git";
import type { Check } from "./check-model.ts";
import { checkModel } from "./check-model.ts";
import type { Config } from "./config.ts";
import { createModel } from "./model.ts";
import { createToolbelt, openWorkspace, type WorkspaceOptions } from "./toolbelt.ts";

const PROBE_TIMEOUT_MS = 10_000;

/** Tries each thing that the agent depends on. It loads the model if that is on disk, and downloads nothing. */
export async function* checkSetup(
  config: Config,
  options: Omit<WorkspaceOptions, "sandbox"> = {},
): AsyncIterable<Check> {
  const here = options.target ? { env: options.env } : options;
  // All of this runs unasked, so none of it may be the project's own.
  const { env } = await installedPrograms(await openWorkspace(here));
  const host = await openWorkspace({ ...here, env });
  const model = createModel(config);
  let workspace: Workspace | undefined;
  try {
    workspace = options.target ? yield* checkTarget(options) : host;
    yield* checkModel(model, config);
    if (workspace) yield* checkShell(workspace);
    yield await checkProgram(host, "ShellCheck", "shellcheck", "scripts get only a syntax check");
    if (workspace) yield await checkProgram(workspace, "git", "git", "the git tools do not work");
    yield await checkBubblewrap(host);
  } finally {
    await Promise.all([model.close?.(), host.close(), workspace?.close()]);
  }
}

/** Gives the target's workspace, if it can be reached. */
async function* checkTarget(options: WorkspaceOptions): AsyncGenerator<Check, Workspace | undefined> {
  const name = "Target";
  try {
    const workspace = await openWorkspace(options);
    yield { name, status: "ok", detail: `${workspace.target}, as ${workspace.system.user} in ${workspace.root}` };
    return workspace;
  } catch (error) {
    if (!isLinkFailure(error)) throw error;
    yield { name, status: "failed", detail: "not usable", fix: describeError(error) };
    return undefined;
  }
}

/** Runs a real command and a real test through the tools. */
async function* checkShell(workspace: Workspace): AsyncIterable<Check> {
  if (workspace.system.platform === "win32" && !(await findBash(workspace))) {
    const detail =
      "cmd.exe, as Git Bash is not installed. Bash scripts and their tests cannot run, and every command needs approval";
    yield { name: "Shell", status: "warning", detail, fix: installHint(workspace, "bash") };
    return;
  }
  const tools = createToolbelt({ workspace });
  const call = (name: string, args: object): ReturnType<typeof tools.call> =>
    tools.call(name, args, { approved: true });
  try {
    const shell = await call("bash_execute", { command: 'echo "$BASH_VERSION"', timeout_ms: PROBE_TIMEOUT_MS });
    const version = String(shell.data.stdout ?? "").trim();
    yield /^\d/.test(version)
      ? { name: "Shell", status: "ok", detail: `bash ${version}` }
      : {
          name: "Shell",
          status: "failed",
          detail: shell.ok ? "it is not bash" : shell.text,
          fix: installHint(workspace, "bash"),
        };
    const path = `${await workspace.scratch()}/probe/probe.bats`;
    await workspace.write(path, Buffer.from('@test "probe" {\n  [ -n "$BATS_VERSION" ]\n}\n'));
    const bats = await call("script_test", { path, timeout_ms: PROBE_TIMEOUT_MS });
    yield bats.data.success
      ? { name: "BATS", status: "ok", detail: "runs" }
      : {
          name: "BATS",
          status: "warning",
          detail: bats.summary,
          fix: "It comes with gaia-bash and needs bash; install gaia-bash again.",
        };
  } finally {
    await tools.close();
  }
}

async function checkProgram(workspace: Workspace, name: string, program: string, loss: string): Promise<Check> {
  const path = await (await installedPrograms(workspace)).find(program);
  const run =
    path === undefined ? undefined : await workspace.run([path, "--version"], { timeoutMs: PROBE_TIMEOUT_MS });
  const tooOld = run && program === "git" && gitVersionProblem(run.stdout);
  if (tooOld) return { name, status: "warning", detail: tooOld, fix: installHint(workspace, program) };
  if (run?.exitCode === 0) return { name, status: "ok", detail: /\d+(\.\d+)+/.exec(run.stdout)?.[0] ?? "installed" };
  return {
    name,
    status: "warning",
    detail: `${run ? `${path} does not run` : "not installed"}, so ${loss}`,
    fix: installHint(workspace, program),
  };
}

async function checkBubblewrap(workspace: Workspace): Promise<Check> {
  const { env, find } = await installedPrograms(workspace);
  const name = "bubblewrap";
  const { openSandbox, previewCommand } = await import("@gaia/sandbox");
  const root = await workspace.scratch();
  let lost = "--sandbox and previews do not work";
  try {
    const bwrap = await find("bwrap");
    await (await openSandbox({ root, env, bwrap, showCredentials: true })).close();
    lost = "--sandbox works, but previews do not";
    await previewCommand({ root, env, bwrap, command: "true" });
    return { name, status: "ok", detail: "sandbox and preview work" };
  } catch (error) {
    return { name, status: "warning", detail: lost, fix: describeError(error) };
  }
}

function installHint({ target }: Workspace, program: string): string {
  if (target) return `Install ${program} on ${target}.`;
  const command = hostSystem.installCommand?.(program);
  return command ? `Run: ${command}` : `Install it with your package manager, such as: sudo apt install ${program}`;
}
