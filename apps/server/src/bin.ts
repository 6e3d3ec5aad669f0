import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };

const HELP = `gaia-bash-server: the gaia-bash agent behind an OpenAI-compatible REST API

  --port <number>         The port (default 8200; 0 takes a free one)
  --host <address>        Where to listen (default 127.0.0.1); beyond loopback, needs GAIA_API_KEY
  --cors-origin <origin>  Let a web origin call the server; may be repeated
  --base-url <url>        The model server (default: look for one on this machine)
  -m, --model <name>      A server's model, a .gguf file, or hf:user/repo:quant
  --think, --no-think     Switch the model's thinking on or off
  -y, --yes               Approve all that the model asks to run, and downloads
  --allow <rule>          Allow only this: ls, 'git add', write:src; may be repeated
  --sandbox               Run tools unasked, fenced into this folder by bubblewrap
  --sandbox-network       As --sandbox, with the network
  --ssh <host>            Work over ssh: [user@]host[:folder]
  --container <name>      Work in a docker or podman container: name[:folder]
  --pod <name>            Work in a pod: [namespace/]name[:folder]
  --debug                 Log each request to stderr
  -v, --version           Print the version
  -h, --help              Print this help

On Linux your own programs may call it. Other callers need the key in ~/.gaia/server.key as a bearer token;
with GAIA_API_KEY set, all callers need that one. LEMONADE_BASE_URL and the other variables are those of gaia-bash.
`;

const OPTIONS = {
  port: { type: "string" },
  host: { type: "string" },
  "cors-origin": { type: "string", multiple: true },
  "base-url": { type: "string" },
  model: { type: "string", short: "m" },
  think: { type: "boolean" },
  "no-think": { type: "boolean" },
  yes: { type: "boolean", short: "y" },
  allow: { type: "string", multiple: true },
  sandbox: { type: "boolean" },
  "sandbox-network": { type: "boolean" },
  ssh: { type: "string", multiple: true },
  container: { type: "string", multiple: true },
  pod: { type: "string", multiple: true },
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
