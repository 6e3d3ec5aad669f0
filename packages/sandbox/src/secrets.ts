import { isAbsolute, join } from "node:path";
import { type Environment, isInside } from "@gaia/core";
import { ownHomes } from "./home/homes.ts";
import { peek, readRegularFile, resolveLinks } from "./host-paths.ts";
import { LOCATIONS } from "./secret-variables.ts";

const IN_HOME = `.gaia .ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .mozilla .thunderbird .1password
  .netrc .git-credentials .git-credential-cache .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto .vault-token .Xauthority
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .terraform.d/credentials.tfrc.json
  .cache/huggingface/token .cache/huggingface/stored_tokens .cache/git/credential .local/share/keyrings
  .local/share/kwalletd .bash_history .zsh_history .claude.json .claude/.credentials.json .codex/auth.json
  .gemini/oauth_creds.json`.split(/\s+/);

const IN_CONFIG = `gh glab-cli hub gcloud doctl op rclone sops git/credentials containers/auth.json github-copilot
  google-chrome chromium BraveSoftware microsoft-edge`.split(/\s+/);

/** Root owns these, and so could read them even without its capabilities. */
const IN_SYSTEM = `/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /etc/krb5.keytab
  /etc/ssh/ssh_host_rsa_key /etc/ssh/ssh_host_ecdsa_key /etc/ssh/ssh_host_ed25519_key`.split(/\s+/);

/** Where credentials may lie, whether or not they do, going by `env` and by this process's environment. */
export function secretPaths(env: Environment): string[] {
  const homes = ownHomes(env);
  const moved = (name: string): string[] => [env, process.env].flatMap((each) => each[name]?.split(":") ?? []);
  const configs = [...homes.map((home) => join(home, ".config")), ...moved("XDG_CONFIG_HOME")];
  const paths = [
    ...homes.flatMap((home) => IN_HOME.map((name) => join(home, name))),
    ...configs.flatMap((config) => IN_CONFIG.map((name) => join(config, name))),
    ...moved("CARGO_HOME").flatMap((cargo) => [join(cargo, "credentials"), join(cargo, "credentials.toml")]),
    ...LOCATIONS.flatMap(moved),
    ...IN_SYSTEM,
  ];
  // A variable such as XDG_RUNTIME_DIR may name the whole home folder.
  const holdsHome = (path: string): boolean =>
    peek(path) !== undefined && homes.some((home) => isInside(resolveLinks(path), home));
  return [...new Set(paths)].filter((path) => isAbsolute(path) && !holdsHome(path));
}

/** The host's named sockets. A read-only mount does not stop a connection, so each must be covered. */
export function hostSockets(): string[] {
  const rows = readRegularFile("/proc/net/unix")?.matchAll(/^(?:\S+ +){7}(\/.*)$/gm) ?? [];
  return [...new Set(Array.from(rows, (row) => row[1] as string))];
}
