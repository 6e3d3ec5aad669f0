// Brings a checkout to a built state with nothing but Node and npm. Plain JavaScript, as it runs before any install.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, posix, win32 } from "node:path";
import { fileURLToPath } from "node:url";
import { withLock } from "./lock.js";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const state = join(root, ".bootstrap");

/**
 * The caller's environment without what `npm run` added to it.
 * @param {NodeJS.ProcessEnv} given
 * @param {NodeJS.Platform} platform
 * @returns {NodeJS.ProcessEnv}
 */
export function callerEnvironment(given = process.env, platform = process.platform) {
  const windows = platform === "win32";
  // Windows ignores the case of a name, but a copy of its environment does not. PowerShell and cmd.exe write `Path`.
  const spelled = (/** @type {string} */ name) => (windows && /^path$/i.test(name) ? "PATH" : name);
  const env = Object.fromEntries(Object.entries(given).map(([name, value]) => [spelled(name), value]));
  if (env.npm_lifecycle_event === undefined) return env;
  // The way to a registry may be the caller's own setting, unless it is npm's default.
  const defaults = ["", join(homedir(), ".npmrc")];
  for (const [name, value = ""] of Object.entries(env)) {
    const isOwn = /^npm_config_(registry|cafile|userconfig|.*proxy)$/.test(name) && !defaults.includes(value);
    if (name.startsWith("npm_") && !isOwn) delete env[name];
  }
  for (const name of ["INIT_CWD", "NODE", "COLOR"]) delete env[name];
  const separator = (windows ? win32 : posix).delimiter;
  const path = (env.PATH ?? "").split(separator);
  env.PATH = path.slice(path.findIndex((folder) => folder.endsWith("node-gyp-bin")) + 1).join(separator);
  return env;
}

/**
 * The environment in which pnpm and the project's own tools are on the PATH.
 * @returns {NodeJS.ProcessEnv}
 */
export function toolEnvironment() {
  const env = callerEnvironment();
  const folders = [root, state].map((folder) => join(folder, "node_modules", ".bin"));
  return {
    ...env,
    PATH: [...folders, env.PATH].join(delimiter),
    TURBO_TELEMETRY_DISABLED: "1",
    TURBO_NO_UPDATE_NOTIFIER: "1",
  };
}

/**
 * Installs and builds whatever is out of date, or ends the process with the reason. All output goes to stderr.
 * @returns {Promise<void>}
 */
export async function prepareOrExit() {
  try {
    await prepare();
  } catch (error) {
    process.stderr.write(`gaia-bash: ${error instanceof Error ? error.message : error}\n`);
    process.exit(1);
  }
}

/** @returns {Promise<void>} */
async function prepare() {
  /** @returns {Stage[]} */
  const due = () => stages().filter((stage) => !isCurrent(stage));
  if (due().length === 0) return;
  mkdirSync(state, { recursive: true });
  await withLock(join(state, "lock"), () => {
    for (const stage of due()) {
      process.stderr.write(`gaia-bash: ${stage.title}...\n`);
      const { status } = spawnSync(stage.command, {
        cwd: root,
        env: toolEnvironment(),
        shell: true,
        stdio: ["ignore", 2, 2],
      });
      if (status !== 0) throw new Error(`${stage.title} failed: \`${stage.command}\` gave the error above.`);
      writeFileSync(join(state, stage.name), stage.stamp);
    }
  });
}

/**
 * The folders of the apps and libraries, relative to the root.
 * @returns {string[]}
 */
export function members() {
  return ["apps", "packages"].flatMap((group) =>
    readdirSync(join(root, group))
      .map((name) => join(group, name))
      .filter((member) => existsSync(join(root, member, "package.json"))),
  );
}

/** @typedef {{ name: string, title: string, command: string, stamp: string, outputs: string[] }} Stage */

/** @returns {Stage[]} */
function stages() {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const folders = members();
  const manifests = [
    "package.json",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    ...folders.map((m) => join(m, "package.json")),
  ];
  const sources = ["tsconfig.base.json", "tooling/bundle", ...folders.map((member) => join(member, "src"))];
  return [
    {
      name: "pnpm",
      title: "fetching pnpm",
      command: `npm install --prefix .bootstrap --no-save --no-audit --no-fund --loglevel=error ${packageManager}`,
      stamp: packageManager,
      outputs: [".bootstrap/node_modules/pnpm"],
    },
    {
      name: "install",
      title: "installing dependencies",
      command: "pnpm install --frozen-lockfile --config.confirm-modules-purge=false",
      stamp: fingerprint(manifests),
      outputs: ["node_modules/.modules.yaml"],
    },
    {
      name: "build",
      title: "building",
      command: "turbo run build --output-logs=errors-only",
      stamp: fingerprint([...manifests, ...sources]),
      outputs: folders.map((member) => join(member, "dist")),
    },
  ];
}

/**
 * @param {Stage} stage
 * @returns {boolean}
 */
function isCurrent({ name, stamp, outputs }) {
  const record = join(state, name);
  return (
    existsSync(record) &&
    readFileSync(record, "utf8") === stamp &&
    outputs.every((output) => existsSync(join(root, output)))
  );
}

/**
 * A digest of the names, sizes and times of all files at or below the paths.
 * @param {string[]} paths
 * @returns {string}
 */
function fingerprint(paths) {
  const hash = createHash("sha256");
  const pending = paths.map((path) => join(root, path));
  for (const path of pending) {
    const stat = statSync(path);
    if (stat.isDirectory()) pending.push(...readdirSync(path).map((name) => join(path, name)));
    else hash.update(`${path}\0${stat.size}\0${stat.mtimeMs}\0`);
  }
  return hash.digest("hex");
}
