import { delimiter, isAbsolute } from "node:path";
import {
  defineTool,
  type Environment,
  findProgram,
  installedPrograms,
  systemEnvironment,
  type Tool,
  type ToolContext,
} from "@gaia/core";
import * as z from "zod";
import { shellState } from "../shell/conversation-shell.ts";

const PROBED = ["bats", "curl", "docker", "git", "jq", "shellcheck", "yq"];

/** Describes the system that commands run on. */
export function envInspect(): Tool {
  return defineTool({
    name: "env_inspect",
    kind: "read",
    description: `Report the shell's version, the operating system, the shell's PATH, and which of these are on it: ${PROBED.join(", ")}.`,
    brief: "Show the OS, bash version, PATH and installed tools.",
    policy: "allow",
    otherNames: ["env", "environment", "system_info"],
    input: z.object({}),
    output: z.object({
      shell: z.string(),
      os: z.string(),
      path: z.array(z.string()),
      tools: z.record(z.string(), z.boolean()),
      cwd: z.string(),
    }),
    async run(_, context) {
      const { workspace, state } = context;
      const { findBash } = await import("../shell/find-bash.ts");
      const [bash, programs] = await Promise.all([findBash(workspace), installedPrograms(workspace)]);
      const { platform, release } = workspace.system;
      const noBash = platform === "win32" ? "cmd.exe" : "bash is not installed";

      // The shell's PATH is only looked at: this tool runs unasked, so it runs nothing that a command put there.
      const { env, cwd } = await shellState(state);
      const searched = (platform === "win32" ? undefined : env.PATH) ?? workspace.env.PATH ?? env.Path ?? "";
      const [version, uname, found] = await Promise.all([
        firstLine(context, bash, "--version", programs.env),
        firstLine(context, "uname", "-a", systemEnvironment()),
        Promise.all(PROBED.map((name) => findProgram(workspace, name, undefined, { PATH: searched }))),
      ]);
      const [shell, os] = [version || noBash, uname || `${platform === "win32" ? "Windows" : platform} ${release}`];
      const tools = Object.fromEntries(PROBED.map((name, index) => [name, found[index] !== undefined]));
      const list = (present: boolean): string => PROBED.filter((name) => tools[name] === present).join(", ") || "none";
      return {
        ok: true,
        data: { shell, os, path: searched.split(delimiter).filter(Boolean), tools, cwd },
        text: `shell: ${shell}\nos: ${os}\ncwd: ${cwd}\nPATH: ${searched}\ninstalled: ${list(true)}\nmissing: ${list(false)}${tools.bats ? "" : " (script_test brings its own bats)"}`,
        summary: shell,
      };
    },
  });
}

async function firstLine(
  { workspace, signal }: ToolContext,
  path: string | undefined,
  flag: string,
  env: Environment,
): Promise<string> {
  if (!path || (workspace.system.platform === "win32" && !isAbsolute(path))) return "";
  const { stdout } = await workspace.run([path, flag], { env, signal, timeoutMs: 5000 });
  return stdout.split("\n", 1)[0]?.trim() ?? "";
}
