import type { AgentEvent } from "@gaia/core";
import { type Command, type CommandContext, type Outcome, outcomeOf } from "./command.ts";
import { scriptArgument } from "./path-argument.ts";

/** The commands that work on the machine and its scripts. */
export function scriptCommands(): Command[] {
  const onScript = (
    name: string,
    help: string,
    start: (path: string, context: CommandContext) => AsyncIterable<AgentEvent>,
  ): Command => ({
    name,
    argument: "[file]",
    help,
    run: async (argument, context) => follow(start(await scriptArgument(argument, context.agent), context), context),
  });
  return [
    {
      name: "run",
      argument: "<command>",
      help: "Run a command in the agent's shell",
      // The user is watching and can cancel, so a build may take its time.
      run: (command, context) =>
        follow(context.agent.runTool("bash_execute", { command, timeout_ms: 3_600_000 }, context), context),
    },
    onScript("lint", "Check a script with ShellCheck", (path, { agent, signal }) =>
      agent.runTool("script_lint", { path }, { signal }),
    ),
    onScript("test", "Write and run BATS tests for a script", (path, { agent, frontend, signal }) =>
      agent.test(path, { signal, confirm: (question) => frontend.confirm(question) }),
    ),
    onScript("review", "Review a script in five passes", (path, { agent, signal }) => agent.review(path, { signal })),
    onScript("posix", "Check a script for POSIX compliance", (path, { agent, signal }) =>
      agent.review(path, { signal, posix: true }),
    ),
    {
      name: "env",
      help: "Show the shell, the system and the installed tools",
      run: (_, context) => follow(context.agent.runTool("env_inspect", {}, context), context),
    },
  ];
}

/** A job worked if it ended in order and its last call did: no failed test, no failed command. */
async function follow(events: AsyncIterable<AgentEvent>, { frontend }: CommandContext): Promise<Outcome> {
  let lastCallWorked = true;
  async function* watched(): AsyncIterable<AgentEvent> {
    for await (const event of events) {
      if (event.type === "tool_end") {
        const { ok, data } = event.result;
        lastCallWorked = ok && data.success !== false && !data.exit_code;
      }
      yield event;
    }
  }
  const outcome = outcomeOf(await frontend.follow(watched()));
  return outcome === "ok" && !lastCallWorked ? "failed" : outcome;
}
