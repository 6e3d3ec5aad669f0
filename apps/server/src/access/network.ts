import { isIPv4 } from "node:net";
import { ConfigError } from "@gaia/bash-agent";

export interface NetworkFlags {
  port?: string;
  host?: string;
  "cors-origin"?: string[];
}

/** Where the server listens, and which callers it accepts. */
export interface Network {
  host: string;
  port: number;
  origins: string[];
  /** From GAIA_API_KEY. */
  apiKey: string | undefined;
}

export function parseNetwork(flags: NetworkFlags, env: NodeJS.ProcessEnv): Network {
  const { port = "8200", host: given = "127.0.0.1" } = flags;
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535) {
    throw new ConfigError(`--port must be a number from 0 to 65535, not ${JSON.stringify(port)}.`);
  }
  const host = given.replace(/^\[(.*)\]$/, "$1");
  const apiKey = env.GAIA_API_KEY?.trim() || undefined;
  if (!isLoopback(host) && apiKey === undefined) {
    throw new ConfigError(
      `--host ${JSON.stringify(given)} would let other machines run commands here. Set GAIA_API_KEY to a long secret first.`,
    );
  }
  return { host, port: Number(port), origins: (flags["cors-origin"] ?? []).map(parseOrigin), apiKey };
}

/** Accepts only addresses and `localhost`, since DNS can point any other name elsewhere. */
export function isLoopback(host: string): boolean {
  return (
    host.toLowerCase() === "localhost" ||
    host === "::1" ||
    host === "[::1]" ||
    (isIPv4(host) && host.startsWith("127."))
  );
}

function parseOrigin(text: string): string {
  const url = /^[a-z][a-z0-9+.-]*:\/\/[^/*\s]+\/?$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url)
    throw new ConfigError(
      `--cors-origin takes one origin, such as http://localhost:3000, not ${JSON.stringify(text)}.`,
    );
  return `${url.protocol}//${url.host}`;
}
