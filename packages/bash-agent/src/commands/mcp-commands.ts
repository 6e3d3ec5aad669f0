import type { Command } from "./command.ts";

export function mcpCommands(): Command[] {
  return [
    {
      name: "mcp",
      argument: "[start|stop]",
      help: "Show the MCP servers, or start or stop them",
      run: async (argument, context) => {
        const { mcp, guard } = context.agent;
        if (mcp) return (await import("../mcp/command.ts")).mcpCommand(argument, mcp, context);
        const none = guard.readOnly
          ? "MCP servers are not used in a read-only run."
          : 'No MCP servers are in use. They go under "mcpServers" in ~/.gaia/gaia-bash.json, and need tools to be on.';
        context.frontend.show(none, "info");
        return argument === "";
      },
    },
  ];
}
