import { showPreview } from "@gaia/bash-agent";
import { consoleUser } from "../asking/console-user.ts";
import type { Hooks, Started } from "../start-agent.ts";
import { describeDownload } from "../text/describe.ts";
import type { ConsoleFrontend } from "./console-frontend.ts";

/** Connects the agent to the plain console. If that has nobody to ask, the agent is left unattended. */
export function consoleHooks(frontend: ConsoleFrontend, started: () => Started): Hooks {
  const { questions } = frontend;
  return {
    onWarning: (message) => frontend.show(message, "warning"),
    ...(process.stderr.isTTY && { terminal: (sequence: string) => void process.stderr.write(sequence) }),
    ...(questions && {
      user: consoleUser(frontend),
      ask: (request, signal) =>
        questions.approve(request, signal, (command) => showPreview(started().agent, command, frontend, signal)),
      confirmDownload: (download) => frontend.confirm(describeDownload(download)),
    }),
  };
}
