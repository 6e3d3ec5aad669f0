import {
  accessSync,
  constants,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { setImmediate } from "node:timers/promises";
import { errorCode, fromByteString, holdsCredentials, isCredentialFile, toByteString } from "@gaia/core";
import { readRegularFile } from "../host-paths.ts";
import { SandboxError } from "../sandbox-error.ts";
import { URL_WITH_PASSWORD } from "../secret-variables.ts";

// Paths here are byte strings, so that a folder whose name is not UTF-8 is searched too.

const MAX_NAMES = 500_000;
const NAMES_BETWEEN_PAUSES = 5000;
/** A folder that changed this recently could change again without its time moving, so its listing is not cached. */
const SETTLED_MS = 2000;
/** As in core's reading policy: a private key of any usual size, with its certificates, fits in this. */
const MAX_KEY_FILE_BYTES = 64 * 1024;
/** Git's objects are compressed, and installed packages are published code. Their files are judged by name alone. */
const NOT_OPENED = /\.git\/(.*\/)?objects\/([0-9a-f]{2}|pack)$|\/(node_modules|site-packages)\//;
export const GIT_CONFIG: RegExp = /\.git\/(.*\/)?config(\.worktree)?$/;
const TOKEN_IN_URL = /https?:\/\/[^\s/@]{20,}@/i;
export const SECRET_SETTING: RegExp = /^\s*(extraheader|\w*pass(word)?|\w*token)\s*=/im;

/** A path that must not be opened. `closed` is a socket, a pipe, or a folder that cannot be searched. */
export interface Finding {
  path: string;
  kind: "credential" | "closed";
}

interface Listing {
  /** Changes whenever a name is added or removed. */
  stamp?: string;
  size: number;
  subfolders: string[];
  /** Those with ordinary names, which are judged by what they hold. */
  files: string[];
  findings: Finding[];
}

/** Searches folders for what a trial must not open. A later search reads only what has changed. */
export class CredentialScan {
  readonly #listings = new Map<string, Listing>();
  readonly #verdicts = new Map<string, { stamp: string; secret: boolean }>();
  readonly #maxNames: number;

  constructor(maxNames: number = MAX_NAMES) {
    this.#maxNames = maxNames;
  }

  /** Does not enter the folders in `skipped`. Rejects rather than leave any other unsearched. */
  async search(folders: readonly string[], skipped: readonly string[], signal?: AbortSignal): Promise<Finding[]> {
    const seen = new Set(skipped.map(toByteString));
    const ahead = folders.map(toByteString);
    const findings: Finding[] = [];
    const linked: { path: string; inode: string }[] = [];
    let names = 0;
    let pausedAt = 0;
    for (let folder = ahead.pop(); folder !== undefined; folder = ahead.pop()) {
      if (seen.has(folder)) continue;
      seen.add(folder);
      const listing = this.#list(folder);
      names += listing.size;
      if (names > this.#maxNames) throw tooMany(folders, this.#maxNames);
      for (const subfolder of listing.subfolders) ahead.push(subfolder);
      for (const finding of listing.findings) findings.push(...followed(finding));
      for (const path of listing.files) {
        const stats = statOf(path);
        if (stats && this.#isSecret(path, stats)) findings.push({ path, kind: "credential" });
        else if (stats && stats.nlink > 1) linked.push({ path, inode: inodeOf(stats) });
      }
      if (names - pausedAt < NAMES_BETWEEN_PAUSES) continue;
      pausedAt = names;
      await setImmediate();
      signal?.throwIfAborted();
    }
    // A hard link to a credential is that credential under another name.
    const secrets = [...skipped.map(toByteString), ...findings.map(({ path }) => path)].flatMap(
      (path) => statOf(path) ?? [],
    );
    const inodes = new Set(secrets.map(inodeOf));
    for (const { path, inode } of linked) if (inodes.has(inode)) findings.push({ path, kind: "credential" });
    return findings;
  }

  #isSecret(path: string, stats: Stats): boolean {
    if (GIT_CONFIG.test(path) && holdsToken(path)) return true;
    if (!stats.isFile() || stats.size === 0 || stats.size > MAX_KEY_FILE_BYTES) return false;
    const stamp = `${stats.ino} ${stats.ctimeMs}`;
    const known = this.#verdicts.get(path);
    if (known?.stamp === stamp) return known.secret;
    let secret: boolean;
    try {
      secret = holdsCredentials(fromByteString(path), readFileSync(bytes(path)));
    } catch {
      // A trial could change the mode of a file that is its user's, and then read it.
      secret = stats.uid === process.getuid?.();
    }
    if (Date.now() - stats.ctimeMs > SETTLED_MS) this.#verdicts.set(path, { stamp, secret });
    return secret;
  }

  #list(folder: string): Listing {
    const listing: Listing = { size: 0, subfolders: [], files: [], findings: [] };
    try {
      const { ino, ctimeMs } = lstatSync(bytes(folder));
      const stamp = `${ino} ${ctimeMs}`;
      const known = this.#listings.get(folder);
      if (known?.stamp === stamp) return known;
      // What lies in a folder that cannot be entered cannot be covered, yet a trial could change its mode.
      accessSync(bytes(folder), constants.X_OK);
      if (Date.now() - ctimeMs > SETTLED_MS) listing.stamp = stamp;
      for (const entry of readdirSync(bytes(folder), { encoding: "buffer", withFileTypes: true })) {
        const path = `${folder}/${entry.name.toString("latin1")}`;
        listing.size += 1;
        // Packages have folders of code that are called `credentials`, and Python has environments called `.env`.
        if (isCredentialFile(entry.isDirectory() ? `${path}/file` : path))
          listing.findings.push({ path, kind: "credential" });
        else if (entry.isDirectory()) listing.subfolders.push(path);
        else if (!entry.isFile() && !entry.isSymbolicLink()) listing.findings.push({ path, kind: "closed" });
        else if (entry.isFile() && !NOT_OPENED.test(folder)) listing.files.push(path);
      }
      this.#listings.set(folder, listing);
    } catch (error) {
      // A file can be opened by name in a folder that cannot be listed.
      if (errorCode(error) !== "ENOENT") listing.findings.push({ path: folder, kind: "closed" });
    }
    return listing;
  }
}

/** What a link leads to is the secret, whatever it is called there. */
function followed({ path, kind }: Finding): Finding[] {
  try {
    const end = realpathSync.native(bytes(path), "latin1");
    const stats = statSync(bytes(end));
    // A history file is often a link to /dev/null.
    return end === path || stats.isFile() || stats.isDirectory() ? [{ path: end, kind }] : [];
  } catch (error) {
    if (errorCode(error) !== "ENAMETOOLONG") return [];
    throw new SandboxError(
      "bad-request",
      `Cannot hide ${fromByteString(path).slice(0, 200)}…: its path is too long. Nothing was run.`,
    );
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(bytes(path));
  } catch {
    return undefined;
  }
}

function inodeOf({ dev, ino }: Stats): string {
  return `${dev} ${ino}`;
}

function holdsToken(gitConfig: string): boolean {
  const text = readRegularFile(fromByteString(gitConfig));
  return text === undefined || [URL_WITH_PASSWORD, TOKEN_IN_URL, SECRET_SETTING].some((each) => each.test(text));
}

function tooMany(folders: readonly string[], limit: number): SandboxError {
  const what = `more than ${limit.toLocaleString("en-US")} files to search for credentials in ${folders.join(", ")}`;
  return new SandboxError("bad-request", `Nothing was tried: there are ${what}. Work in a smaller folder.`);
}

export function bytes(rawPath: string): Buffer {
  return Buffer.from(rawPath, "latin1");
}
