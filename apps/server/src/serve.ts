import { type CommonFlags, optionsFromFlags } from "@gaia/bash-agent";
import { plainText } from "@gaia/core";
import { accessFor } from "./access/access.ts";
import { type NetworkFlags, networkFrom } from "./network.ts";
import { startServer } from "./server.ts";

/** Every chat reads the project's files anew, and would repeat their warnings. */
const WARNINGS_REMEMBERED = 200;

/** Serves until a signal comes, and gives the exit code. */
export async function serve(flags: CommonFlags & NetworkFlags & { debug?: boolean }): Promise<number> {
  const network = networkFrom(flags, process.env);
  process.stderr.on("error", () => {});
  const log = (line: string): void => void process.stderr.write(`${plainText(line)}\n`);
  const warned = new Set<string>();
  const onWarning = (message: string): void => {
    if (!warned.has(message)) log(`Warning: ${message}`);
    if (warned.size < WARNINGS_REMEMBERED) warned.add(message);
  };

  const agent = { ...optionsFromFlags(flags), onWarning };
  const access = await accessFor(network.apiKey, agent.config.dataFolder, onWarning);
  const server = await startServer({ agent, network, access, log: flags.debug ? log : undefined });
  const signalled = new Promise((resolve) => {
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, resolve);
  });
  log(`gaia-bash is listening on ${server.url}\n${access.summary}`);
  if (!agent.yes && !agent.sandbox)
    log(
      "The model's commands and file changes are denied unless a rule allows them; see --sandbox, --allow and --yes.",
    );
  await signalled;
  await server.close();
  return 0;
}
