import type { SessionEntry } from "./entries.ts";

export const FORMAT = "gaia-bash-session";
/**
 * Version 2 adds `machine`. Only a remote session is written in it, so that an older release cannot resume one on the
 * local machine.
 */
export const VERSIONS = { local: 1, remote: 2 } as const;

export interface StoredSession {
  /** The folder in which it was started, if known. */
  folder?: string;
  /** The `id` of the workspace that it belongs to. Undefined for this machine. */
  machine?: string;
  entries: SessionEntry[];
  warnings: string[];
}

export function headerLine(id: string, folder: string | undefined, machine?: string): string {
  const version = machine === undefined ? VERSIONS.local : VERSIONS.remote;
  return `${JSON.stringify({ format: FORMAT, version, id, created: new Date().toISOString(), folder, machine })}\n`;
}

export function entryLine(entry: SessionEntry): string {
  return `${JSON.stringify(entry)}\n`;
}
