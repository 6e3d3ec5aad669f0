import { decodeText } from "../text/decode.ts";

/** Folders that hold little but credentials, and files that are known by their folder. */
const PLACES = `.ssh .gnupg .aws .azure .kube .oci .password-store .1password .pki .secrets .envs .mozilla .thunderbird
  .docker/config.json .config/gcloud .config/gh .config/glab-cli .config/hub .config/doctl .config/op .config/rclone
  .config/sops .config/github-copilot .config/git/credentials .config/containers/auth.json .local/share/keyrings
  .m2/settings.xml .gradle/gradle.properties .composer/auth.json .codex/auth.json huggingface/token
  huggingface/stored_tokens library/keychains etc/shadow etc/shadow- etc/gshadow etc/gshadow- etc/ssl/private`;
const IN_PLACE = new RegExp(`/(${PLACES.replaceAll(".", "\\.").replace(/\s+/g, "|")})(/|$)`);

const NAMES: readonly RegExp[] = [
  /^\.env($|[._~-])|\.env$|^\.(envrc|flaskenv|dev\.vars)($|\.)/,
  /^id_(rsa|dsa|ecdsa|ed25519)|_(rsa|dsa|ecdsa|ed25519)$|^ssh_host_.*_key$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars|tfvars\.json|tfstate|kubeconfig)$/,
  /^[._]netrc$|^\.(npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|mylogin\.cnf|s3cfg|boto|htpasswd|dockercfg|xauthority)$/,
  /^\.(git-credentials|vault-token|vault[_-]pass(word)?(\.txt)?|authinfo|msmtprc|smbcredentials|token)$|^kubeconfig$/,
  /^\.(bash|zsh|psql|mysql|sqlite|python|node_repl)_history$|^fish_history$/,
  /^\.(terraformrc|htdigest|claude\.json)$|^(pgpass\.conf|wp-config\.php|krb5cc_\w+)$/,
  /^\.?api[_-]?(key|token)s?(\.txt)?$|^token\.(txt|json)$|[_-](password|secret|token|api[_-]?key)\.txt$|\.(secret|token)$/,
  /^\.?credentials$|^\.secrets?$|^\.?(credentials?|secrets?|passwords?)\.(json|ya?ml|toml|ini|txt|csv|xml|tfrc\.json)$/,
  /^(client_secret|service[_-]?account).*\.json$|^application_default_credentials\.json$/,
];

/** Templates, the public halves of key pairs, and code or prose about a key. `api.example.key` is a host's key. */
const PUBLIC =
  /[._-](example|sample|template|tmpl|dist)(\.(env|json|ya?ml|toml|ini|txt|local|tfvars))?$|^(example|sample|template)\.env$|\.(pub|md|d\.ts)$|^id_.*\.(sh|bash|bats|py|rb|pl|[jt]s|go|rs|[ch])$/;
/** What editors, compressors and people add to the name of a copy. */
const BACKUP = /^#|(\.(bak|backup|old|orig|save|swp|gz|bz2|xz|zst)|[~#])+$/g;

/** Whether a path, going by its name alone, is a file of credentials, or is or lies in a folder of them. */
export function isCredentialFile(path: string): boolean {
  const whole = `/${path.toLowerCase().replaceAll("\\", "/").replace(/\/+$/, "")}`;
  if (IN_PLACE.test(whole)) return true;
  const name = whole.slice(whole.lastIndexOf("/") + 1).replace(BACKUP, "");
  return !PUBLIC.test(name) && NAMES.some((pattern) => pattern.test(name));
}

/** A key on lines of its own, or in a JSON string, with key material after its heading: a mere mention has none. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn]|[\w-]+: [^\n]*\n){1,200}[A-Za-z0-9+/]{20}|^PuTTY-User-Key-File-\d|^AGE-SECRET-KEY-1[A-Z0-9]{50}/m;
const PUBLIC_BLOCK = /-----BEGIN (CERTIFICATE(?: REQUEST)?|(?:RSA )?PUBLIC KEY)-----[\w+/=\s]*-----END \1-----/g;
const GIT_SETTINGS = /\.git[\\/](.*[\\/])?config(\.worktree)?$|\.git(modules|config)$/i;
const PASSWORD_IN_URL = /:\/\/([^\s/@]+:[^\s/@]+|[^\s/@:]{20,})@|^\s*extraheader\s*=/im;

/** Whether a file with an ordinary name holds a private key, or is a repository's settings with a password in them. */
export function holdsCredentials(path: string, content: Uint8Array): boolean {
  const text = decodeText(content);
  return PRIVATE_KEY.test(text) || (GIT_SETTINGS.test(path) && PASSWORD_IN_URL.test(text));
}

/** Whether a file that is named like a key holds nothing but certificates and public keys. */
export function holdsOnlyCertificates(content: Uint8Array): boolean {
  const text = decodeText(content);
  return text.includes("-----BEGIN") && text.replace(PUBLIC_BLOCK, "").trim() === "";
}
