import {
  holdsCredentials,
  isCredentialFile,
  lookAt,
  ReadPolicy,
  type ReadRestriction,
  type ToolContext,
} from "@gaia/core";

/** What a model's search may look at below its root. All paths are absolute, and hold no links but at their end. */
export class ReadGate {
  readonly #context: ToolContext;
  readonly #policy: ReadPolicy;
  /** The rules implied by approving the root. Even a one-time approval covers what the root's rule would. */
  readonly #granted = new Set<string>();

  /** To be opened once the search has been approved. A direct call needs none. */
  static async open(context: ToolContext, root: string): Promise<ReadGate | undefined> {
    if (context.direct) return undefined;
    const { workspace } = context;
    const [policy, found] = await Promise.all([ReadPolicy.open(workspace, [root]), lookAt(workspace, root)]);
    const gate = new ReadGate(context, policy);
    gate.#grant(await policy.restriction(root, found));
    return gate;
  }

  private constructor(context: ToolContext, policy: ReadPolicy) {
    this.#context = context;
    this.#policy = policy;
  }

  /** Takes a mode from a listing. Outside the project, it decides whether a path is admitted. */
  learnMode(path: string, mode: number): void {
    this.#policy.learnMode(path, mode);
  }

  /** A quick test that settles most files: one that passes needs no `admitsFile`. */
  isFree(path: string): boolean {
    return this.#policy.isFreeByPath(path);
  }

  async admitsFile(path: string): Promise<boolean> {
    const restriction = await this.#policy.restrictionByPath(path);
    return !restriction || this.#covers(restriction);
  }

  async admitsFolder(path: string): Promise<boolean> {
    // By name alone, a virtualenv called .env would pass for a file of credentials.
    const restriction = await (isCredentialFile(path)
      ? this.#policy.restriction(path)
      : this.#policy.restrictionByPath(path));
    if (!restriction) return true;
    const covered = await this.#covers(restriction);
    if (covered) this.#grant(restriction);
    return covered;
  }

  async admitsLink(path: string): Promise<boolean> {
    const restriction = await this.#policy.restriction(path);
    return !restriction || this.#covers(restriction);
  }

  /** For a file that was admitted by its path, and begins with `start`. */
  async admitsContent(path: string, start: Uint8Array): Promise<boolean> {
    return !holdsCredentials(path, start) || this.admitsLink(path);
  }

  #grant(restriction: ReadRestriction | undefined): void {
    const [rule] = restriction?.scope ?? [];
    if (rule !== undefined) this.#granted.add(rule);
  }

  async #covers({ scope }: ReadRestriction): Promise<boolean> {
    return scope.some((rule) => this.#granted.has(rule)) || this.#context.permitted(scope);
  }
}
