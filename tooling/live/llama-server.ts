import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

export interface LlamaServer {
  url: string;
  /** All that it has logged so far. */
  log: () => string;
  stop: () => Promise<void>;
}

/** Starts a llama-server of the tests' own on a free loopback port, and waits until its model is loaded. */
export async function startLlamaServer(program: string, model: string, contextSize: number): Promise<LlamaServer> {
  const port = await freePort();
  // Its threads spin while they wait for each other, so on a small machine one CPU is left to the agent.
  const threads = availableParallelism() <= 4 ? Math.max(1, availableParallelism() - 1) : -1;
  const settings = { model, host: "127.0.0.1", port, "ctx-size": contextSize, parallel: 1, threads };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(program, [...args, "--jinja"], { stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  await once(server, "spawn");
  const closed = once(server, "close");

  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode !== null) throw new Error(`llama-server did not start:\n${log}`);
    await sleep(200);
  }
  const stop = async (): Promise<void> => {
    server.kill("SIGKILL");
    await closed;
  };
  return { url, log: () => log, stop };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
