import type { Scope } from "../tools/tool.ts";
import { describeError } from "../workspace/file-errors.ts";
import type { ApprovalRequest, Approver } from "./approval.ts";
import { readRuleFile, updateRuleFile } from "./rule-file.ts";
import { isRuleOf } from "./rule-text.ts";

export interface Rule {
  /** `run:git status`, `exact:<command>`, `write:<path in the project>`, `read:<path>` or `tool:<name>`. */
  rule: string;
  /** Granted for this run, saved for this project, or a whole tool allowed in every project on this machine. */
  source: "run" | "project" | "everywhere";
}

export interface RuleBookOptions {
  /** Where rules are saved. */
  file: string;
  /** The folder that saved rules belong to. */
  project: string;
  /** The `id` of the workspace that the folder is in. Defaults to `local`. */
  machine?: string;
  /** Rules that hold for this run only. */
  granted?: readonly string[];
  /** Told when the file cannot be read or written. Its rules then count as absent. */
  onWarning?: (message: string) => void;
}

const TYPED = "typed:";

/** In a scope: this rule counts only if the user granted it for this run. "Always" never offers it. */
export function typedOnly(rule: string): string {
  return TYPED + rule;
}

/** Whether "always" may save a rule of a scope. */
export function canBeSaved(rule: string): boolean {
  return !rule.startsWith(TYPED);
}

/** The rules under which `confirm` calls run unasked. The file is read anew for each call, so edits apply at once. */
export class RuleBook {
  readonly #options: RuleBookOptions;
  readonly #local: boolean;
  /** Another machine's projects are saved as `ssh:prod:/app`, which is no path here. */
  readonly #project: string;
  readonly #granted: Set<string>;
  /** What "always" could not save. It holds for this run, but covers no more than it would have if saved. */
  readonly #unsaved = new Set<string>();
  readonly #warned = new Set<string>();

  constructor(options: RuleBookOptions) {
    const { project, machine = "local" } = options;
    this.#options = options;
    this.#local = machine === "local";
    this.#project = this.#local ? project : `${machine}:${project}`;
    this.#granted = new Set(options.granted);
  }

  async list(): Promise<Rule[]> {
    const stored = await readRuleFile(this.#options.file).catch((error: unknown) => this.#warn(describeError(error)));
    const wholeTools = this.#local ? stored?.allowed_tools : [];
    return [
      ...[...new Set([...this.#granted, ...this.#unsaved])].map((rule): Rule => ({ rule, source: "run" })),
      ...(stored?.project_rules[this.#project] ?? []).map((rule): Rule => ({ rule, source: "project" })),
      ...(wholeTools ?? []).map((name): Rule => ({ rule: `tool:${name}`, source: "everywhere" })),
    ];
  }

  /** Whether a tool may do something without asking. */
  async covers(scope: Scope, tool: string): Promise<boolean> {
    const held = await this.#held(scope.length > 0 && !readsPrivately(scope));
    return held.has(`tool:${tool}`) || scope.some((rule) => held.has(rule));
  }

  /** Adds a rule for this run only. */
  grant(rule: string): void {
    this.#granted.add(rule);
  }

  /** Saves rules for this project. If that fails, they still hold for this run. */
  async save(rules: readonly string[]): Promise<void> {
    const [file, project] = [this.#options.file, this.#project];
    try {
      await updateRuleFile(file, ({ project_rules }) => {
        project_rules[project] = [...new Set([...(project_rules[project] ?? []), ...rules])];
      });
    } catch (error) {
      for (const rule of rules) this.#unsaved.add(rule);
      this.#warn(`The rule holds for this run only, as it could not be saved: ${describeError(error)}`);
    }
  }

  /** Takes a rule back. Rejects if the file cannot be changed. */
  async remove({ rule, source }: Rule): Promise<void> {
    const [file, project] = [this.#options.file, this.#project];
    if (source === "run") {
      this.#granted.delete(rule);
      this.#unsaved.delete(rule);
      return;
    }
    await updateRuleFile(file, (stored) => {
      const left = (stored.project_rules[project] ?? []).filter((saved) => saved !== rule);
      if (source === "everywhere")
        stored.allowed_tools = stored.allowed_tools.filter((name) => `tool:${name}` !== rule);
      else if (left.length > 0) stored.project_rules[project] = left;
      else delete stored.project_rules[project];
    });
  }

  /** An approver that lets covered calls through, asks about the others, and saves what is always allowed. */
  approver(ask: Approver): Approver {
    return async (request, signal) => {
      const { warnings = [], scopes = [] } = request.intent;
      const ordinary = warnings.length === 0 && !scopes.some(readsPrivately);
      const missing = missingRules(request, await this.#held(ordinary), ordinary);
      if (missing?.length === 0) return { allow: true };
      const decision = await ask({ ...request, savableRules: missing ?? [] }, signal);
      if (decision.allow && decision.always && missing) await this.save(missing);
      return decision;
    };
  }

  /** "Always" for a tool was said of an ordinary call, with no warning and no private file, and covers only those. */
  async #held(ordinary: boolean): Promise<Set<string>> {
    const listed = (await this.list()).flatMap(({ rule, source }) => {
      const counts = ordinary || source === "everywhere" || !isRuleOf(rule, "tool");
      return counts && canBeSaved(rule) ? rule : [];
    });
    return new Set([...listed, ...this.#granted, ...[...this.#granted].map(typedOnly)]);
  }

  #warn(message: string): undefined {
    if (!this.#warned.has(message)) this.#options.onWarning?.(message);
    this.#warned.add(message);
  }
}

/** The rules that it would take to cover a call, or undefined if no narrow rule can. */
function missingRules(
  { tool, intent }: ApprovalRequest,
  held: ReadonlySet<string>,
  ordinary: boolean,
): string[] | undefined {
  if (held.has(`tool:${tool}`)) return [];
  const open = (intent.scopes ?? [[`tool:${tool}`]]).filter((scope) => !scope.some((rule) => held.has(rule)));
  const rules = open.flatMap((scope) => ruleToOffer(scope) ?? []);
  if (rules.length < open.length || (!ordinary && rules.includes(`tool:${tool}`))) return undefined;
  // The rule for a whole command makes those for its parts needless.
  const forAll = rules.find((rule) => open.every((scope) => scope.includes(rule)));
  return forAll === undefined ? [...new Set(rules)] : [forAll];
}

function readsPrivately(scope: Scope): boolean {
  return scope.some((rule) => isRuleOf(rule, "read"));
}

/** The first of a scope. For a write it is the file that the user saw, wherever that stands among its folders. */
function ruleToOffer(scope: Scope): string | undefined {
  const rules = scope.filter(canBeSaved);
  if (!isRuleOf(rules[0] ?? "", "write")) return rules[0];
  const paths = rules.filter((rule) => isRuleOf(rule, "write") && rule !== "write:.");
  return paths.toSorted((a, b) => b.length - a.length)[0];
}
