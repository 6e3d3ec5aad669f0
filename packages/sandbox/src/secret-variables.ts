import type { Environment } from "@gaia/core";

/** Variables that move a credential, or an agent's socket, from its usual place. */
export const LOCATIONS: readonly string[] = `GAIA_HOME GNUPGHOME KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR CLOUDSDK_CONFIG
  AZURE_CONFIG_DIR NETRC AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE GOOGLE_APPLICATION_CREDENTIALS PASSWORD_STORE_DIR
  PGPASSFILE SSH_AUTH_SOCK XAUTHORITY XDG_RUNTIME_DIR GIT_CONFIG_GLOBAL NPM_CONFIG_USERCONFIG CLAUDE_CONFIG_DIR
  CODEX_HOME`.split(/\s+/);

/** Variables that point at what the sandbox takes away. */
const OUTSIDE_ONLY = new Set([
  ...LOCATIONS,
  ...`SSH_AGENT_PID SSH_ASKPASS GIT_ASKPASS SUDO_ASKPASS GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS DISPLAY WAYLAND_DISPLAY
  DOCKER_HOST CONTAINER_HOST TMUX TMUX_PANE STY KRB5CCNAME VSCODE_IPC_HOOK_CLI VSCODE_GIT_IPC_HANDLE BW_SESSION
  TMPDIR TMP TEMP XDG_CACHE_HOME`.split(/\s+/),
  // These hold a packed copy of the variables that were loaded from a folder's settings.
  ...["DIRENV_DIFF", "__MISE_DIFF"],
]);

const SECRET_NAME =
  /(TOKENS?|SECRETS?|PASSWORDS?|PASSWD|PASSPHRASE|PASSCODE|CREDENTIALS?|(API|ACCESS|PRIVATE|SIGNING)_?KEYS?)\d*(_|$)|(^|_)(PASS|PW|PAT|PIN|AUTH|CREDS|COOKIE|DSN|JWT)$|._PWD$|^SSHPASS$|WEBHOOK|^OP_SESSION_/i;
/** `MAX_TOKENS` is a number. */
const COUNT = /TOKENS(_|$)/i;
/** `SORT_KEY` is harmless, but a long unbroken value under such a name is not. */
const KEY_NAME = /KEY$/i;
const KEY_VALUE = /^\S{16,}$/;
export const URL_WITH_PASSWORD: RegExp = /:\/\/([^\s/:@]*:[^\s/@]+|[^\s/:@]{20,})@/;
const TOKEN =
  /\b(gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(live|test)_|xox[a-z]-|hf_|npm_|pypi-|AIza|eyJ)(?=[\w-]*[A-Z\d])[\w-]{16,}|\bA[KS]IA[A-Z\d]{16}\b|PRIVATE KEY|AGE-SECRET-KEY-/;
const LABELLED =
  /\b(authorization:|bearer \S)|(password|passwd|secret|token|api[_-]?key|accountkey|[?&]sig)"?[=:] ?\S/i;
/** Letters and digits with no word or path in them. */
const RANDOM = /^(?=.*\d.*\d)(?=.*[A-Za-z])(?=.*[A-Za-z\d]{20})(?![/.~])[\w+/=.-]+$/;
const NOT_RANDOM_NAME =
  /(^|_)(SHA\d*|COMMIT|HASH|DIGEST|CHECKSUM|REV|REVISION|VERSION|ID|REF|TAG|BRANCH|HOSTNAME|USER)$/i;
/** Git refuses to run if one of these is missing, so they go together. */
const GIT_SETTING = /^GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+)$/;

/** Whether a name or its value marks a secret. */
export function looksSecret(name: string, value: string): boolean {
  if (SECRET_NAME.test(name) && !(COUNT.test(name) && /^\d+$/.test(value))) return true;
  if (KEY_NAME.test(name) && KEY_VALUE.test(value)) return true;
  if (URL_WITH_PASSWORD.test(value) || TOKEN.test(value) || LABELLED.test(value)) return true;
  return !NOT_RANDOM_NAME.test(name) && RANDOM.test(value.slice(0, 1000));
}

/** The names of the variables that must not reach the inside. */
export function secretVariables(env: Environment): string[] {
  const names = Object.keys(env);
  const secret = names.filter((name) => OUTSIDE_ONLY.has(name) || looksSecret(name, env[name] ?? ""));
  const settings = secret.some((name) => GIT_SETTING.test(name)) ? names.filter((name) => GIT_SETTING.test(name)) : [];
  return [...new Set([...secret, ...settings])];
}

export function withoutSecrets(env: Environment): Environment {
  const secret = new Set(secretVariables(env));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !secret.has(name)));
}
