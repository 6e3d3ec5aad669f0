import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Environment, findProjectRoot, type HostWorkspace, isInside } from "@gaia/core";
import { closedBelow } from "./home/credentials-below.ts";
import { homeView } from "./home/home-view.ts";
import { ownHomes } from "./home/homes.ts";
import { peek, resolveLinks } from "./host-paths.ts";
import { arrange, type Covers, type Mount, mountArguments, mountsToShow } from "./mounts.ts";
import { hostSockets, secretPaths } from "./secrets.ts";

const TEMPORARY_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm"];

export interface MountTableOptions {
  /** The top of the repository around the working folder, or that folder itself. */
  top: string;
  /** The host's full environment, with its secrets. Its variables tell where credentials are kept. */
  env: Environment;
  /** The environment that tells where the toolchains are, for when a command may have changed `env`. */
  toolEnv?: Environment;
  /** An empty folder on the host, for what is private to this sandbox. */
  folder: string;
  git: string | undefined;
  readable?: readonly string[];
  hidden?: readonly string[];
  /** More places to put out of sight, apart from the toolchains in them. */
  elsewhere?: readonly string[];
  /** Real paths that cannot be opened, wherever they lie. */
  closed?: readonly string[];
  /** Real paths that show as a read-only file with another text. */
  masked?: readonly { path: string; text: string }[];
  /** The mounts that are writable. */
  openings: readonly Mount[];
  /** Paths within the openings that stay read-only. */
  locked?: readonly string[];
}

/** The top of the repository around the host's root. One that holds a whole home folder does not count. */
export async function projectTop(host: HostWorkspace): Promise<string> {
  const top = await findProjectRoot(host);
  return ownHomes(host.env).some((home) => isInside(top, home)) ? host.root : top;
}

/**
 * The mounts that make up the file system inside the sandbox. Those in writable folders are worked out once, before any
 * command has run: looking again would let a command steer the next launch's mounts with links.
 */
export class MountTable {
  readonly #covers: Covers;
  readonly #secrets: string[];
  readonly #mounts: Mount[];

  constructor(plan: MountTableOptions) {
    const { top, env, toolEnv = env, folder, git, openings } = plan;
    const { readable = [], hidden = [], elsewhere = [], closed = [], masked = [], locked = [] } = plan;
    this.#covers = { empty: join(folder, "empty"), closed: join(folder, "closed") };
    writeFileSync(this.#covers.empty, "");
    writeFileSync(this.#covers.closed, "", { mode: 0 });
    this.#secrets = [...secretPaths(env), ...hidden.map((path) => resolve(path))];
    const secrets = this.#hidden();
    const home = homeView({
      top,
      env,
      toolEnv,
      folder,
      git,
      // Version managers put programs under /run and /tmp.
      outOfSight: ["/run", ...TEMPORARY_FOLDERS, ...elsewhere],
      secrets: hidden.map((path) => resolveLinks(resolve(path))),
    });
    const rootOnly = process.getuid?.() === 0 && !isInside(top, "/etc") ? closedBelow("/etc") : [];
    this.#mounts = arrange([
      ...[...rootOnly.filter((path) => !isInside(top, path)), ...elsewhere, ...closed].map(
        (path): Mount => ({ kind: "hide", path, closed: true }),
      ),
      ...locked.map((path): Mount => ({ kind: "lock", path })),
      ...masked.map(({ path, text }, index): Mount => {
        const source = join(folder, `masked-${index}`);
        writeFileSync(source, text);
        return { kind: "mask", path, source };
      }),
      ...home.filter(({ kind }) => kind !== "copy"),
      ...[top, process.execPath, "/etc/resolv.conf", ...readable].flatMap(mountsToShow),
      ...secrets,
      ...home.filter(({ kind }) => kind === "copy"),
      { kind: "hide", path: "/run" },
      { kind: "hide", path: folder },
      { kind: "system", path: "/dev", args: ["--dev"] },
      // Read-only, as root needs no capability to write kernel settings.
      { kind: "system", path: "/proc", args: ["--proc"] },
      ...TEMPORARY_FOLDERS.filter((path) => peek(path)?.isDirectory()).map((path) => privateFolder(path, folder)),
      ...openings,
    ]);
  }

  /** The paths that are mounted read-only within the openings. */
  get locked(): string[] {
    return this.#mounts.filter(({ kind }) => kind === "lock" || kind === "mask").map(({ path }) => path);
  }

  /** The bubblewrap arguments for a launch at this moment. */
  arguments(...more: Mount[]): string[] {
    return mountArguments([...this.#current(), ...more], this.#covers);
  }

  /**
   * Changes when a running sandbox has lost a mount or needs a new one. Replacing a file on the host removes the mounts
   * on it.
   */
  fingerprint(): string {
    return identify(this.#current().filter(({ kind }) => /^(lock|hide|copy|mask)$/.test(kind))).join();
  }

  /**
   * The secrets that only their own mount hides. If a new one appears, programs that were launched earlier can read it.
   */
  coveredSecrets(): string[] {
    const mounts = this.#current();
    const inSight = ({ path }: Mount): boolean => {
      const outer = mounts.findLast((each) => each.path !== path && isInside(each.path, path));
      return outer === undefined || /^(write|lock|show)$/.test(outer.kind);
    };
    const covers = mounts.filter(
      ({ kind, path }) => /^(hide|copy|mask)$/.test(kind) && peek(path)?.isSocket() === false,
    );
    return identify(covers.filter(inSight));
  }

  /** The mounts, plus those for secrets that have appeared since. In a writable folder, no link is followed to one. */
  #current(): Mount[] {
    const fresh = new Map<string, Mount>();
    for (const secret of this.#hidden()) {
      const outer = this.#mounts.findLast(({ path }) => isInside(path, secret.path));
      const named = outer?.kind === "write" && outer.path !== secret.path && this.#secrets.includes(secret.path);
      if (outer === undefined || outer.kind === "show" || named) fresh.set(secret.path, secret);
    }
    const outermost = [...fresh.values()].filter(
      ({ path }) => ![...fresh.keys()].some((other) => other !== path && isInside(other, path)),
    );
    return [...this.#mounts, ...outermost].sort((a, b) => a.path.length - b.path.length);
  }

  #hidden(): Mount[] {
    const sockets = hostSockets().filter((path) => peek(path)?.isSocket());
    const present = [...this.#secrets.filter((path) => peek(path)), ...sockets];
    return present.map((path) => ({ kind: "hide", path: resolveLinks(path) }));
  }
}

function identify(mounts: readonly Mount[]): string[] {
  return mounts.map(({ path }) => `${path} ${peek(path)?.ino} ${peek(path)?.birthtimeMs}`);
}

function privateFolder(path: string, folder: string): Mount {
  const source = join(folder, path.slice(1).replaceAll("/", "-"));
  mkdirSync(source);
  return { kind: "private", path, source };
}
