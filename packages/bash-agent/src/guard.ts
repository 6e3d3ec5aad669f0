import {
  type CallGuard,
  type DeniedPath,
  deniedBy,
  deniedPaths,
  denyReading,
  denyRuleOf,
  describeError,
  effectsOf,
  fallBackTo,
  findProjectRoot,
  isInside,
  isRuleOf,
  oneLine,
  type Prohibition,
  RuleBook,
  resolvePath,
  splitRule,
  type Tool,
  type ToolPlan,
  type Workspace,
} from "@gaia/core";
import { checkDenyRules } from "@gaia/tools-bash";
import { parseDenyRule, rulesFile } from "./approvals.ts";
import { createToolbelt } from "./toolbelt.ts";

const SHELL = "bash_execute";
/** The slash commands and flags that change files. */
const CHANGING = ["fix", "fmt", "test", "undo", "redo", "edit"];
const READ_ONLY = "this run is read-only";
const CHANGES_NOTHING: Prohibition = {
  reason: READ_ONLY,
  advice: "Change nothing; put the script or command in your answer instead.",
};
const NOT_KNOWN_TO_READ: Prohibition = {
  reason: READ_ONLY,
  advice:
    "The command is not known to only read. To look at something, use plain programs such as grep, awk and df, " +
    "without sudo, variables or `>`. Put a command that changes something in your answer instead.",
};

type GuardedCall = Parameters<CallGuard["forbids"]>[0];

export interface GuardOptions {
  readOnly?: boolean;
  /** Called once for each part of a command that deny rules cannot check, such as a script that it runs. */
  onWarning?: (message: string) => void;
}

/** Refuses the calls that deny rules forbid. In a read-only run, it also refuses every call that might change something. */
export class Guard implements CallGuard {
  /** Can be switched at any time. The list of tools in the prompt does not change, so the server's cache stays valid. */
  readOnly: boolean;
  readonly #workspace: Workspace;
  readonly #rules: RuleBook;
  readonly #warn: GuardOptions["onWarning"];
  readonly #warnedAbout = new Set<string>();

