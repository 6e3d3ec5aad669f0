import { APP_FLAGS, type Flag, NETWORK_FLAGS, SHARED_FLAGS } from "@gaia/bash-agent/command-line";

/** Every flag, in the order of the help. Parsing, help and completion all come from here. */
export const FLAGS = {
  query: { type: "string", value: "text", group: "Asking", help: "The query, as an alternative to plain words" },
  print: { type: "boolean", short: "p", group: "Asking", help: "Write only the answer to stdout, and ask nothing" },
  code: { type: "boolean", group: "Asking", help: "As --print, but keep only the answer's code" },
  "json-events": { type: "boolean", group: "Asking", help: "Write one JSON event per line to stdout" },
  tui: { type: "boolean", group: "Asking", help: "Use the full screen even if no terminal is detected" },
  "no-tui": { type: "boolean", group: "Asking", help: "Use the plain line console" },
  command: { type: "string", value: "sentence", group: "Asking", help: "Print one command for it, and run nothing" },
  why: { type: "boolean", group: "Asking", help: "Explain a failed command; gaia-why calls this" },
  lint: { type: "boolean", group: "Scripts", help: "Check the scripts in these files, globs and folders" },
  fmt: { type: "boolean", group: "Scripts", help: "Format them with shfmt" },
  fix: { type: "boolean", group: "Scripts", help: "Fix what --lint finds" },
  posix: { type: "boolean", group: "Scripts", help: "Report their bashisms; with --fix, port them to sh" },
  test: { type: "boolean", group: "Scripts", help: "Write and run BATS tests, with line coverage" },
  review: { type: "boolean", group: "Scripts", help: "Review them, confirmed findings first" },
  check: { type: "boolean", group: "Scripts", help: "With --fmt or --fix: only exit 1 if a file would change" },
  format: { type: "string", value: "name", group: "Scripts", help: "With --lint: text, json or sarif" },
  json: { type: "boolean", group: "Cron and CI", help: "Write one object: answer, files changed, denials, usage" },
  timeout: {
    type: "string",
    value: "time",
    group: "Cron and CI",
    help: "End the whole run after 90, 5m or 2h, and exit 124",
  },
  "no-session": { type: "boolean", group: "Cron and CI", help: "Do not save the conversation" },
  ...SHARED_FLAGS,
  "list-models": { type: "boolean", group: "Model", help: "List the models, with size, device and tool use" },
  preview: {
    type: "string",
    value: "command",
    group: "Safety",
    help: "Show what a command would do, without doing it",
  },
  diff: { type: "boolean", group: "Safety", help: "Show what --undo would take back" },
  undo: { type: "boolean", group: "Safety", help: "Take back the last turn's file changes in this project" },
  redo: { type: "boolean", group: "Safety", help: "Make again the changes that --undo took back" },
  continue: { type: "boolean", short: "c", group: "Sessions", help: "Resume the latest session of this folder" },
  resume: {
    type: "string",
    optional: true,
    value: "id",
    group: "Sessions",
    help: "Resume a saved session; without an id, pick one",
  },
  "list-sessions": { type: "boolean", group: "Sessions", help: "List the saved sessions" },
  "show-config": { type: "boolean", group: "Settings", help: "Print each setting, and where it comes from" },
  "config-schema": { type: "boolean", group: "Settings", help: "Print the JSON Schema of gaia-bash.json" },
  serve: { type: "boolean", group: "Servers", help: "Start the OpenAI-compatible REST server" },
  ...NETWORK_FLAGS,
  mcp: { type: "boolean", group: "Servers", help: "Serve the tools over MCP on stdin and stdout" },
  acp: { type: "boolean", group: "Servers", help: "Serve an editor over the Agent Client Protocol" },
  doctor: { type: "boolean", group: "Other", help: "Check the set-up, and say how to fix it" },
  "shell-init": {
    type: "string",
    value: "shell",
    group: "Other",
    help: "Print ctrl-g and gaia-why for bash, zsh or fish",
  },
  completion: { type: "string", value: "shell", group: "Other", help: "Print the completion script for bash or zsh" },
  ...APP_FLAGS,
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export function flagList(): [FlagName, Flag][] {
  return Object.entries(FLAGS) as [FlagName, Flag][];
}
