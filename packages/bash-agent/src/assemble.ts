import {
  type Approver,
  type Conversation,
  type ConversationOptions,
  RuleBook,
  type Scope,
  type SessionModel,
  type ToolRegistry,
  writeScope,
} from "@gaia/core";
import type { Skill } from "@gaia/skills";
import type { BashAgentOptions } from "./agent-options.ts";
import { parseDenyRule, parseRule, rulesFile, unattended } from "./approvals.ts";
import { Guard } from "./guard.ts";
import type { McpAccess } from "./mcp/access.ts";
import { type OpenProject, openProject } from "./open-project.ts";
import { skillRules } from "./personal-skills.ts";
import { FolderNotes } from "./prompts/folder-notes.ts";
import { explainMissingFiles } from "./prompts/listing.ts";
import type { Skills } from "./prompts/skills.ts";
import { ReadAccess } from "./read-access.ts";
import { sessionModelOf } from "./sessions.ts";
import { type StrategyOptions, strategyFor } from "./strategy.ts";
import { createToolbelt } from "./toolbelt.ts";
import { Undo } from "./undo.ts";

/** What the parts need from the agent that holds them. Its conversation is replaced when the session changes. */
export interface AgentState {
  readonly conversation: Conversation;
  lastScript: string | undefined;
}

/** The parts of an agent that outlive any one conversation, connected to each other. */
export interface AgentParts {
  tools: ToolRegistry;
  rules: RuleBook;
  guard: Guard;
  undo: Undo;
  mcp: McpAccess | undefined;
  skills: Skills;
  strategy: ConversationOptions["strategy"];
  /** The model that the last strategy was chosen for. */
  modelInUse(): SessionModel | undefined;
  /** Closes the workspace, unless it was passed in. */
  closeWorkspace(): Promise<void>;
}

/** Opens the workspace and builds the parts on it. `agent` is not called until a turn or a tool runs. */
export async function assembleParts(options: BashAgentOptions, agent: () => AgentState): Promise<AgentParts> {
  const opened = await openProject(options);
  try {
    const parts = connectParts(options, opened, agent);
    const { rules, tools } = parts;
    for (const rule of options.allow ?? []) rules.grant(await parseRule(rule, tools.toolNames, tools.workspace));
    for (const rule of options.deny ?? []) rules.forbid(await parseDenyRule(rule, tools.toolNames, tools.workspace));
    await allowSkillFiles(parts, opened.skills.forModel);
    return parts;
  } catch (error) {
    await opened.close();
    throw error;
  }
}

function connectParts(options: BashAgentOptions, opened: OpenProject, agent: () => AgentState): AgentParts {
  const { workspace, host, project, notes, skills, facts } = opened;
  const { config, onWarning = () => {}, shareScansWith } = options;

  const tellModel = (text: string): void => agent().conversation.note(text);
  const undo = new Undo({ workspace, project, dataFolder: config.dataFolder, tellModel, onWarning, shareScansWith });

  const rules = new RuleBook({ file: rulesFile(options), project, machine: workspace.id, onWarning });
  const guard = new Guard(workspace, rules, options);
  // A call that the guard lets through is approved by `--yes` or the sandbox, else by a rule, else by the user.
  const ask = options.ask ? undo.explaining(options.ask, () => tools.state.cwd) : unattended(onWarning);
  const approve: Approver = async (request, signal) =>
    options.yes || (workspace.confined && !request.outside) ? { allow: true } : rules.approver(ask)(request, signal);
  // The same test without asking, for work that can leave out whatever is not approved already.
  const permitted = async (scope: Scope, tool: string): Promise<boolean> =>
    options.yes || workspace.confined || rules.covers(scope, tool);
  const readAccess = new ReadAccess(workspace, { approve, permitted });

  const mcp = opened.mcp?.(rules);
  const written: string[] = [];
  const tools: ToolRegistry = createToolbelt({
    workspace,
    guard,
    model: () => agent().conversation.model,
    terminal: options.terminal,
    user: options.user,
    approve,
    permitted,
    extraTools: [...skills.tools(), ...(mcp?.tools() ?? [])],
    middleware: [...(options.middleware ?? []), explainMissingFiles(readAccess)],
    undo,
    onScript: (path) => {
      if (path.endsWith(".bats")) return;
      agent().lastScript = path;
      written.push(path);
    },
  });

  const instructions = [config.systemPrompt, options.instructions].filter(Boolean).join("\n\n") || undefined;
  const strategyOptions: StrategyOptions = {
    acting: config.acting,
    tools: config.tools,
    workspace,
    notes,
    instructions,
    shownWarnings: new Set(),
    setup: {
      facts,
      host,
      grant: (rule) => rules.grant(rule),
      notes: [notes, instructions].filter(Boolean).join("\n\n"),
      folderNotes: new FolderNotes(readAccess, project),
      skills,
      mcp: mcp?.catalog,
      openSkills: (invoked) => allowSkillFiles({ rules, tools }, invoked),
      readAccess,
      delivery: options.delivery ?? "file",
      temperature: config.temperature,
      sandboxPaths: options.sandbox ?? {},
      mayWrite: async (path) => permitted(await writeScope(workspace, path), "file_write"),
      written,
      lastScript: () => agent().lastScript,
    },
  };
  let modelInUse: SessionModel | undefined;
  const strategy: AgentParts["strategy"] = (model, info, load) => {
    modelInUse = sessionModelOf(model.id, info);
    return strategyFor(model, info, load, strategyOptions);
  };

  return {
    tools,
    rules,
    guard,
    undo,
    mcp,
    skills,
    strategy,
    modelInUse: () => modelInUse,
    closeWorkspace: opened.close,
  };
}

async function allowSkillFiles(
  { rules, tools }: Pick<AgentParts, "rules" | "tools">,
  skills: readonly Skill[],
): Promise<void> {
  for (const rule of await skillRules(tools.workspace, skills)) rules.grant(rule);
}