  constructor(workspace: Workspace, rules: RuleBook, { readOnly = false, onWarning }: GuardOptions = {}) {
    this.readOnly = readOnly;
    this.#workspace = workspace;
    this.#rules = rules;
    this.#warn = onWarning;
    // Where the rules cannot be read, `forbids` refuses every call and says why.
    denyReading(workspace, async () => this.#paths(await rules.denials().catch(() => []), "read"));
  }

  /** A tool as it is offered. In a read-only run, the shell says that it only reads. */
  describe(tool: Tool): Tool {
    if (!this.readOnly || tool.name !== SHELL) return tool;
    return {
      ...tool,
      effects: { ...effectsOf(tool), changes: "none" },
      brief: "Run a bash command that only reads. Nothing can be changed or saved here.",
      description: `${tool.description} This run is read-only: a command that is not known to only read is refused.`,
    };
  }

  withholds(tool: Tool): Prohibition | undefined {
    return this.readOnly && effectsOf(tool).changes !== "none" ? CHANGES_NOTHING : undefined;
  }

  async forbids(call: GuardedCall, plan: ToolPlan): Promise<Prohibition | undefined> {
    let rules: string[];
    try {
      rules = await this.#rules.denials();
    } catch (error) {
      return { reason: "the deny rules cannot be read", advice: `Tell the user: ${describeError(error)}` };
    }
    const denied = rules.length > 0 ? await this.#denial(call, plan, rules) : undefined;
    if (denied || !this.readOnly || call.tool.name !== SHELL) return denied;
    return (await plan.intent()).onlyReads ? undefined : NOT_KNOWN_TO_READ;
  }

  /** Checks a file that is to be written without a tool. Rejects with the reason if that is forbidden. */
  async checkWrite(path: string): Promise<void> {
    const rule = await this.#ruleAgainst([{ path }], await this.#paths(await this.#rules.denials(), "write"));
    const reason = this.readOnly ? READ_ONLY : rule && deniedBy(rule).reason;
    if (reason) throw new Error(`${path} was not changed, as ${reason}.`);
  }

  async #denial(call: GuardedCall, plan: ToolPlan, rules: readonly string[]): Promise<Prohibition | undefined> {
    const { tool, input, context } = call;
    // git_commit does what `git commit` does, and mcp__memory stands for every tool of that server.
    const named = [
      `tool:${tool.name}`,
      ...(tool.name.startsWith("mcp__") ? [`tool:${tool.name.split("__", 2).join("__")}`, "tool:mcp_call"] : []),
      ...(tool.name.startsWith("git_") ? ["run:git", `run:git ${tool.name.slice(4)}`] : []),
    ];
    const whole = rules.find((rule) => named.includes(rule));
    if (whole) return deniedBy(whole);

    const command = tool.kind === "execute" && typeof input.command === "string" ? input.command : undefined;
    const {
      denied,
      unseen = [],
      mayWrite,
    } = command === undefined ? {} : await checkDenyRules(command, rules, context);
    if (denied) return deniedBy(denied.rule, denied.because);

    const [reads, writes] = await Promise.all([this.#paths(rules, "read"), this.#paths(rules, "write")]);
    const opened = typeof input.path === "string" ? [{ path: context.state.resolve(input.path) }] : [];
    const footprint = writes.length > 0 ? await plan.footprint?.() : undefined;
    const rule =
      (await this.#ruleAgainst(opened, reads)) ??
      (await this.#ruleAgainst(mayWrite ?? footprint?.paths ?? [], writes)) ??
      (reads.length > 0 ? (await plan.intent()).scopes?.map(denyRuleOf).find(Boolean) : undefined);
    if (rule) return deniedBy(rule);

    if (command !== undefined && rules.some((each) => !isRuleOf(each, "tool")))
      this.#warnOfUnchecked(unseen, footprint?.unknown);
    return undefined;
  }

  #warnOfUnchecked(programs: readonly string[], writers: readonly string[] = []): void {
    const fresh = (programs.length > 0 ? programs : writers).filter((part) => !this.#warnedAbout.has(part));
    for (const part of fresh) this.#warnedAbout.add(part);
    if (fresh.length > 0) this.#warn?.(`Deny rules cannot see all that this does: ${oneLine(fresh.join(", "), 200)}`);
  }

  /** The deny rule that covers one of the paths. For a path marked `tree`, a rule for anything below it counts too. */
  async #ruleAgainst(
    paths: readonly { path: string; tree?: boolean }[],
    denied: readonly DeniedPath[],
  ): Promise<string | undefined> {
    if (denied.length === 0) return undefined;
    const real = (path: string): Promise<string> => this.#workspace.realPath(path).catch(fallBackTo(path));
    const found = paths.map(async ({ path, tree }) => {
      const names = [path, await real(path)];
      return denied.find((each) =>
        names.some((name) => isInside(each.path, name) || (tree && isInside(name, each.path))),
      );
    });
    return (await Promise.all(found)).find(Boolean)?.rule;
  }

  /** The paths that the rules of one kind name, with links resolved afresh. A relative path starts at the project's root. */
  async #paths(rules: readonly string[], kind: "read" | "write"): Promise<DeniedPath[]> {
    const wanted = rules.filter((rule) => isRuleOf(rule, kind));
    if (wanted.length === 0) return [];
    const workspace = this.#workspace;
    const project = await findProjectRoot(workspace);
    const found = wanted.map(async (rule) => {
      const path = resolvePath(workspace, project, splitRule(rule).value);
      return { rule, path: await workspace.realPath(path).catch(fallBackTo(path)) };
    });
    return Promise.all(found);
  }
}

/** The guard for tools that serve no agent, as over MCP: the saved deny rules, and those in `deny`. */
export async function openGuard(
  workspace: Workspace,
  { dataFolder, deny = [], ...options }: GuardOptions & { dataFolder: string; deny?: readonly string[] },
): Promise<Guard> {
  const project = await findProjectRoot(workspace);
  const rules = new RuleBook({ file: rulesFile({ config: { dataFolder } }), project, machine: workspace.id });
  // Building the tools only for their names would slow every start.
  const toolNames = deny.length > 0 ? createToolbelt({ workspace }).toolNames : [];
  for (const rule of deny) rules.forbid(await parseDenyRule(rule, toolNames, workspace));
  return new Guard(workspace, rules, options);
}

/** The paths on this machine that the `read:` deny rules of a guarded workspace name, for a sandbox to hide. */
export async function closedPaths(workspace: Workspace): Promise<string[]> {
  return workspace.target ? [] : (await deniedPaths(workspace)).map(({ path }) => path);
}

/** `closedPaths` for a sandbox, which must know them before it opens. */
export async function closedAtStart(
  host: Workspace,
  { dataFolder, deny = [] }: { dataFolder: string; deny?: readonly string[] },
): Promise<string[]> {
  await openGuard(host, { dataFolder, deny: deny.filter((rule) => isRuleOf(rule.trim(), "read")) });
  return closedPaths(host);
}

/** Whether a slash command or flag of this name changes files. With `--check`, it only reports. */
export function changesFiles(name: string, check = false): boolean {
  return CHANGING.includes(name) && !(check && (name === "fix" || name === "fmt"));
}
