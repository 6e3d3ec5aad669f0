import { TurnError, type Workspace } from "@gaia/core";
import { dataAfterExit, movesOwnLines } from "../format/same-meaning.ts";
import { parseText } from "../lint/check-syntax.ts";
import { Lines } from "../lint/lines.ts";
import { lintText, prepareLint } from "../lint/lint-script.ts";
import { type Diagnostic, scriptFrom } from "../lint/script-file.ts";
import { type Finding, touches } from "./change.ts";
import { isSerious } from "./findings.ts";
import { fixWithModel, type Repairer, regionFor } from "./model/fix-with-model.ts";
import { bashOnlyRemains, printfForEcho, shebangForSh } from "./port.ts";
import { isBashism, ruleFor } from "./rules/table.ts";
import { type SavedText, savedText } from "./saved-text.ts";
import { type Author, type Change, type Checks, versionOf, WorkingCopy } from "./working-copy.ts";

const LINT_TIMEOUT_MS = 120_000;
/** Each round applies all fixes that do not overlap, so this limits how deeply fixes may nest. */
const MAX_ROUNDS = 12;
/** The codes with which ShellCheck says that it could not parse the script, and has checked nothing else. */
const PARSE_FAILURES = [1072, 1073, 1088, 1089];
/** ShellCheck's fixes for these codes do not change what the script does. */
const STYLE_ONLY_FIXES = [2243, 2244, 2250, 2267, 2321, 2322, 2323];
/**
 * The text that ShellCheck's own fixes insert. A rule that inserts only this is credited to ShellCheck in the report.
 */
