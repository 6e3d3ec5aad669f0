import type { Scope } from "../tools/tool.ts";
import { describeError } from "../workspace/file-errors.ts";
import type { ApprovalRequest, Approver } from "./approval.ts";
import { readRuleFile, updateRuleFile } from "./rule-file.ts";

export interface Rule {
  /** `run:git status`, `exact:<command>`, `write:<path in the project>`, `read:<path>` or `tool:<name>`. */
  rule: string;
  /** Granted for this run, saved for this project, or a whole tool allowed in every project. */
  source: "run" | "project" | "everywhere";
}

export interface RuleBookOptions {
  /** Where rules are saved. */
  file: string;
  /** The folder that saved rules belong to. */
  project: string;
  /** Rules that hold for this run only. */
  granted?: readonly string[];
  /** Told when the file cannot be read or written. Its rules then count as absent. */
  onWarning?: (message: string) => void;
}

/** The rules under which `confirm` calls run unasked. The file is read anew for each call, so edits apply at once. */
export class RuleBook {
  readonly #options: RuleBookOptions;
  readonly #granted: Set<string>;
  readonly #warned = new Set<string>();

  constructor(options: RuleBookOptions) {
    this.#options = options;
    this.#granted = new Set(options.granted);
  }

  async list(): Promise<Rule[]> {
    const { file, project } = this.#options;
    const stored = await readRuleFile(file).catch((error: unknown) => this.#warn(describeError(error)));
    return [
      ...[...this.#granted].map((rule): Rule => ({ rule, source: "run" })),
      ...(stored?.project_rules[project] ?? []).map((rule): Rule => ({ rule, source: "project" })),
      ...(stored?.allowed_tools ?? []).map((name): Rule => ({ rule: `tool:${name}`, source: "everywhere" })),
    ];
  }

  /** Whether a tool may do something without asking. */
  async covers(scope: Scope, tool: string): Promise<boolean> {
    return (await this.list()).some(({ rule }) => rule === `tool:${tool}` || scope.includes(rule));
  }

  /** Adds a rule for this run only. */
  grant(rule: string): void {
    this.#granted.add(rule);
  }

  /** Saves rules for this project. If that fails, they still hold for this run. */
  async save(rules: readonly string[]): Promise<void> {
    const { file, project } = this.#options;
    try {
      await updateRuleFile(file, ({ project_rules }) => {
        project_rules[project] = [...new Set([...(project_rules[project] ?? []), ...rules])];
      });
    } catch (error) {
      for (const rule of rules) this.#granted.add(rule);
      this.#warn(`The rule holds for this run only, as it could not be saved: ${describeError(error)}`);
    }
  }

  /** Takes a rule back. Rejects if the file cannot be changed. */
  async remove({ rule, source }: Rule): Promise<void> {
    const { file, project } = this.#options;
    if (source === "run") return void this.#granted.delete(rule);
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
      const held = new Set((await this.list()).map(({ rule }) => rule));
      const missing = missingRules(request, held);
      if (missing?.length === 0) return { allow: true };
      const decision = await ask({ ...request, savableRules: missing ?? [] }, signal);
      if (decision.allow && decision.always && missing) await this.save(missing);
      return decision;
    };
  }

  #warn(message: string): undefined {
    if (!this.#warned.has(message)) this.#options.onWarning?.(message);
    this.#warned.add(message);
  }
}

/** The rules that it would take to cover a call, or undefined if no narrow rule can. */
function missingRules({ tool, intent }: ApprovalRequest, held: ReadonlySet<string>): string[] | undefined {
  if (held.has(`tool:${tool}`)) return [];
  const open = (intent.scopes ?? [[`tool:${tool}`]]).filter((scope) => !scope.some((rule) => held.has(rule)));
  const rules = open.flatMap((scope) => scope.slice(0, 1));
  return rules.length === open.length ? [...new Set(rules)] : undefined;
}
