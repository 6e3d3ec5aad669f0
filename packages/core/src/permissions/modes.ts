import { batched } from "../workspace/batched.ts";
import type { FileStat } from "../workspace/files.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The permission bits of paths that hold no links. Each is looked up once, in a batch with those asked for beside it. */
export class Modes {
  readonly #known = new Map<string, number | Promise<number | undefined>>();
  readonly #stat: (path: string) => Promise<FileStat | undefined | Error>;

  constructor(workspace: Workspace) {
    this.#stat = batched((paths) => workspace.statMany(paths));
  }

  learn(path: string, mode: number): void {
    this.#known.set(path, mode);
  }

  /** Undefined where nothing is, and 0 for a path that cannot be looked at. */
  async of(path: string): Promise<number | undefined> {
    const mode = this.#known.get(path) ?? this.#stat(path).then((found) => (found instanceof Error ? 0 : found?.mode));
    this.#known.set(path, mode);
    return mode;
  }
}
