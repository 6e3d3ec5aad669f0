import { showPreview } from "@gaia/bash-agent";
import type { Decision } from "@gaia/core";
import { consoleUser } from "../asking/console-user.ts";
import type { PasswordGuard } from "../asking/password-guard.ts";
import type { Hooks, Started } from "../start-agent.ts";
import { describeDownload } from "../text/describe.ts";
import type { ConsoleFrontend } from "./console-frontend.ts";

/** Connects the agent to the plain console. If that has nobody to ask, the agent is left unattended. */
export function consoleHooks(frontend: ConsoleFrontend, started: () => Started, passwords?: PasswordGuard): Hooks {
  const { questions } = frontend;
  const user = questions && consoleUser(frontend);
  return {
    onWarning: (message) => frontend.show(message, "warning"),
    ...(process.stderr.isTTY && { terminal: (sequence: string) => void process.stderr.write(sequence) }),
    ...(questions && {
      user: user && (passwords?.watch(user) ?? user),
      ask: (request, signal) => {
        const approve = (): Promise<Decision> =>
          questions.approve(request, signal, (command) => showPreview(started().agent, command, frontend, signal));
        return passwords?.approving(request, approve) ?? approve();
      },
      confirmDownload: (download) => questions.confirmDownload(describeDownload(download), frontend.signal),
    }),
  };
}
