import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { type Environment, homeFolder, isInside } from "@gaia/core";
import { peek, resolveLinks } from "./host-paths.ts";
import { arrange, type Mount, mountArguments } from "./mounts.ts";
import { hostSockets, secretPaths } from "./secrets.ts";

const TEMPORARY_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm"];

export interface FencePlan {
  /** The top of the repository around the working folder, or that folder itself. */
  top: string;
  /** The host's environment, secrets and all: it says where they lie. */
  env: Environment;
  /** An empty folder on the host, for what is private to this fence. */
  folder: string;
  readable: readonly string[];
  /** What may be changed, and the exceptions to that. */
  openings: readonly Mount[];
}

/**
 * The file system as the inside sees it. What lies in writable folders is settled once, before any command has run:
 * looking again would let a command steer the next launch's mounts with links.
 */
export class Fence {
  readonly #emptyFile: string;
  readonly #secrets: string[];
  readonly #mounts: Mount[];

  constructor({ top, env, folder, readable, openings }: FencePlan) {
    this.#emptyFile = join(folder, "empty");
    writeFileSync(this.#emptyFile, "");
    // A variable such as XDG_RUNTIME_DIR may name the whole home folder.
    const home = resolveLinks(homeFolder({ env }));
    this.#secrets = secretPaths(env).filter((path) => !isInside(resolveLinks(path), home));
    const secrets = this.#hidden();
    // Version managers put programs under /run and /tmp.
    const programs = (env.PATH ?? "")
      .split(delimiter)
      .filter((path) => isAbsolute(path) && !isInside(top, path))
      .filter((path) => !secrets.some((secret) => isInside(secret.path, resolveLinks(path))));
    this.#mounts = arrange([
      ...[top, homeFolder({ env }), process.execPath, "/etc/resolv.conf", ...programs, ...readable].flatMap(shown),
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

function shown(given: string): Mount[] {
  const path = resolve(given);
  const source = resolveLinks(path);
  return source === path
    ? [{ kind: "show", path }]
    : [
        { kind: "show", path: source },
        { kind: "link", path, source },
      ];
}

function privateFolder(path: string, folder: string): Mount {
  const source = join(folder, path.slice(1).replaceAll("/", "-"));
  mkdirSync(source);
  return { kind: "private", path, source };
}
