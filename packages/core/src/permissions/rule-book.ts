import type { Scope } from "../tools/tool.ts";
import { describeError } from "../workspace/file-errors.ts";
import type { ApprovalRequest, Approver, RuleSpan } from "./approval.ts";
import { type RuleFile, type RuleLists, readRuleFile, UnreadableDenyRules, updateRuleFile } from "./rule-file.ts";
import { isRuleOf } from "./rule-text.ts";

export interface Rule {
  /** `run:git status`, `exact:<command>`, `write:<path in the project>`, `read:<path>` or `tool:<name>`. */
  rule: string;
  /** `run` is a rule that the program was started with. */
  source: "run" | RuleSpan;
  /** It forbids what it names. */
  deny?: true;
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
const EVERY_PROJECT = "*";

/** In a scope: this part only looks, so it needs no rule. Every rule book holds it. */
export const LOOKING: string = typedOnly("looking");

/** In a scope: this rule counts only if the user granted it for this run. "Always" never offers it. */
export function typedOnly(rule: string): string {
  return TYPED + rule;
}

/** Whether "always" may save a rule of a scope. */
export function canBeSaved(rule: string): boolean {
  return !rule.startsWith(TYPED);
}

/** The rules under which calls run unasked, or are refused. The file is read anew for each call, so edits apply at once. */
export class RuleBook {
  readonly #options: RuleBookOptions;
  readonly #local: boolean;
  /** Another machine's projects are saved as `ssh:prod:/app`, which is no path here. */
  readonly #prefix: string;
  /** The rules that are not in the file. */
  #unsaved: Rule[] = [];
  readonly #warned = new Set<string>();

  constructor(options: RuleBookOptions) {
    const { machine = "local", granted = [] } = options;
    this.#options = options;
    this.#local = machine === "local";
    this.#prefix = this.#local ? "" : `${machine}:`;
    for (const rule of granted) this.grant(rule);
  }

  async list(): Promise<Rule[]> {
    return this.#listOf(await this.#read());
  }

  /** The deny rules in force. Rejects if the file holds some and cannot be understood. */
  async denials(): Promise<string[]> {
    const stored = await readRuleFile(this.#options.file).catch((error: unknown) => {
      if (error instanceof UnreadableDenyRules) throw error;
      return undefined;
    });
    return this.#listOf(stored).flatMap(({ rule, deny }) => (deny ? rule : []));
  }

  /** Whether a tool may do something without asking. */
  async covers(scope: Scope, tool: string): Promise<boolean> {
    const held = await this.#held(scope.length > 0 && !readsPrivately(scope));
    return held.has(`tool:${tool}`) || scope.some((rule) => held.has(rule));
  }

  /** Adds a rule for this run only. */
  grant(rule: string): void {
    this.#keep({ rule, source: "run" });
  }

  /** Adds a deny rule for this run only. */
  forbid(rule: string): void {
    this.#keep({ rule, source: "run", deny: true });
  }

  /** Keeps rules for a span. If they cannot be saved, they still hold for this session. */
  async save(rules: readonly string[], span: RuleSpan = "project", deny?: true): Promise<void> {
    try {
      if (span !== "session") {
        const key = this.#keyOf(span, deny);
        return await updateRuleFile(this.#options.file, (stored) => {
          const lists = listsOf(stored, deny);
          lists[key] = [...new Set([...(lists[key] ?? []), ...rules])];
        });
      }
    } catch (error) {
      this.#warn(`The rule holds for this run only, as it could not be saved: ${describeError(error)}`);
    }
    for (const rule of rules) this.#keep({ rule, source: "session", ...(deny && { deny }) });
  }

  /** Takes a rule back. Rejects if the file cannot be changed. */
  async remove(removed: Rule): Promise<void> {
    const { rule, source, deny } = removed;
    if (source === "run" || source === "session") {
      this.#unsaved = this.#unsaved.filter((each) => !isSame(each, removed));
      return;
    }
    await updateRuleFile(this.#options.file, (stored) => {
      const [lists, key] = [listsOf(stored, deny), this.#keyOf(source, deny)];
      const left = (lists[key] ?? []).filter((saved) => saved !== rule);
      if (left.length > 0) lists[key] = left;
      else delete lists[key];
      if (source === "everywhere" && !deny && this.#local)
        stored.allowed_tools = stored.allowed_tools.filter((name) => `tool:${name}` !== rule);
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
      if (decision.allow && decision.always && missing) await this.save(missing, decision.span);
      return decision;
    };
  }

  /** "Always" for a tool was said of an ordinary call, with no warning and no private file, and covers only those. */
  async #held(ordinary: boolean): Promise<Set<string>> {
    const stored = await this.#read();
    const held = this.#listOf(stored).flatMap(({ rule, source, deny }) => {
      if (deny) return [];
      if (source === "run") return [rule, typedOnly(rule)];
      return (ordinary || !isRuleOf(rule, "tool")) && canBeSaved(rule) ? rule : [];
    });
    return new Set([LOOKING, ...held, ...this.#wholeTools(stored)]);
  }

  #read(): Promise<RuleFile | undefined> {
    return readRuleFile(this.#options.file).catch((error: unknown) => this.#warn(describeError(error)));
  }

  #listOf(stored: RuleFile | undefined): Rule[] {
    const saved = (source: "project" | "everywhere", deny?: true): Rule[] =>
      ((deny ? stored?.deny_rules : stored?.project_rules)?.[this.#keyOf(source, deny)] ?? []).map((rule) => ({
        rule,
        source,
        ...(deny && { deny }),
      }));
    return [
      ...this.#unsaved,
      ...saved("project"),
      ...saved("everywhere"),
      ...this.#wholeTools(stored).map((rule): Rule => ({ rule, source: "everywhere" })),
      ...saved("project", true),
      ...saved("everywhere", true),
    ];
  }

  /** The C++ agent's grants, which cover every call of a tool on this machine. */
  #wholeTools(stored: RuleFile | undefined): string[] {
    return (this.#local ? (stored?.allowed_tools ?? []) : []).map((name) => `tool:${name}`);
  }

  /** Trust in every project ends at the machine's edge, but a denial goes along to every target. */
  #keyOf(span: "project" | "everywhere", deny: true | undefined): string {
    if (span === "project") return this.#prefix + this.#options.project;
    return deny ? EVERY_PROJECT : this.#prefix + EVERY_PROJECT;
  }

  #keep(rule: Rule): void {
    if (!this.#unsaved.some((each) => isSame(each, rule))) this.#unsaved.push(rule);
  }

  #warn(message: string): undefined {
    if (!this.#warned.has(message)) this.#options.onWarning?.(message);
    this.#warned.add(message);
  }
}

function listsOf(stored: RuleFile, deny: true | undefined): RuleLists {
  if (!deny) return stored.project_rules;
  stored.deny_rules ??= {};
  return stored.deny_rules;
}

function isSame(a: Rule, b: Rule): boolean {
  return a.rule === b.rule && a.source === b.source && a.deny === b.deny;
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
