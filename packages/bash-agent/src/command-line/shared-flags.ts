import { SETTING_FLAGS } from "../settings/table.ts";
import type { Flag } from "./parse-flags.ts";

/** The flags that every app has. */
export const APP_FLAGS = {
  profile: { type: "string", value: "name", group: "Settings", help: "Use a named profile of your settings file" },
  cwd: { type: "string", value: "folder", group: "Settings", help: "Start in this folder" },
  debug: { type: "boolean", group: "Other", help: "Log every request and event" },
  version: { type: "boolean", short: "v", group: "Other", help: "Print the version" },
  help: { type: "boolean", short: "h", group: "Other", help: "Print this help" },
} as const satisfies Record<string, Flag>;

/** The flags of the apps that run the agent: the CLI and the REST server. */
export const SHARED_FLAGS = {
  yes: { type: "boolean", short: "y", group: "Safety", help: "Approve every command, file change and download" },
  ...SETTING_FLAGS,
} as const satisfies Record<string, Flag>;

/** Where the REST server listens. */
export const NETWORK_FLAGS = {
  port: { type: "string", value: "number", group: "Servers", help: "The REST port (default 8200; 0 takes a free one)" },
  host: { type: "string", value: "address", group: "Servers", help: "Where REST listens (default 127.0.0.1)" },
  "cors-origin": {
    type: "string",
    multiple: true,
    value: "origin",
    group: "Servers",
    help: "Let a web origin call the REST server",
  },
} as const satisfies Record<string, Flag>;

export function pickFlags<Table, Name extends keyof Table>(table: Table, names: readonly Name[]): Pick<Table, Name> {
  return Object.fromEntries(names.map((name) => [name, table[name]])) as Pick<Table, Name>;
}
