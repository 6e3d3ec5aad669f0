import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type HostWorkspace, homeFolder, isInside, toByteString } from "@gaia/core";
import { RepositoryGuard } from "./git/guard.ts";
import type { Removal } from "./git/ledger.ts";
import { lockGit, repositoryStore } from "./git/locks.ts";
import { settingsFormat } from "./git/settings-format.ts";
import { userGitSettings } from "./home/git-identity.ts";
import { personalEntries, personalFolders } from "./home/homes.ts";
import { peek, resolveLinks } from "./host-paths.ts";
import { Launches } from "./launches.ts";
import { MountTable, type MountTableOptions } from "./mount-table.ts";
import { type Placeholder, Placeholders } from "./placeholders.ts";
import { SandboxError } from "./sandbox-error.ts";

/** How often the sandbox is checked while programs or their jobs may be running. */
const TICK_MS = 500;
const MAX_NOTES = 20;
const RESTARTED =
  "The sandbox ended its shell and jobs: a hidden file was added or replaced, and they could have read the new one.";
/** Were these missing from a writable home, a command could plant a login key, a saved rule or a setting. */
const RESERVED_IN_HOME: readonly Placeholder[] = [
  ...[".ssh", ".gaia", ".config", ".local", ".cache"].map((path) => ({ path })),
  { path: ".gitconfig", content: "" },
];
/**
 * An empty placeholder for one of these would change what the user's shell reads, so they are checked by the sweep
 * instead.
 */
const STARTUP_FILES = `.profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshenv .zprofile .zshrc
  .zlogin .zlogout .xprofile .xsessionrc .pam_environment .ssh .gaia .config .local`.split(/\s+/);

export interface SupervisorOptions
  extends Pick<MountTableOptions, "top" | "folder" | "git" | "readable" | "hidden" | "closed" | "masked"> {
  onWarning?: (message: string) => void;
}

/**
 * Maintains an open sandbox: it keeps the mounts up to date, and has its repositories swept of anything that git would
 * run outside.
 */
export class SandboxSupervisor {
  readonly scratch: string;
  readonly #areas: string[];
  readonly #placeholders: Placeholders;
  readonly #mountTable: MountTable;
  readonly #launches: Launches;
  readonly #guard: RepositoryGuard;
  readonly #onWarning: SupervisorOptions["onWarning"];
  readonly #timer: NodeJS.Timeout;
  readonly #removals: Removal[] = [];
  #told = 0;
  #covered: string[] = [];

  constructor(
    { root, env }: HostWorkspace,
    { top, folder, git, readable, hidden = [], closed, masked, onWarning }: SupervisorOptions,
  ) {
    this.scratch = join(folder, "scratch");
    mkdirSync(this.scratch, { mode: 0o700 });
    this.#onWarning = onWarning;
    this.#launches = new Launches(join(folder, "launches"));

    const home = resolveLinks(homeFolder({ env }));
    const holdsHome = isInside(root, home);
    const format = settingsFormat(git);
    // If the root is the home folder, its repository holds the dotfiles, and is hidden with them.
    const store = root === home ? undefined : repositoryStore(top, format);
    this.#areas = store === undefined || isInside(root, store) ? [root] : [root, store];
    const others = personalFolders(env).filter(
      (path) => isInside(root, path) && path !== root && !isInside(path, home),
    );
    const unseen = [
      folder,
      ...others,
      ...(holdsHome ? personalEntries(home) : []),
      ...hidden.map((path) => resolve(path)),
    ];
    const plan = {
      root: toByteString(root),
      top: toByteString(top),
      home: toByteString(home),
      areas: this.#areas.map(toByteString),
      // The sweep skips hidden folders only. A hidden file becomes writable if it is replaced from outside, and a
      // hidden folder above the root hides nothing in it.
      hidden: unseen
        .filter((path) => peek(path)?.isDirectory() && !this.#areas.some((area) => isInside(path, area)))
        .map(toByteString),
      privateFolder: toByteString(folder),
      sharedSettings: ["/etc/gitconfig", ...userGitSettings(env)].map(toByteString),
      startupFiles: holdsHome ? STARTUP_FILES.map((name) => toByteString(join(home, name))) : [],
      git,
    };
    this.#guard = new RepositoryGuard(plan, this.#launches, (removals) => this.#report(removals));

    const locks = lockGit(top, store, this.#guard.guarded, format);
    const reserved = RESERVED_IN_HOME.map((each) => ({ ...each, path: join(home, each.path) }));
    const wanted = [...locks.placeholders, ...reserved].map((each) => ({ ...each, path: resolveLinks(each.path) }));
    this.#placeholders = new Placeholders(wanted.filter(({ path }) => this.#isWritable(path)));
    this.#placeholders.make({ parents: true });
    try {
      this.#mountTable = new MountTable({
        ...{ top, env, folder, git, readable, hidden, closed, masked },
        openings: [root, ...locks.writable, this.scratch].map((path) => ({ kind: "write", path })),
        locked: locks.locked.map(resolveLinks).filter((path) => this.#isWritable(path)),
      });
    } catch (error) {
      this.#placeholders.remove(this.scratch);
      throw error;
    }
    this.#guard.start(this.#mountTable.locked);
    this.#timer = setInterval(() => {
      if (this.#launches.any) void this.#endExposedLaunches();
      this.#guard.tick();
    }, TICK_MS).unref();
  }

