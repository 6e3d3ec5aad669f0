import { type Edit, Lines } from "../lint/lines.ts";
import { applyEdits, type Finding, type Fix, offsetAfter } from "./change.ts";
import { compareFindings } from "./findings.ts";
import { Script } from "./script/script.ts";
import { Values } from "./script/values.ts";

/** Who made a change: ShellCheck, one of our own rules, or the model. */
export type Author = "shellcheck" | "rule" | "model";

export interface Change extends Fix {
  findings: Finding[];
  by: Author;
}

/** The checks that a new text must pass, from the quickest to the slowest. */
export interface Checks {
  /** Why a shell rejects the text, if it does. */
  syntax(text: string): Promise<string | undefined>;
  lint(text: string): Promise<Finding[]>;
  /** Why the script's tests reject the text, if they do. */
  tests(text: string): Promise<string | undefined>;
}

/** One version of a script, with its findings. */
export interface Version {
  script: Script;
  values: Values;
  lines: Lines;
  findings: Finding[];
}

export function versionOf(text: string, findings: Finding[]): Version {
  const script = new Script(text);
  return { script, values: new Values(script), lines: new Lines(text), findings };
}

/** The result of checking several changes together. A refusal names the changes at fault if it can. */
type CheckResult = { version: Version; gone: Finding[] } | { reason: string; blamed: Map<Change, string> };

/** A script that is being fixed in memory. It accepts only changes that pass the checks. */
export class WorkingCopy {
  version: Version;
  readonly cleared: { finding: Finding; by: Author }[] = [];
  /** How the script now behaves differently, with offsets in the current text. */
  effects: { offset: number; text: string }[] = [];
  readonly #checks: Checks;
  readonly #refusals = new Map<string, string>();

  constructor(version: Version, checks: Checks) {
    this.version = version;
    this.#checks = checks;
  }

  /** Why a change for this finding was refused. It is forgotten when the finding's line changes. */
  refusal(finding: Finding): string | undefined {
    return this.#refusals.get(this.#key(finding));
  }

  refuse(finding: Finding, reason: string): void {
    this.#refusals.set(this.#key(finding), reason);
  }

  /**
   * Keeps the changes that pass the checks, and records why the others do not. They must not overlap. ShellCheck is
   * slow, so all are checked at once, and only split into groups if that fails.
   */
  async offer(changes: readonly Change[]): Promise<void> {
    const passed: Change[] = [];
    let best: Extract<CheckResult, { version: Version }> | undefined;
    const keepPassing = async (group: readonly Change[]): Promise<void> => {
      if (group.length === 0) return;
      const result = await this.#try([...passed, ...group]);
      if ("version" in result) {
        passed.push(...group);
        best = result;
        return;
      }
      const suspects = group.filter((change) => group.length === 1 || result.blamed.has(change));
      // If several changes share the line of a new finding, perhaps only one is at fault, so they are tried separately.
      const shareLine = (a: Change, b: Change): boolean => b.edits.some(({ pos }) => this.#covers(a, pos));
      const later = suspects.filter((change, at) => suspects.slice(0, at).some((other) => shareLine(other, change)));
      if (later.length > 0) {
        await keepPassing(group.filter((change) => !later.includes(change)));
        return keepPassing(later);
      }
      for (const change of suspects) {
        for (const finding of change.findings) this.refuse(finding, result.blamed.get(change) ?? result.reason);
      }
      if (suspects.length > 0) return keepPassing(group.filter((change) => !suspects.includes(change)));
      await keepPassing(group.slice(0, group.length / 2));
      await keepPassing(group.slice(group.length / 2));
    };
    await keepPassing(changes);
    if (best) this.#accept(passed, best.version, best.gone);
  }

  /** Applies edits that belong to no finding, if they add none and the tests pass. Otherwise it returns the reason. */
  async edit(edits: Edit[]): Promise<string | undefined> {
    const change: Change = { edits, findings: [], by: "rule" };
    const result = await this.#try([change]);
    if ("reason" in result) return result.blamed.get(change) ?? result.reason;
    this.#accept([change], result.version, result.gone);
    return undefined;
  }

  async #try(changes: readonly Change[]): Promise<CheckResult> {
    const { script, lines, findings } = this.version;
    const edits = changes.flatMap((change) => change.edits);
    const text = applyEdits(script.text, edits);
    const blamed = new Map<Change, string>();
    const version = versionOf(text, []);
    if (!version.script.parses || (await this.#checks.syntax(text)))
      return { reason: "its fix does not parse", blamed };

    version.findings = await this.#checks.lint(text);
    const { gone, added } = compareFindings(lines, findings, edits, version.findings);
    for (const change of changes) {
      const caused = added.find(({ offset }) => this.#covers(change, offset));
      if (caused) blamed.set(change, `its fix brings a new finding, SC${caused.code}`);
      else if (!change.findings.every((finding) => gone.includes(finding)))
        blamed.set(change, "its fix does not clear it");
    }
    if (added[0] || blamed.size > 0) return { reason: `its fix brings a new finding, SC${added[0]?.code}`, blamed };
    const failure = await this.#checks.tests(text);
    return failure ? { reason: failure, blamed } : { version, gone };
  }

  #accept(changes: readonly Change[], version: Version, gone: readonly Finding[]): void {
    for (const finding of gone) {
      const change =
        changes.find((each) => each.findings.includes(finding)) ??
        changes.find((each) => this.#covers(each, finding.offset));
      this.cleared.push({ finding, by: (change ?? changes[0])?.by ?? "rule" });
    }
    const edits = changes.flatMap((change) => change.edits);
    const own = changes.flatMap(({ effect, findings }) =>
      effect ? { offset: findings[0]?.offset ?? 0, text: effect } : [],
    );
    this.effects = [...this.effects, ...own].map(({ offset, text }) => ({ offset: offsetAfter(edits, offset), text }));
    this.version = version;
  }

  /** Whether an offset is on a line that a change edits. */
  #covers({ edits }: Change, offset: number): boolean {
    const { lines } = this.version;
    const line = lines.lineAt(offset);
    return edits.some(({ pos, end }) => lines.lineAt(pos) <= line && line <= lines.lineAt(end));
  }

  /**
   * Identifies a finding by its line's text and the number of equal lines before it, since fixes change line numbers.
   */
  #key({ code, line, column }: Finding): string {
    const { lines } = this.version;
    const text = lines.text(line);
    let equalLines = 0;
    for (let at = 1; at < line; at++) if (lines.text(at) === text) equalLines += 1;
    return `${code} ${column} ${equalLines} ${text}`;
  }
}
