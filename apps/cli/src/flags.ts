export interface Flag {
  type: "boolean" | "string";
  short?: string;
  multiple?: true;
  /** What the value is called in the help. */
  value?: string;
  group: "Asking" | "Scripts" | "Model" | "Safety" | "Targets" | "Sessions" | "Servers" | "Other";
  help: string;
}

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
  fix: { type: "boolean", group: "Scripts", help: "Mend what --lint finds" },
  posix: { type: "boolean", group: "Scripts", help: "Report their bashisms; with --fix, port them to sh" },
  test: { type: "boolean", group: "Scripts", help: "Write and run BATS tests, with line coverage" },
  review: { type: "boolean", group: "Scripts", help: "Review them, worst finding first" },
  check: { type: "boolean", group: "Scripts", help: "With --fmt or --fix: change nothing, and exit 1 if it would" },
  format: { type: "string", value: "name", group: "Scripts", help: "With --lint: text, json or sarif" },
  model: {
    type: "string",
    short: "m",
    value: "name",
    group: "Model",
    help: "A server's model, a .gguf file, or hf:user/repo:quant",
  },
  "base-url": { type: "string", value: "url", group: "Model", help: "The model server (default: look for one here)" },
  "list-models": { type: "boolean", group: "Model", help: "List the models, with size, device and tool use" },
  think: { type: "boolean", group: "Model", help: "Let the model think before it acts" },
  "no-think": { type: "boolean", group: "Model", help: "Switch thinking off even for a model that needs it" },
  yes: { type: "boolean", short: "y", group: "Safety", help: "Approve every command, file change and download" },
  allow: {
    type: "string",
    multiple: true,
    value: "rule",
    group: "Safety",
    help: "Allow for this run: ls, 'git add', write:src, file_edit",
  },
  "read-only": { type: "boolean", group: "Safety", help: "Offer nothing that changes anything" },
  deny: {
    type: "string",
    multiple: true,
    value: "rule",
    group: "Safety",
    help: "Refuse for this run, even with --yes",
  },
  sandbox: { type: "boolean", group: "Safety", help: "Run tools unasked, fenced into this folder" },
  "sandbox-network": { type: "boolean", group: "Safety", help: "As --sandbox, with the network" },
  preview: {
    type: "string",
    value: "command",
    group: "Safety",
    help: "Show what a command would do, without doing it",
  },
  diff: { type: "boolean", group: "Safety", help: "Show what --undo would take back" },
  undo: { type: "boolean", group: "Safety", help: "Take back the last turn's file changes in this project" },
  redo: { type: "boolean", group: "Safety", help: "Make again the changes that --undo took back" },
  ssh: { type: "string", multiple: true, value: "host", group: "Targets", help: "Work over ssh: [user@]host[:folder]" },
  container: {
    type: "string",
    multiple: true,
    value: "name",
    group: "Targets",
    help: "Work in a docker or podman container: name[:folder]",
  },
  pod: {
    type: "string",
    multiple: true,
    value: "name",
    group: "Targets",
    help: "Work in a pod: [namespace/]name[:folder]",
  },
  continue: { type: "boolean", short: "c", group: "Sessions", help: "Resume the latest session of this folder" },
  resume: { type: "string", value: "id", group: "Sessions", help: "Resume a saved session" },
  "list-sessions": { type: "boolean", group: "Sessions", help: "List the saved sessions" },
  serve: { type: "boolean", group: "Servers", help: "Start the OpenAI-compatible REST server" },
  port: { type: "string", value: "number", group: "Servers", help: "With --serve: the port (default 8200)" },
  host: {
    type: "string",
    value: "address",
    group: "Servers",
    help: "With --serve: where to listen (default 127.0.0.1)",
  },
  "cors-origin": {
    type: "string",
    multiple: true,
    value: "origin",
    group: "Servers",
    help: "With --serve: let a web origin call it",
  },
  mcp: { type: "boolean", group: "Servers", help: "Serve the tools over MCP on stdin and stdout" },
  doctor: { type: "boolean", group: "Other", help: "Check the set-up, and say how to mend it" },
  "shell-init": {
    type: "string",
    value: "shell",
    group: "Other",
    help: "Print ctrl-g and gaia-why for bash, zsh or fish",
  },
  completion: { type: "string", value: "shell", group: "Other", help: "Print the completion script for bash or zsh" },
  debug: { type: "boolean", group: "Other", help: "Log every request and event" },
  version: { type: "boolean", short: "v", group: "Other", help: "Print the version" },
  help: { type: "boolean", short: "h", group: "Other", help: "Print this help" },
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export function flagList(): [FlagName, Flag][] {
  return Object.entries(FLAGS) as [FlagName, Flag][];
}
