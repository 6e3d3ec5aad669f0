/** A folder that a version manager or a language keeps its programs in. Paths are from the home folder. */
export interface Toolchain {
  folder: string;
  /** Names another place for the folder. */
  variable?: string;
  /** What to show of a folder that also holds credentials or the user's own code. Defaults to all of it. */
  parts?: readonly string[];
  /** A program that needs the folder, although it is installed elsewhere. */
  program?: string;
  /** Files that choose a version or a mirror. They are shown without their secrets. */
  settings?: readonly string[];
}

export const TOOLCHAINS: readonly Toolchain[] = [
  { folder: ".nvm", variable: "NVM_DIR", settings: [".nvmrc"] },
  { folder: ".config/nvm" },
  { folder: ".volta", variable: "VOLTA_HOME" },
  { folder: ".fnm" },
  { folder: ".local/share/fnm", variable: "FNM_DIR" },
  { folder: ".nodenv", variable: "NODENV_ROOT", settings: [".node-version"] },
  { folder: ".local/share/pnpm", variable: "PNPM_HOME" },
  { folder: ".cache/node/corepack", variable: "COREPACK_HOME", program: "corepack" },
  { folder: ".pyenv", variable: "PYENV_ROOT", settings: [".python-version"] },
  { folder: ".local/lib", program: "python3" },
  { folder: ".local/pipx", parts: ["venvs", "shared"] },
  { folder: ".local/share/pipx", variable: "PIPX_HOME", parts: ["venvs", "shared"] },
  { folder: ".local/share/uv", parts: ["python", "tools"], program: "uv" },
  { folder: ".cache/pypoetry/virtualenvs", program: "poetry" },
  { folder: ".pixi", variable: "PIXI_HOME", parts: ["bin", "envs"] },
  {
    folder: ".cargo",
    variable: "CARGO_HOME",
    parts: ["bin", "env", "registry", "git"],
    program: "cargo",
    settings: [".cargo/config.toml", ".cargo/config"],
  },
  { folder: ".rustup", variable: "RUSTUP_HOME", parts: ["toolchains", "settings.toml"], program: "rustup" },
  { folder: "go", variable: "GOPATH", parts: ["bin", "pkg/mod"], program: "go", settings: [".config/go/env"] },
  { folder: ".goenv", variable: "GOENV_ROOT" },
  { folder: ".gvm", variable: "GVM_ROOT" },
  { folder: ".asdf", variable: "ASDF_DATA_DIR", settings: [".tool-versions", ".asdfrc"] },
  {
    folder: ".local/share/mise",
    variable: "MISE_DATA_DIR",
    program: "mise",
    settings: [".tool-versions", ".config/mise/config.toml"],
  },
  { folder: ".local/state/mise/trusted-configs", program: "mise" },
  { folder: ".sdkman", variable: "SDKMAN_DIR" },
  { folder: ".jenv" },
  { folder: ".m2/repository", program: "mvn" },
  { folder: ".rbenv", variable: "RBENV_ROOT", settings: [".ruby-version"] },
  { folder: ".rvm" },
  { folder: ".gem/ruby", program: "ruby" },
  { folder: ".local/share/gem/ruby", program: "ruby" },
  { folder: ".plenv" },
  { folder: ".ghcup" },
  { folder: ".opam", variable: "OPAMROOT" },
  { folder: ".dotnet", variable: "DOTNET_ROOT", parts: ["dotnet", "host", "shared", "sdk", "packs", "tools"] },
];

/** Variables that list folders or files which programs load. */
export const SEARCH_VARIABLES: readonly string[] = `LD_LIBRARY_PATH BATS_LIB_PATH NODE_PATH PERL5LIB GEM_HOME GEM_PATH
  NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE`.split(/\s+/);

/** Variables that name an installation, whose `bin` need not be on the PATH. */
export const PREFIX_VARIABLES: readonly string[] = ["JAVA_HOME", "GOROOT", "CONDA_PREFIX", "VIRTUAL_ENV"];

/** What programs in a `bin` folder need beside it. */
export const BESIDE_BIN: readonly string[] =
  "bin lib lib32 lib64 libexec include share pyvenv.cfg gems extensions specifications".split(" ");

/** Any of these beside a `bin` folder marks an installation and nothing else: conda, Go, a JDK, Homebrew, Composer. */
export const INSTALLATION_MARKS: readonly string[] = [
  "conda-meta",
  "pkg/tool",
  "lib/jvm.cfg",
  "Cellar",
  "autoload.php",
];
