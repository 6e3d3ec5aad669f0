import { mkdirSync, readlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { type Environment, homeFolder, isInside } from "@gaia/core";
import { peek, resolveLinks } from "./host-paths.ts";
import { arrange, type Mount, mountArguments } from "./mounts.ts";
import { hostSockets, secretPaths } from "./secrets.ts";

const TEMPORARY_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm"];
const MAX_LINKS = 40;

export interface FencePlan {
  /** The top of the repository around the working folder, or that folder itself. */
  top: string;
  /** The host's environment, secrets and all: it says where they lie. */
  env: Environment;
  /** An empty folder on the host, for what is private to this fence. */
  folder: string;
  readable?: readonly string[];
  hidden?: readonly string[];
  /** What may be changed. */
  openings: readonly Mount[];
  /** The exceptions, which lie within the openings. */
  locked?: readonly string[];
}

/**
 * The file system as the inside sees it. What lies in writable folders is settled once, before any command has run:
 * looking again would let a command steer the next launch's mounts with links.
 */
export class Fence {
  readonly #emptyFile: string;
  readonly #secrets: string[];
  readonly #mounts: Mount[];

  constructor({ top, env, folder, readable = [], hidden = [], openings, locked = [] }: FencePlan) {
    this.#emptyFile = join(folder, "empty");
    writeFileSync(this.#emptyFile, "");
    // A variable such as XDG_RUNTIME_DIR may name the whole home folder.
    const home = resolveLinks(homeFolder({ env }));
    const usual = [...new Set([env, process.env].flatMap(secretPaths))].filter(
      (path) => !isInside(resolveLinks(path), home),
    );
    this.#secrets = [...usual, ...hidden.map((path) => resolve(path))];
    const secrets = this.#hidden();
    // Version managers put programs under /run and /tmp.
    const programs = (env.PATH ?? "")
      .split(delimiter)
      .filter((path) => isAbsolute(path) && !isInside(top, path))
      .filter((path) => !secrets.some((secret) => isInside(secret.path, resolveLinks(path))));
    this.#mounts = arrange([
      ...[top, homeFolder({ env }), process.execPath, "/etc/resolv.conf", ...programs, ...readable].flatMap(shown),
      ...locked.map((path): Mount => ({ kind: "lock", path })),
      ...secrets,
      { kind: "hide", path: "/run" },
      { kind: "hide", path: folder },
      { kind: "system", path: "/dev", args: ["--dev"] },
      // Read-only, as root needs no capability to write kernel settings.
      { kind: "system", path: "/proc", args: ["--proc"] },
      ...TEMPORARY_FOLDERS.filter((path) => peek(path)?.isDirectory()).map((path) => privateFolder(path, folder)),
      ...openings,
    ]);
  }

  /** The bubblewrap arguments for a launch at this moment. */
  arguments(): string[] {
    return mountArguments(this.#current(), this.#emptyFile);
  }

  /** Changes when a running sandbox has lost a mount, or lacks one: replacing a file on the host lifts its mounts. */
  fingerprint(): string {
    const covered = this.#current().filter(({ kind }) => kind === "lock" || kind === "hide");
    const identify = (path: string): string => `${path} ${peek(path)?.ino} ${peek(path)?.birthtimeMs}`;
    return covered.map(({ path }) => identify(path)).join("\n");
  }

  /** With the secrets that have since appeared where no command could have put them. */
  #current(): Mount[] {
    const fresh = new Map<string, Mount>();
    for (const secret of this.#hidden()) {
      const outer = this.#mounts.findLast(({ path }) => isInside(path, secret.path));
      if (outer === undefined || outer.kind === "show") fresh.set(secret.path, secret);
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

/** What it takes to reach a path: its real place, and each link on the way there. */
function shown(given: string): Mount[] {
  const source = resolveLinks(resolve(given));
  const mounts: Mount[] = [{ kind: "show", path: source }];
  for (let path = resolve(given); path !== source && mounts.length < MAX_LINKS; ) {
    mounts.push({ kind: "link", path, source });
    path = peek(path)?.isSymbolicLink() ? resolve(resolveLinks(dirname(path)), readlinkSync(path)) : source;
  }
  return mounts;
}

function privateFolder(path: string, folder: string): Mount {
  const source = join(folder, path.slice(1).replaceAll("/", "-"));
  mkdirSync(source);
  return { kind: "private", path, source };
}
