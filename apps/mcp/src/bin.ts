import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };

const HELP = `gaia-bash-mcp: the gaia-bash tools as an MCP server on stdin and stdout

  --sandbox           Fence the tools into this folder with bubblewrap
  --sandbox-network   As --sandbox, with the network
  --ssh <host>        Work over ssh: [user@]host[:folder]
  --container <name>  Work in a docker or podman container: name[:folder]
  --pod <name>        Work in a pod: [namespace/]name[:folder]
  --base-url <url>    A model server, to word the commits that come without a message
  -m, --model <name>  With --base-url: its model
  --debug             Log each call to stderr
  -v, --version       Print the version
  -h, --help          Print this help
`;

const OPTIONS = {
  sandbox: { type: "boolean" },
  "sandbox-network": { type: "boolean" },
  ssh: { type: "string", multiple: true },
  container: { type: "string", multiple: true },
  pod: { type: "string", multiple: true },
  "base-url": { type: "string" },
  model: { type: "string", short: "m" },
  debug: { type: "boolean" },
  version: { type: "boolean", short: "v" },
  help: { type: "boolean", short: "h" },
} as const;

async function main(): Promise<void> {
  const { values } = parseArgs({ options: OPTIONS });
  if (values.help) process.stdout.write(HELP);
  else if (values.version) process.stdout.write(`${manifest.name} ${manifest.version}\n`);
  else process.exit(await (await import("./serve.ts")).serve(values));
}

main().catch((error: unknown) => {
  const { name, message, code = "" } = error as NodeJS.ErrnoException;
  process.stderr.write(`${manifest.name}: ${message}\n`);
  process.exit(name === "ConfigError" || code.startsWith("ERR_PARSE_ARGS") ? 2 : 1);
});
