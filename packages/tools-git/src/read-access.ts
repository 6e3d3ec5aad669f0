import {
  isCredentialFile,
  isInside,
  ReadPolicy,
  type ReadRestriction,
  readRule,
  type Scope,
  toByteString,
  type Workspace,
} from "@gaia/core";
import { dirname } from "@gaia/core/path";
import { blobsWithKeys } from "./credentials.ts";
import type { RefTarget } from "./refs.ts";
import type { Repository } from "./repository.ts";

/** Core's reading policy, applied to a repository, whose history can hold any file that was ever in it. */
export class ReadAccess {
  readonly #policy: ReadPolicy;
  readonly #project: string;
  readonly #home: string;

  static async open(workspace: Workspace): Promise<ReadAccess> {
    return new ReadAccess(await ReadPolicy.open(workspace));
  }

  private constructor(policy: ReadPolicy) {
    this.#policy = policy;
    this.#project = policy.project;
    this.#home = policy.home;
  }

  /** Why a repository is not read unasked, if it is not the project's. */
  async ofRepository({ top, gitDir }: Repository): Promise<ReadRestriction | undefined> {
    if (isInside(top, this.#home)) return this.#folder(top, "this repository holds your whole home folder");
    if (!isInside(this.#project, top)) return this.#folder(top, "this repository is outside the project");
    // The project itself may be a linked work tree, whose git directory lies elsewhere.
    if (top === this.#project) return undefined;
    return (await this.#policy.restriction(top)) ?? this.#policy.restriction(gitDir);
  }

  /**
   * Why reading what a ref names needs approval, if it does. A commit never does, since its files are judged one by
   * one.
   */
  async ofTarget(repository: Repository, { ref, type, id, path }: RefTarget): Promise<ReadRestriction | undefined> {
    if (type === "commit") return undefined;
    if (type === "tree" || path === undefined) {
      return { path: ref, reason: "without whole paths there is no telling whether it holds credentials", scope: [] };
    }
    const file = repository.absolute(toByteString(path));
    if (!this.#isClosed(file) && (await blobsWithKeys(repository.git, [id])).size === 0) return undefined;
    return { path: ref, reason: "it can hold credentials", scope: await this.credentialScope(file) };
  }

  /** The rules that permit reading a credential file, whether or not it is still on disk. */
  async credentialScope(file: string): Promise<Scope> {
    const byName = this.#isClosed(file) ? await this.#policy.restrictionByPath(file) : undefined;
    return byName?.scope ?? [readRule(file, this.#project, this.#home)];
  }

  #isClosed(file: string): boolean {
    return isCredentialFile(file) || this.#policy.denyRule(file) !== undefined;
  }

  #folder(path: string, reason: string): ReadRestriction {
    const folders = [path];
    for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) folders.push(dirname(folder));
    return { path, reason, scope: folders.map((folder) => readRule(folder, this.#project, this.#home)) };
  }
}
