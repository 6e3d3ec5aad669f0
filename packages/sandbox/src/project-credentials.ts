import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type HostWorkspace, holdsCredentials, isInside, ReadPolicy, type Scope } from "@gaia/core";
import { repositoryStore } from "./git/locks.ts";
import { settingsFormat } from "./git/settings-format.ts";
import { ownHomes } from "./home/homes.ts";
import { entriesIn, peek, readRegularFile } from "./host-paths.ts";
import { coverFor } from "./preview-covers.ts";
import { SandboxError } from "./sandbox-error.ts";
import { CredentialScan, GIT_CONFIG, SECRET_SETTING } from "./trial/credential-scan.ts";

/** Each is a mount, as is each folder above it, and bubblewrap takes 9,000 arguments. */
const MAX_CREDENTIALS = 400;
const MAX_READ_BYTES = 1024 * 1024;
const MAX_NAMED = 5;
/** Published code, with its sample keys and lists of certificate authorities. */
const IN_PACKAGE = /\/(node_modules|site-packages)\//;

/** What a sandbox keeps from its commands within the project. */
export interface ProjectCredentials {
  /** Files that cannot be opened. */
  closed: string[];
  /** Git does not run without its settings, so those that hold a password show as a copy without it. */
  masked: { path: string; text: string }[];
}

/** Searches the project at `top`. A home folder within it is left to `homeView`. */
export async function projectCredentials(
  host: HostWorkspace,
  { top, git, permitted }: { top: string; git: string | undefined; permitted(scope: Scope): Promise<boolean> },
): Promise<ProjectCredentials> {
  const homes = ownHomes(host.env).filter((home) => isInside(top, home));
  // A linked worktree keeps its settings elsewhere.
  const folders = homes.includes(top) ? [] : [top, repositoryStore(top, settingsFormat(git)) ?? top];
  const findings = await new CredentialScan(Number.POSITIVE_INFINITY).search(folders, homes);
  const found = findings.flatMap(({ kind, path }) => (kind === "credential" ? coverFor(path) : []));
  const own = found.filter((path) =>
    folders.some((folder) => isInside(folder, path) && !IN_PACKAGE.test(path.slice(folder.length))),
  );
  const policy = await ReadPolicy.open(host);
  const secret: string[] = [];
  for (const path of withoutCommitted([...new Set(own.flatMap(filesAt))].filter(isSecret), git)) {
    const scope = (await policy.restriction(path))?.scope ?? [`read:${relative(top, path)}`];
    if (!(await permitted(scope))) secret.push(path);
  }
  if (secret.length > MAX_CREDENTIALS) {
    const what = `more than ${MAX_CREDENTIALS} credential files to hide, such as ${secret.at(-1)}`;
    throw new SandboxError("bad-request", `Cannot fence in ${top}: there are ${what}. Work in a smaller folder.`);
  }
  return {
    closed: secret.filter((path) => !GIT_CONFIG.test(path)).sort(),
    masked: secret.filter((path) => GIT_CONFIG.test(path)).map((path) => ({ path, text: withoutPasswords(path) })),
  };
}

/** Names the closed files, so that the user knows why they give "Permission denied". */
export function describeClosed(closed: readonly string[], top: string): string {
  const names = closed.slice(0, MAX_NAMED).map((path) => JSON.stringify(relative(top, path)));
  const more = closed.length > MAX_NAMED ? ` and ${closed.length - MAX_NAMED} more` : "";
  return `The sandbox keeps credential files closed: ${names.join(", ")}${more}. A read:<path> rule opens one.`;
}

/** What to close so that these paths cannot be read. A folder outside the project, or a large one, is covered whole. */
export function coversOf(paths: readonly string[], top: string): string[] {
  return paths.flatMap((path) => {
    const files = isInside(top, path) ? filesAt(path) : [];
    return files.length > 0 && files.length <= MAX_CREDENTIALS ? files : path;
  });
}

/** A folder is covered file by file. Were it shown empty, git would take its files for deleted. */
function filesAt(path: string): string[] {
  if (peek(path)?.isFile()) return [path];
  return entriesIn(path).flatMap((entry) => (entry.isSymbolicLink() ? [] : filesAt(join(path, entry.name))));
}

function isSecret(path: string): boolean {
  const content = path.endsWith(".pem") ? contentOf(path) : undefined;
  return content === undefined || holdsCredentials(path, content);
}

/**
 * Drops the files that git has stored unchanged. They can be read from git anyway, and closing them would only break
 * `git add` and `git stash`.
 */
function withoutCommitted(paths: readonly string[], git: string | undefined): string[] {
  if (git === undefined) return [...paths];
  const indexes = new Map<string, Map<string, string>>();
  return paths.filter((path) => {
    const folder = dirname(path);
    const index = indexes.get(folder) ?? storedIn(folder, git);
    indexes.set(folder, index);
    const id = index.get(basename(path));
    const content = id === undefined ? undefined : contentOf(path);
    if (id === undefined || content === undefined) return true;
    const hash = createHash(id.length === 40 ? "sha1" : "sha256");
    return hash.update(`blob ${content.length}\0`).update(content).digest("hex") !== id;
  });
}

/** The object ids of a folder's own files, by name. Only the index is read, so no filter or hook runs. */
function storedIn(folder: string, git: string): Map<string, string> {
  const args = ["-c", "core.fsmonitor=", "ls-files", "--stage", "-z", "--", ":(glob)*"];
  const env = { GIT_CONFIG_NOSYSTEM: "1", GIT_ALLOW_PROTOCOL: "none" };
  const { stdout } = spawnSync(git, args, { cwd: folder, env, encoding: "utf8", maxBuffer: 2 ** 26, timeout: 10_000 });
  const rows = (stdout ?? "").matchAll(/\d+ (\w+) 0\t([^\0]*)\0/g);
  return new Map(Array.from(rows, ([, id = "", name = ""]) => [name, id]));
}

function withoutPasswords(gitConfig: string): string {
  const lines = (readRegularFile(gitConfig) ?? "").split("\n").filter((line) => !SECRET_SETTING.test(line));
  return lines.join("\n").replace(/(?<=https?:\/\/)[^\s/]+@|(?<=:\/\/[^\s/@:]*):[^\s/]+(?=@)/g, "");
}

function contentOf(path: string): Buffer | undefined {
  try {
    return (peek(path)?.size ?? 0) > MAX_READ_BYTES ? undefined : readFileSync(path);
  } catch {
    return undefined;
  }
}