  /** The mounts for a program that is run inside a call of `around`, or that writes only during one. */
  arguments(): string[] {
    this.#placeholders.make({ parents: false });
    return this.#mountTable.arguments();
  }

  /** The mounts for a program that the caller starts, and that may write at any time. */
  async launchArguments(): Promise<string[]> {
    this.#placeholders.make({ parents: false });
    await this.#endExposedLaunches();
    const mounts = this.#mountTable.arguments(this.#launches.mount());
    this.#guard.handOver();
    return mounts;
  }

  fingerprint(): string {
    this.#placeholders.make({ parents: false });
    return this.#mountTable.fingerprint();
  }

  async around<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#launches.any) await this.#endExposedLaunches();
    return this.#guard.around(work);
  }

  /** Does a write to the real `path`, and rejects if the sweep then had to remove what it wrote. */
  async write(path: string, work: () => Promise<void>): Promise<void> {
    if (!this.#isWritable(path) || isInside(this.scratch, path)) return work();
    const count = this.#removals.length;
    await this.#guard.around(work);
    const removal = this.#removals.slice(count).find((each) => each.path === toByteString(path));
    if (removal) throw new SandboxError("bad-request", removal.note);
  }

  /** What has happened since the last call. */
  takeNotes(): string[] {
    const fresh = this.#removals.slice(this.#told);
    this.#told = this.#removals.length;
    return notesOf(fresh);
  }

  /** `stop` ends the programs that were not started through `launch`. */
  async close(stop: () => Promise<unknown>): Promise<void> {
    clearInterval(this.#timer);
    await this.#guard.close(() => Promise.all([stop(), this.#launches.stop()]));
    this.#placeholders.remove(this.scratch);
    if (!this.#onWarning) for (const note of notesOf(this.#removals)) console.warn(note);
  }

  #isWritable(path: string): boolean {
    return this.#areas.some((area) => isInside(area, path));
  }

  #report(removals: Removal[]): void {
    for (const removal of removals) this.#removals.push(removal);
    for (const note of notesOf(removals)) this.#onWarning?.(note);
  }

  /** Mounts cannot be added to a running program, so one that could now read a secret has to be ended. */
  async #endExposedLaunches(): Promise<void> {
    const [before, now] = [new Set(this.#covered), this.#mountTable.coveredSecrets()];
    this.#covered = now;
    if (now.some((secret) => !before.has(secret)) && (await this.#launches.stop())) {
      this.#report([{ path: "", note: RESTARTED }]);
    }
  }
}

function notesOf(removals: readonly Removal[]): string[] {
  const notes = removals.slice(0, MAX_NOTES).map(({ note }) => note);
  const more = removals.length - notes.length;
  return more > 0 ? [...notes, `The sandbox did the same with ${more} more files, now named *.disabled-*.`] : notes;
}
