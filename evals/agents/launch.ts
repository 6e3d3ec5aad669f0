import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { tryJson } from "@gaia/core";
import type { Assignment, Outcome, Shown } from "./agent.ts";
import { lendFiles, type Readable, SOCKET, sandboxCommand, sandboxVariables } from "./agent-sandbox.ts";

/** On the sandbox's own loopback, where every port is free. */
const PORT = 28_080;
/** Where an agent finds the model's server. */
export const ORIGIN: string = `http://127.0.0.1:${PORT}`;

/** Runs in the sandbox: leads a loopback port to a Unix socket for as long as the Node program after them runs. */
const BRIDGE = `
const net = require("node:net");
const [port, socket, ...program] = process.argv.slice(1);
net.createServer((inside) => require("node:stream").pipeline(inside, net.connect(socket), inside, () => {}))
  .listen(Number(port), "127.0.0.1", () => {
    require("node:child_process").spawn(process.execPath, program, { stdio: "inherit" })
      .on("exit", (code) => process.exit(code ?? 1));
  });
`;

/** A Node program that writes a JSON event a line. */
export interface Program {
  args: readonly string[];
  stdin?: string;
  env: Record<string, string | undefined>;
  readable: readonly Readable[];
  /** Notes what one event shows the user. */
  see: (event: unknown, shown: Shown) => void;
}

/** Runs the whole of an agent's process in the sandbox, until it exits or the assignment is aborted. */
export async function launch(program: Program, assignment: Assignment): Promise<Outcome> {
  const { signal, server } = assignment;
  const bridge = server ? ["-e", BRIDGE, "--", String(PORT), SOCKET] : [];
  const [command = "", ...fence] = sandboxCommand(assignment, program.readable);
  const takeBack = lendFiles(assignment);
  const child = spawn(command, [...fence, process.execPath, ...bridge, ...program.args], {
    env: { ...sandboxVariables(), ...program.env },
    // In a session of its own it cannot reach the user's terminal, and can be ended as a group.
    detached: true,
  });
  const stop = (): void => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  };
  signal.addEventListener("abort", stop);
  try {
    if (signal.aborted) stop();
    // An agent that cannot start does not read its input, and says why on stderr.
    child.stdin.on("error", () => {}).end(program.stdin);
    const shown: Shown = { notices: [], events: [] };
    createInterface({ input: child.stdout }).on("line", (line) => program.see(tryJson(line), shown));
    const [stderr] = await Promise.all([text(child.stderr), once(child, "close")]);
    return { ...shown, exitCode: child.exitCode ?? undefined, stderr };
  } finally {
    signal.removeEventListener("abort", stop);
    takeBack();
  }
}
