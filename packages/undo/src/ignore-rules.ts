import { decodeText, homeFolder, IgnoreRules, type Workspace } from "@gaia/core";
import { type Entry, entryOf, sameStamp } from "./entry.ts";
import { MIB } from "./limits.ts";
import { childOf } from "./paths.ts";

/** A file of rules that was found in a listing. `folder` is from the top of the scan: empty, or ending with a slash. */
export interface RuleFile {
  path: string;
  entry: Entry;
  folder: string;
  inherited: IgnoreRules;
}

/**
 * The ignore rules of a scan, read from their files without git. They only decide what is not worth copying, so git's
 * settings and index are not asked. A file is read and compiled again only when it, or one above it, has changed.
 */
export class RuleFiles {
  readonly #workspace: Workspace;
  readonly #none = new IgnoreRules();
  readonly #compiled = new Map<string, RuleFile & { rules: IgnoreRules }>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** The rules that hold from the top: the user's own, then the repository's `info/exclude`. */
  async outer(top: string): Promise<IgnoreRules> {
    const settings = this.#workspace.env.XDG_CONFIG_HOME || `${homeFolder(this.#workspace)}/.config`;
    const paths = [`${settings}/git/ignore`, childOf(top, ".git/info/exclude")];
    let rules = this.#none;
    for (const [index, stat] of (await this.#workspace.unconfined.statMany(paths)).entries()) {
      if (!stat || stat instanceof Error || stat.kind !== "file") continue;
      const file = { path: paths[index] as string, entry: entryOf(stat), folder: "", inherited: rules };
      rules = (await this.extend([file]))[0] ?? rules;
    }
    return rules;
  }

  /** For each file, its inherited rules with its own added. */
  async extend(files: readonly RuleFile[]): Promise<IgnoreRules[]> {
    const stale = files.filter(({ path, entry, folder, inherited }) => {
      const last = this.#compiled.get(path);
      const same = last && sameStamp(last.entry, entry) && last.entry.ctime === entry.ctime;
      return !(same && last.inherited === inherited && last.folder === folder);
    });
    const paths = stale.map(({ path }) => path);
    let index = 0;
    for await (const content of paths.length > 0 ? this.#workspace.unconfined.readMany(paths, MIB) : []) {
      const file = stale[index++] as RuleFile;
      const text = content instanceof Error ? "" : decodeText(content);
      this.#compiled.set(file.path, { ...file, rules: file.inherited.with(file.folder, text) });
    }
    return files.map(({ path, inherited }) => this.#compiled.get(path)?.rules ?? inherited);
  }
}
