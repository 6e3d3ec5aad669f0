import { defineTool, findProgram, installedPrograms, type RunResult, type Tool } from "@gaia/core";
import { delimiterOf } from "@gaia/core/path";
import * as z from "zod";
import { shellState } from "../shell/conversation-shell.ts";
import { findBash } from "../shell/find-bash.ts";
import { runSystem } from "../shell/run-system.ts";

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
    output: () =>
      z.object({
        shell: z.string(),
        os: z.string(),
        path: z.array(z.string()),
        tools: z.record(z.string(), z.boolean()),
        cwd: z.string(),
      }),
    async run(_, { workspace, state, signal }) {
      const [bash, programs] = await Promise.all([findBash(workspace), installedPrograms(workspace)]);
      const { platform, release } = workspace.system;
      const windows = platform === "win32";
      const noBash = windows ? "cmd.exe" : "bash is not installed";

      // The shell's PATH is only looked at: this tool runs unasked, so it runs nothing that a command put there.
      const { env, cwd } = await shellState(state);
      const searched = (windows ? undefined : env.PATH) ?? workspace.env.PATH ?? "";
      const options = { signal, timeoutMs: 5000 };
      const isInstalled = async (name: string): Promise<boolean> => {
        const names = windows ? [name, `${name}.cmd`] : [name];
        return (
          await Promise.all(names.map((each) => findProgram(workspace, each, undefined, { PATH: searched })))
        ).some(Boolean);
      };
      const [version, uname, found] = await Promise.all([
        bash && workspace.run([bash, "--version"], { ...options, env: programs.env }).then(firstLine),
        runSystem(workspace, ["uname", "-a"], options).then(firstLine),
        Promise.all(PROBED.map(isInstalled)),
      ]);
      const [shell, os] = [version || noBash, uname || `${windows ? "Windows" : platform} ${release}`];
      const tools = Object.fromEntries(PROBED.map((name, index) => [name, found[index] === true]));
      const list = (present: boolean): string => PROBED.filter((name) => tools[name] === present).join(", ") || "none";
      return {
        ok: true,
        data: { shell, os, path: searched.split(delimiterOf(workspace)).filter(Boolean), tools, cwd },
        text: `shell: ${shell}\nos: ${os}\ncwd: ${cwd}\nPATH: ${searched}\ninstalled: ${list(true)}\nmissing: ${list(false)}${tools.bats ? "" : " (script_test brings its own bats)"}`,
        summary: shell,
      };
    },
  });
}

function firstLine({ stdout }: RunResult): string {
  return stdout.split("\n", 1)[0]?.trim() ?? "";
}
