import { resolvePath } from "../workspace/lookups.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The content of a file at the time that it was last read or written. */
export interface FileVersion {
  /** SHA-256, in hex. */
  hash: string;
  size: number;
}

/** Something that lives as long as a conversation, such as its shell. */
export interface Resource {
  close(): Promise<void>;
}

/** What the tools of one conversation share. Nothing in it is process-wide. */
export class ToolState {
  /** The current directory: the shell moves it, and relative paths follow it. */
  cwd: string;
  /** The file versions that the caller has seen, by real path. */
  readonly seen: Map<string, FileVersion> = new Map();
  readonly workspace: Workspace;
  readonly #resources = new Map<object, Resource>();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.cwd = workspace.root;
  }

  /** The absolute form of a path as a user would type it: relative to the current directory, or starting with `~`. */
  resolve(path: string): string {
    return resolvePath(this.workspace, this.cwd, path);
  }

  /** This conversation's instance of a class, made on first use. */
  use<Kind extends Resource>(kind: new (state: ToolState) => Kind): Kind {
    if (!this.#resources.has(kind)) this.#resources.set(kind, new kind(this));
    return this.#resources.get(kind) as Kind;
  }

  /** Closes every resource, even if some fail to. */
  async close(): Promise<void> {
    const resources = [...this.#resources.values()];
    this.#resources.clear();
    await Promise.allSettled(resources.map((resource) => resource.close()));
  }
}
