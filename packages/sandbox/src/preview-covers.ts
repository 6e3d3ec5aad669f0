import { accessSync, constants } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import {
  type Environment,
  fromByteString,
  type HostWorkspace,
  homeFolder,
  isInside,
  ReadPolicy,
  toByteString,
} from "@gaia/core";
import { credentialsBelow, PACKAGES } from "./home/credentials-below.ts";
import { ownHomes, personalEntries, personalFolders } from "./home/homes.ts";
import { entriesIn, peek, resolveLinks } from "./host-paths.ts";
import { SandboxError } from "./sandbox-error.ts";
import { closedToOthers } from "./trial/closed-to-others.ts";
import { CredentialScan } from "./trial/credential-scan.ts";

/** The system's folders that hold settings and data, beside programs. */
const SYSTEM_DATA = ["/etc", "/opt", "/srv", "/var"];
const MAX_SYSTEM_DEPTH = 4;
/** Each cover is a mount. Beyond this many in a folder such as /var/www, that folder is covered whole. */
const MAX_COVERS_IN_FOLDER = 200;
const MAX_CREDENTIALS = 1000;
const MAX_NAMED = 5;

/**
 * What a preview hides besides the home folder: all that core's `ReadPolicy` keeps from a command that nobody has
 * approved.
 */
export interface PreviewCovers {
  /** The entries of / that are not the system's own, such as /mnt. */
  elsewhere: string[];
  /** The system's credentials, and its files that not every user may read. */
  system: string[];
  /** The project's credentials. */
  credentials: string[];
}

/** `lowers` are the folders that the preview lays its overlays on. */
export async function previewCovers(
  host: HostWorkspace,
  top: string,
  lowers: readonly string[],
  signal?: AbortSignal,
): Promise<PreviewCovers> {
  const policy = await ReadPolicy.open(host);
  const entries = entriesIn("/").flatMap((entry) => (entry.isSymbolicLink() ? [] : join("/", entry.name)));
  const restricted = await Promise.all(entries.map((path) => policy.restriction(path)));
  const elsewhere = entries.filter((_, index) => restricted[index]);
  const [system, credentials] = await Promise.all([
    systemCovers(top, signal),
    projectCovers(host.env, top, lowers, signal),
  ]);
  return { elsewhere, system, credentials };
}

/**
 * Warnings about what was hidden from a command. `rm -rf` of a hidden place prints nothing, and would look harmless.
 */
export function blindSpots(
  { elsewhere, credentials }: PreviewCovers,
  { command, top, cwd, env }: { command: string; top: string; cwd: string; env: Environment },
): string {
  const home = resolveLinks(homeFolder({ env }));
  const hidden = [...personalFolders(env), ...elsewhere.filter((path) => path !== "/tmp")];
  const isHidden = (path: string): boolean =>
    isInside(top, path)
      ? isInside(top, home) && path.startsWith(`${home}/.`)
      : hidden.some((folder) => isInside(folder, path));
  const names = credentials.slice(0, MAX_NAMED).map((path) => relative(cwd, path));
  const more = credentials.length > MAX_NAMED ? ` and ${credentials.length - MAX_NAMED} more` : "";
  const lines = [
    wordsOf(command, env, home).some((word) => isHidden(resolveLinks(resolve(cwd, word)))) &&
      "A preview hides your home folder and other projects, so it does not show what would be read, changed or deleted there.",
    names.length > 0 &&
      `A real run can read, change and delete these credential files, but a preview cannot: ${names.join(", ")}${more}.`,
  ];
  return lines.flatMap((line) => (line ? `${line}\n` : [])).join("");
}

function wordsOf(command: string, env: Environment, home: string): string[] {
  const words = command
    .replace(/\$\{?(\w+)\}?/g, (whole, name: string) => env[name] ?? whole)
    .replace(/["']/g, "")
    .replace(/\bcd[ \t]*(?=$|[;&|)])/gm, "~")
    .split(/[\s;&|<>()=`]+/);
  return [...new Set(words)].map((word) => word.slice(0, 1000).replace(/^~[\w-]*/, () => home));
}

async function projectCovers(
  env: Environment,
  top: string,
  lowers: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const personal = ownHomes(env).flatMap((home) => (isInside(top, home) ? personalEntries(home) : []));
  const findings = await new CredentialScan().search(lowers, personal, signal);
  const paths = [...new Set(findings.flatMap(({ kind, path }) => (kind === "credential" ? coverFor(path) : [])))];
  const unfit = paths.length > MAX_CREDENTIALS || paths.some((path) => lowers.includes(path));
  if (unfit) {
    const what = `more than ${MAX_CREDENTIALS} credential files, or one whose name is not UTF-8`;
    throw new SandboxError("bad-request", `Cannot preview in ${top}: it holds ${what}. Nothing was run.`);
  }
  return paths.filter((path) => lowers.some((lower) => isInside(lower, path))).sort((a, b) => a.length - b.length);
}

async function systemCovers(top: string, signal?: AbortSignal): Promise<string[]> {
  const areas = SYSTEM_DATA.filter((area) => peek(area)?.isDirectory() && !isInside(top, area));
  const enters = (folder: string, depth: number): boolean =>
    depth < MAX_SYSTEM_DEPTH && folder !== top && !PACKAGES.test(folder);
  const closed = (await closedToOthers(areas, top, signal)).map(({ path }) => coverFor(path));
  const paths = [...closed, ...areas.flatMap((area) => credentialsBelow(area, enters))];
  const groups = new Map<string, Set<string>>();
  // /proc and /var/tmp are the preview's own.
  for (const path of paths.filter((each) => !/^\/(proc|var\/tmp)\//.test(each) && mayOpen(each))) {
    const folder = path.split("/", 3).join("/");
    groups.set(folder, (groups.get(folder) ?? new Set<string>()).add(path));
  }
  return [...groups].flatMap(([folder, group]) => (group.size > MAX_COVERS_IN_FOLDER ? folder : [...group]));
}

/** Node cannot pass bubblewrap a name that is not UTF-8, so the folder above it is covered. */
export function coverFor(rawPath: string): string {
  return toByteString(fromByteString(rawPath)) === rawPath ? fromByteString(rawPath) : coverFor(dirname(rawPath));
}

function mayOpen(path: string): boolean {
  try {
    accessSync(path, peek(path)?.isDirectory() ? constants.X_OK : constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
