import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempFolder } from "@gaia/test-kit";
import { onTestFinished } from "vitest";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const MEMORY = here("../node_modules/@modelcontextprotocol/server-memory/dist/index.js");
export const EVERYTHING = here("../node_modules/@modelcontextprotocol/server-everything/dist/index.js");

/** The entry for the real memory server, and what it has stored. */
export function memoryServer() {
  const file = join(tempFolder(), "memory.jsonl");
  return {
    entry: { command: process.execPath, args: [MEMORY], env: { MEMORY_FILE_PATH: file } },
    stored: () => (existsSync(file) ? readFileSync(file, "utf8") : ""),
  };
}

/** The real "everything" server over streamable HTTP. With a `port`, it takes the place of an earlier one. */
export async function everythingOverHttp(port = 0) {
  const args = ["--import", here("loopback-only.mjs"), EVERYTHING, "streamableHttp"];
  const child = spawn(process.execPath, args, {
    env: { PORT: String(port) },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const ended = once(child, "exit");
  const stop = () => {
    child.kill("SIGKILL");
    return ended;
  };
  onTestFinished(stop);
  const [address] = await once(child, "message");
  return { url: `http://${address.address}:${address.port}/mcp`, port: address.port, stop };
}

/** The entry for troubled-server.mjs, and what it has noted: process ids, "hanging" and "cancelled". */
export function troubledServer(env = {}, settings = {}) {
  const file = join(tempFolder(), "starts");
  const notes = () => (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : []);
  const pids = () => notes().filter((note) => /^\d+$/.test(note));
  // A zombie has ended, though nobody may have collected it yet.
  const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
  return {
    entry: {
      command: process.execPath,
      args: [here("troubled-server.mjs")],
      env: { STARTS: file, ...env },
      ...settings,
    },
    notes,
    pids,
    alive: () => pids().filter(isAlive),
  };
}
