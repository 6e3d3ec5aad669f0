import { lstatSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { type Environment, fromByteString, homeFolder, isCredentialFile, isInside, toByteString } from "@gaia/core";
import { ownHomes, personalEntries, personalFolders } from "../home/homes.ts";
import { peek, resolveLinks } from "../host-paths.ts";
import type { Overlay } from "../overlay.ts";
import { type Route, routeTo } from "../route.ts";
import { SandboxError } from "../sandbox-error.ts";
import { hostSockets, secretPaths } from "../secrets.ts";
import { SAME_INSIDE, SYSTEM_PATHS } from "./allowlist.ts";
import { closedToOthers } from "./closed-to-others.ts";
import { bytes, CredentialScan, type Finding } from "./credential-scan.ts";
import { LIMITS } from "./limits.ts";

/** Each is a mount, and bubblewrap takes longer for every further one. */
const MAX_COVERS = 1000;

export interface ViewPlan {
  root: string;
  /** The root as the caller wrote it, perhaps through links. */
  givenRoot: string;
  /** The host's full environment, with its secrets. Its variables tell where credentials are kept. */
  env: Environment;
  hidden: readonly string[];
  readable: readonly string[];
  /** Those of `readable` that the user has opened, whatever their modes. */
  permitted: readonly string[];
}

/** The file system as a trial sees it: only the listed paths, with the secrets in them covered. */
export class TrialView {
  /** The empty folders that a trial may write in. */
  readonly scratch: readonly string[];
  readonly #root: string;
  /** The root, and the host's paths that show read-only. */
  readonly #areas: string[];
  readonly #links: Map<string, string>;
  readonly #searched: string[];
  readonly #secrets: string[];
  readonly #hidden: string[];
  readonly #scan = new CredentialScan();
  readonly #personal: string[];
  readonly #permitted: string[];
  readonly #isHome: boolean;
  #closed: Finding[] | undefined;
  #covers: Finding[] = [];

  constructor({ root, givenRoot, env, hidden, readable, permitted }: ViewPlan) {
    const routes = (paths: readonly string[]): Route[] =>
      paths.flatMap((path) => routeTo(resolve(path)) ?? []).filter(({ end }) => end !== "/" && peek(end));
    const [system, extra] = [routes(SYSTEM_PATHS), routes(readable)];
    const home = resolveLinks(resolve(homeFolder({ env })));
    this.#root = root;
    this.#hidden = hidden.map((path) => resolve(path));
    if (isCredentialFile(`${root}/file`) || this.#hidden.map(resolveLinks).includes(root)) {
      throw new SandboxError(
        "bad-request",
        `Nothing is tried in ${root}: it holds credentials or is hidden. Choose another folder.`,
      );
    }
    const homes = ownHomes(env);
    if (homes.some((each) => each !== root && within(root, each))) {
      throw new SandboxError(
        "bad-request",
        `Nothing is tried in ${root}: it holds your home folder. Choose another folder.`,
      );
    }
    this.#isHome = homes.includes(root);
    if (extra.some(({ end }) => within("/proc", end) || end === "/dev")) {
      throw new SandboxError("bad-request", "A trial has its own /proc and /dev. Leave them out of `readable`.");
    }
    const ends = [...system, ...extra].map(({ end }) => end).filter((end) => !isInside(root, end));
    this.#areas = [root, ...outermost(ends)];
    const links = [...system, ...extra, ...routes([givenRoot, homeFolder({ env })])].flatMap((route) => route.links);
    this.#links = new Map(links.filter(({ path }) => !this.#inArea(path)).map(({ path, target }) => [path, target]));
    this.#permitted = routes(permitted).map(({ end }) => end);
    this.#searched = [root, ...extra.map(({ end }) => end).filter((end) => peek(end)?.isDirectory())];
    this.#secrets = [...secretPaths(env), ...readable.map((path) => resolve(path)).filter(isCredentialFile)];
    this.#personal = personalFolders(env).filter((path) => !this.#areas.some((area) => within(path, area)));
    this.scratch = [...new Set(["/tmp", "/var/tmp", "/dev/shm", home])].filter(
      (path) => path !== "/" && !this.#inArea(path),
    );
  }

  /** The credential files and folders that were covered at the last `refresh`. */
  get withheld(): string[] {
    return this.#covers.filter(({ kind }) => kind === "credential").map(({ path }) => fromByteString(path));
  }

  /** Looks again for what must be covered. */
  async refresh(signal?: AbortSignal): Promise<void> {
    const present = (paths: readonly string[], kind: Finding["kind"]): Finding[] =>
      paths
        .map(resolveLinks)
        .filter((path) => peek(path))
        .map((path) => ({ path: toByteString(path), kind }));
    const sockets = hostSockets().filter((path) => peek(path)?.isSocket());
    const personal = [...this.#personal, ...(this.#isHome ? personalEntries(this.#root) : [])];
    const named = [
      ...present([...this.#hidden, ...sockets], "closed"),
      ...present([...personal, ...this.#secrets], "credential"),
    ];
    const skipped = named.map(({ path }) => fromByteString(path)).filter((path) => path !== this.#root);
    const [closed, credentials] = await Promise.all([
      this.#closed ??
        closedToOthers(
          this.#areas.slice(1).filter((area) => !this.#permitted.includes(area)),
          this.#root,
          signal,
        ),
      this.#scan.search(this.#searched, skipped, signal),
    ]);
    this.#closed = closed;
    const visible = [...closed, ...[...named, ...credentials].filter(({ path }) => this.#inArea(fromByteString(path)))];
    const unique = [...new Map(visible.map((cover) => [cover.path, cover])).values()];
    if (unique.length > MAX_COVERS) {
      const what = `${this.#root} has more than ${MAX_COVERS} credential files and sockets to hide`;
      throw new SandboxError("bad-request", `Nothing was tried: ${what}. Work in a smaller folder.`);
    }
    const covers = unique.filter(
      ({ path }) => !unique.some((outer) => outer.path !== path && this.#hides(outer, path)),
    );
    this.#covers = covers.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  shows(path: string): boolean {
    if (!isAbsolute(path) || path.includes("\0")) return false;
    if (SAME_INSIDE.test(path)) return true;
    const route = routeTo(path);
    const open = (place: string): boolean =>
      this.#inArea(place) && !this.#covers.some((cover) => this.#hides(cover, toByteString(place)));
    if (!route?.links.every((link) => this.#links.has(link.path) || open(link.path))) return false;
    // A credential that is newer than the last search will be covered by the next run.
    const isNew =
      isCredentialFile(route.end) &&
      peek(route.end)?.isFile() &&
      this.#searched.some((folder) => isInside(folder, route.end));
    return SAME_INSIDE.test(route.end) || (open(route.end) && !isNew);
  }

  /** The bubblewrap arguments, as byte strings. `closedFile` is a file that nobody may read. */
  arguments({ upper, work }: Overlay, closedFile: string): string[] {
    const mount = (path: string, ...args: string[]): { path: string; args: string[] } => ({
      path: toByteString(path),
      args: [...args, path].map(toByteString),
    });
    const sealed = ["/", "/dev", "/proc"];
    const mounts = [
      mount("/dev", "--dev"),
      mount("/proc", "--proc"),
      ...this.scratch.map((path) => mount(path, "--size", String(LIMITS.scratchBytes), "--tmpfs")),
      ...this.#areas.slice(1).map((path) => mount(path, "--ro-bind", path)),
      ...[...this.#links].map(([path, target]) => mount(path, "--symlink", target)),
      mount(this.#root, "--overlay-src", this.#root, "--overlay", upper, work),
    ];
    for (const { path } of this.#covers) {
      const stats = lstatSync(bytes(path), { throwIfNoEntry: false });
      if (stats?.isDirectory()) {
        const mode = within(path, toByteString(this.#root)) ? "0111" : "0000";
        mounts.push({ path, args: ["--perms", mode, "--tmpfs", path] });
        sealed.push(path);
      } else if (stats) mounts.push({ path, args: ["--ro-bind", toByteString(closedFile), path] });
    }
    const ordered = mounts.sort((a, b) => a.path.length - b.path.length).flatMap(({ args }) => args);
    return [...ordered, ...sealed.flatMap((path) => ["--remount-ro", path])];
  }

  #inArea(path: string): boolean {
    return this.#areas.some((area) => within(area, path));
  }

  /** A cover above the root leaves the root itself in sight. */
  #hides({ path: cover }: Finding, rawPath: string): boolean {
    if (!within(cover, rawPath)) return false;
    const root = toByteString(this.#root);
    return !within(root, rawPath) || within(root, cover);
  }
}

/** `isInside` for paths that are already normal, at a fraction of its cost. */
function within(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}

function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && within(other, path)));
}