const OWN_TEXT = /^("|\$\( ?|\)| \|\| exit|)$/;

export interface RepairOptions {
  /** Fixes only what keeps the script from running under sh. */
  port: boolean;
  signal: AbortSignal;
  /** Runs the script's tests on new content, and says why they reject it. */
  test(content: Buffer): Promise<string | undefined>;
}

/** A finding that is still there, with its line in the new text. */
export interface LeftFinding extends Diagnostic {
  reason: string;
}

export interface RepairResult {
  content: Buffer;
  cleared: { severity: Diagnostic["severity"]; by: Author }[];
  left: LeftFinding[];
  /** The places where a fix deliberately changes what the script does. */
  effects: { line: number; text: string }[];
}

/** Thrown for a kind of script that the fixer does not handle. It does not count as a failure. */
class UnsupportedScript extends Error {
  override readonly name: string = "UnsupportedScript";
}

/** Fixes one script in memory, step by step. Nothing is written. */
export class Repair {
  readonly #copy: WorkingCopy;
  readonly #saved: SavedText;
  readonly #faults: Diagnostic[];
  readonly #port: boolean;
  /** A script with an sh shebang already runs under dash on many systems, so its behaviour there must not change. */
  readonly #isBash: boolean;
  /** The requests for which the model found no fix. */
  readonly #asked = new Set<string>();

  /** Throws, with the cause, for a file that cannot be fixed at all. */
  static async open(workspace: Workspace, path: string, bytes: Buffer, options: RepairOptions): Promise<Repair> {
    const { port, signal } = options;
    const saved = savedText(bytes);
    const setup = await prepareLint(workspace, path);
    const check = (text: string, shell?: "sh"): ReturnType<typeof lintText> =>
      lintText(workspace, path, { text, faults: [] }, { shell, setup, signal, timeoutMs: LINT_TIMEOUT_MS });
    const placed = (text: string, { comments }: Awaited<ReturnType<typeof check>>): Finding[] => {
      const lines = new Lines(text);
      return comments.map((comment) => ({ ...comment, offset: lines.offsetOf(comment) }));
    };
    const lint = async (text: string): Promise<Finding[]> => placed(text, await check(text, port ? "sh" : undefined));

    const first = await check(saved.text);
    const { shell, checker, gaps } = first.report;
    if (shell === "zsh") throw new UnsupportedScript("ShellCheck cannot check zsh");
    if (port && (shell === "bats" || shell === "ksh"))
      throw new UnsupportedScript(`it is a ${shell} file, and only bash is ported`);
    if (checker !== "shellcheck")
      throw new TurnError("tool_failed", `Nothing can be fixed: ${gaps.join(" ").replace(/^[^:]*: /, "")}`);
    const version = versionOf(saved.text, port && shell !== "sh" ? await lint(saved.text) : placed(saved.text, first));
    // Bash checks the syntax even of an sh script, since that may still hold bashisms.
    const syntax: Checks["syntax"] = async (text) => {
      const parser = { workspace, programs: setup.programs, signal };
      const { status, output } = await parseText(shell === "bats" ? shell : "bash", { path, text }, parser);
      return status === "failed" ? output.split("\n", 1)[0] : undefined;
    };
    const stop = first.comments.find(({ code }) => PARSE_FAILURES.includes(code));
    const fault = stop ? `line ${stop.line}: ${stop.message}` : await syntax(saved.text);
    if (fault)
      throw new Error(`it does not parse, so no fix could be checked. Mend this first: ${fault.replace(/\.$/, "")}`);
    if (!version.script.parses) throw new Error("it has syntax that the fixer cannot read");
    if (dataAfterExit(version.script.root, saved.text) !== undefined)
      throw new UnsupportedScript("what follows its exit may be data that it reads from its own file");
    const tests: Checks["tests"] = async (text) => movesOwnLines(saved.text, text) ?? options.test(saved.encode(text));
    const copy = new WorkingCopy(version, { syntax, lint, tests });
    return new Repair(copy, saved, scriptFrom(bytes).faults, port, shell === "bash");
  }

  private constructor(copy: WorkingCopy, saved: SavedText, faults: Diagnostic[], port: boolean, isBash: boolean) {
    this.#copy = copy;
    this.#saved = saved;
    this.#faults = faults;
    this.#port = port;
    this.#isBash = isBash;
  }

  /** The script as it stands, with LF line ends. */
  get text(): string {
    return this.#copy.version.script.text;
  }

  /** How many findings are waiting for the model. */
  get openForModel(): number {
    return this.#forModel().length;
  }

  /** Applies ShellCheck's fixes and our own rules, until none is left that passes the checks. */
  async useTools(): Promise<void> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const changes: Change[] = [];
      for (const finding of this.#wanted()) {
        const change = this.#copy.refusal(finding) ? undefined : this.#decide(finding);
        if (typeof change !== "object") continue;
        const sameEdits = changes.find(({ edits }) => JSON.stringify(edits) === JSON.stringify(change.edits));
        const overlaps = changes.some(({ edits }) => edits.some((a) => change.edits.some((b) => touches(a, b))));
        if (sameEdits) sameEdits.findings.push(finding);
        else if (!overlaps) changes.push(change);
      }
      if (changes.length === 0) return;
      await this.#copy.offer(changes);
    }
  }

  /** Has the model fix the next finding that ShellCheck and the rules have left. */
  async useModel(repairer: Repairer): Promise<void> {
    const [finding] = this.#forModel();
    if (!finding) return;
    const key = this.#requestKey(finding);
    const before = this.text;
    await fixWithModel(this.#copy, finding, repairer, this.#port);
    // The same command elsewhere would get the same reply, so it is not sent again.
    if (this.text === before) this.#asked.add(key);
  }

  /** Why the script still needs bash, if it does. */
  bashOnly(): string | undefined {
    const count = this.#wanted().length;
    if (count > 0) return count === 1 ? "1 bashism is left" : `${count} bashisms are left`;
    return bashOnlyRemains(this.#copy.version.script);
  }

  /** Replaces `echo` with `printf`, which is the same in every shell, unless that fails the checks. */
  async usePrintf(): Promise<void> {
    const edits = printfForEcho(this.#copy.version.script);
    if (edits.length > 0) await this.#copy.edit(edits);
  }

  /** Changes the shebang to sh. Returns the reason if that fails the checks. */
  async useSh(): Promise<string | undefined> {
    const edits = shebangForSh(this.text);
    return typeof edits === "string" ? edits : edits.length > 0 ? this.#copy.edit(edits) : undefined;
  }

  result(): RepairResult {
    const { version, cleared, effects } = this.#copy;
    const left = this.#wanted().map((finding): LeftFinding => {
      const { line, column, level, code, message } = finding;
      return { line, column, severity: level, code: `SC${code}`, message, reason: this.#reason(finding) };
    });
    const faults = this.#faults.map((fault) => ({
      ...fault,
      reason: "the file keeps the encoding and line ends that it has",
    }));
    return {
      content: this.#saved.encode(this.text),
      cleared: cleared.map(({ finding, by }) => ({ severity: finding.level, by })),
      left: [...faults, ...left].sort((a, b) => a.line - b.line || a.column - b.column),
      effects: effects
        .map(({ offset, text }) => ({ line: version.lines.lineAt(offset), text }))
        .sort((a, b) => a.line - b.line),
    };
  }

  /** Bashisms come first: their rules rewrite whole commands, which often clears other findings as well. */
  #wanted(): Finding[] {
    const { findings } = this.#copy.version;
    const bashisms = findings.filter(({ code }) => isBashism(code));
    return this.#port ? bashisms : [...bashisms, ...findings.filter(({ code }) => !isBashism(code))];
  }

  #decide(finding: Finding): Change | string | undefined {
    const { script, values, lines } = this.#copy.version;
    if (script.isOpaque(finding.offset)) return "it is inside backticks with escapes, which could not be replaced";
    const suggested = lines.suggested(finding);
    const rule = ruleFor(finding.code);
    const effect = STYLE_ONLY_FIXES.includes(finding.code)
      ? undefined
      : `it is mended as ShellCheck suggests: ${finding.message}`;
    const fix = rule
      ? rule({ finding, script, values, suggested, porting: this.#port && this.#isBash })
      : { edits: suggested, effect };
    if (typeof fix !== "object") return fix;
    if (fix.edits.length === 0) return undefined;
    const isOwn =
      suggested.length > 0 && (fix.edits === suggested || fix.edits.every(({ text }) => OWN_TEXT.test(text)));
    return { ...fix, findings: [finding], by: isOwn ? "shellcheck" : "rule" };
  }

  #forModel(): Finding[] {
    return this.#wanted().filter(
      (finding) =>
        this.#suitsModel(finding) && !this.#copy.refusal(finding) && !this.#asked.has(this.#requestKey(finding)),
    );
  }

  #suitsModel(finding: Finding): boolean {
    const isWorthIt = this.#port || isSerious(finding);
    return (
      isWorthIt && this.#decide(finding) === undefined && regionFor(this.#copy.version.script, finding) !== undefined
    );
  }

  #requestKey(finding: Finding): string {
    const { script } = this.#copy.version;
    return `${finding.code} ${script.source(regionFor(script, finding) ?? script.root)}`;
  }

  #reason(finding: Finding): string {
    const decision = this.#copy.refusal(finding) ?? this.#decide(finding);
    if (typeof decision === "string") return decision;
    if (!this.#suitsModel(finding)) return "there is no automatic fix for it";
    return this.#asked.has(this.#requestKey(finding))
      ? "the model found no fix that passed the checks"
      : "it needs a model";
  }
}
