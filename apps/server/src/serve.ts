import { once } from "node:events";
import { type CommonFlags, optionsFromFlags } from "@gaia/bash-agent";
import { plainText } from "@gaia/core";
import { setUpAccess } from "./access/access.ts";
import { type NetworkFlags, parseNetwork } from "./access/network.ts";
import { startServer } from "./server.ts";

/** Every chat reads the project's files anew, and would repeat their warnings. */
const WARNINGS_REMEMBERED = 200;

/** Serves until a signal comes, and returns the exit code. If `atTerminal` is set, ssh may ask for a password. */
export async function serve(
  flags: CommonFlags & NetworkFlags & { debug?: boolean },
  atTerminal: boolean = process.stdin.isTTY && process.stderr.isTTY,
): Promise<number> {
  const network = parseNetwork(flags, process.env);
  process.stderr.on("error", () => {});
  const log = (line: string): void => void process.stderr.write(`${plainText(line)}\n`);
  const warned = new Set<string>();
  const onWarning = (message: string): void => {
    if (!warned.has(message)) log(`Warning: ${message}`);
    if (warned.size < WARNINGS_REMEMBERED) warned.add(message);
  };

  const agent = { ...optionsFromFlags(flags), onWarning };
  for (const warning of agent.warnings) onWarning(warning);
  const access = await setUpAccess(network.apiKey, agent.config.dataFolder, onWarning);
  // Signals are handled before connecting, or an ssh that is asking for a password would be left running.
  const stop = new AbortController();
  const signalled = once(stop.signal, "abort");
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
  const connecting = { ...agent, prompt: atTerminal, signal: stop.signal };
  const server = await startServer({ agent: connecting, network, access, log: flags.debug ? log : undefined }).catch(
    (error: unknown) => {
      if (!stop.signal.aborted) throw error;
    },
  );
  if (!server) return 0;
  log(`gaia-bash is listening on ${server.url}\n${access.summary}`);
  const { target, root } = server.workspace;
  if (target) log(`It works on ${target}, in ${root}.`);
  const flagsToSee = `${target ? "" : "--sandbox, "}--allow and --yes`;
  if (!agent.yes && !agent.sandbox)
    log(`The model's commands and file changes are denied unless a rule allows them; see ${flagsToSee}.`);
  await signalled;
  await server.close();
  return 0;
}
