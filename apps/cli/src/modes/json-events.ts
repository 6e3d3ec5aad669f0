import { createInterface } from "node:readline";
import { describeError } from "@gaia/core";
import type { Args } from "../args.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { followTurn } from "../follow-turn.ts";
import { watchForShutdown } from "../signals.ts";
import { startAgent } from "../start-agent.ts";
import { visible } from "../text/visible.ts";
import { WireEvents } from "./wire-events.ts";

/** `--json-events`: answers the query, or each line of stdin, as one JSON event per line. */
export async function jsonEvents(args: Args): Promise<number> {
  const shutdown = watchForShutdown();
  const { signal } = shutdown;
  const write = (event: object): void => void process.stdout.write(`${JSON.stringify(event)}\n`);
  const onWarning = (message: string): void => {
    write({ type: "status", status: "warning", message });
    process.stderr.write(`Warning: ${visible(message)}\n`);
  };
  const { agent, config } = await startAgent(args, { onWarning }).catch((error: unknown) => {
    write({ type: "agent_error", content: describeError(error), code: "not_started" });
    throw error;
  });
  let exitCode: number = EXIT.ok;
  try {
    const queries = args.query
      ? [args.query]
      : createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY, signal });
    for await (const query of queries) {
      if (signal.aborted) break;
      if (query.trim() === "") continue;
      const wire = new WireEvents(write, {
        maxSteps: config.maxSteps,
        chunks: config.streaming,
        session: agent.session?.id,
      });
      const end = await followTurn(agent.send(query.trim(), { signal }), (event) => wire.see(event));
      exitCode ||= exitCodeOf(end);
    }
  } finally {
    await agent.close();
  }
  return shutdown.exitCode ?? exitCode;
}
