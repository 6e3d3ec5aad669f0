import { userInfo } from "node:os";
import { isAbsolute, join } from "node:path";
import { type Environment, homeFolder } from "@gaia/core";
import { textOf } from "./host-paths.ts";

const IN_HOME = `.gaia .ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .mozilla .thunderbird .1password
  .netrc .git-credentials .git-credential-cache .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto .vault-token .Xauthority
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .terraform.d/credentials.tfrc.json
  .cache/huggingface/token .cache/huggingface/stored_tokens .cache/git/credential .local/share/keyrings
  .local/share/kwalletd .bash_history .zsh_history`.split(/\s+/);

const IN_CONFIG = `gh glab-cli hub gcloud doctl op rclone sops git/credentials containers/auth.json github-copilot
  google-chrome chromium BraveSoftware microsoft-edge`.split(/\s+/);

/** Root owns these, and so could read them even without its capabilities. */
const IN_SYSTEM = `/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /etc/krb5.keytab
  /etc/ssh/ssh_host_rsa_key /etc/ssh/ssh_host_ecdsa_key /etc/ssh/ssh_host_ed25519_key`.split(/\s+/);

/** Variables that move a credential, or an agent's socket, from its usual place. */
const LOCATIONS = `GAIA_HOME GNUPGHOME KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR CLOUDSDK_CONFIG AZURE_CONFIG_DIR NETRC
  AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS PASSWORD_STORE_DIR PGPASSFILE SSH_AUTH_SOCK XAUTHORITY
  XDG_RUNTIME_DIR`.split(/\s+/);

/** Variables that point at what the fence takes away. */
const OUTSIDE_ONLY = new Set([
  ...LOCATIONS,
  ...`SSH_AGENT_PID SSH_ASKPASS GIT_ASKPASS SUDO_ASKPASS GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS DISPLAY WAYLAND_DISPLAY
  DOCKER_HOST CONTAINER_HOST TMUX TMUX_PANE STY KRB5CCNAME VSCODE_IPC_HOOK_CLI VSCODE_GIT_IPC_HANDLE BW_SESSION
  TMPDIR TMP TEMP`.split(/\s+/),
]);

const SECRET_NAME =
  /(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(API|ACCESS|PRIVATE|SIGNING)_?KEY)(_|$)|_(PASS|PWD|PAT|AUTH)$|^OP_SESSION_/i;
/** `GIT_CONFIG_KEY_0` and `SORT_KEY` are harmless, but a long unbroken value under such a name is not. */
const KEY_NAME = /_KEY$/i;
const KEY_VALUE = /^\S{16,}$/;
export const URL_WITH_PASSWORD = /:\/\/[^\s/:@]*:[^\s/@]+@/;

/** The names of the variables that must not reach the inside. */
export function secretVariables(env: Environment): string[] {
  return Object.keys(env).filter((name) => {
    const value = env[name] ?? "";
    if (OUTSIDE_ONLY.has(name) || SECRET_NAME.test(name)) return true;
    return (KEY_NAME.test(name) && KEY_VALUE.test(value)) || URL_WITH_PASSWORD.test(value);
  });
}

export function withoutSecrets(env: Environment): Environment {
  const secret = new Set(secretVariables(env));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !secret.has(name)));
}

/** Where credentials may lie, whether or not they do. */
export function secretPaths(env: Environment): string[] {
  const homes = [...new Set([homeFolder({ env }), ...accountHome()])];
  const configs = [...homes.map((home) => join(home, ".config")), env.XDG_CONFIG_HOME ?? ""];
  return [
    ...homes.flatMap((home) => IN_HOME.map((name) => join(home, name))),
    ...configs.flatMap((config) => IN_CONFIG.map((name) => join(config, name))),
    ...LOCATIONS.flatMap((name) => env[name]?.split(":") ?? []),
    ...IN_SYSTEM,
  ].filter((path) => isAbsolute(path));
}

/** The host's named sockets. A read-only mount does not stop a connection, so each must be covered. */
export function hostSockets(): string[] {
  const rows = textOf("/proc/net/unix")?.matchAll(/^(?:\S+ +){7}(\/.*)$/gm) ?? [];
  return [...new Set(Array.from(rows, (row) => row[1] as string))];
}

function accountHome(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return [];
  }
}
