import { findProjectRoot, HostWorkspace, type Workspace } from "@gaia/core";
import type { BashAgentOptions } from "./agent-options.ts";
import { readRuleMatcher, rulesFile } from "./approvals.ts";
import { closedAtStart } from "./guard.ts";
import { type McpOpener, prepareMcp } from "./mcp/prepare.ts";
import { type MachineFacts, machineFacts } from "./prompts/machine-facts.ts";
import { personalNotes, projectNotes } from "./prompts/project-notes.ts";
import { Skills } from "./prompts/skills.ts";
import { checkSession } from "./sessions.ts";
import { openWorkspace } from "./toolbelt.ts";

/** An open workspace, and what has been read about its project and machine. */
export interface OpenProject {
  workspace: Workspace;
  /** This machine, where trials run. It is `workspace` itself unless that is another machine. */
  host: Workspace;
  /** The project's root folder. */
  project: string;
  /** The user's and the project's AGENTS.md files. */
  notes: string;
  skills: Skills;
  facts: MachineFacts;
  mcp: McpOpener | undefined;
  /** Closes the workspaces that were opened here. One that was passed in stays open. */
  close(): Promise<void>;
}

/** Opens the workspace, and reads the user's and the project's notes and the skills. */
export async function openProject(options: BashAgentOptions): Promise<OpenProject> {
  const { onWarning: warn = () => {} } = options;
  const opened: Workspace[] = [];
  const closeLater = (workspace: Workspace): Workspace => {
    opened.push(workspace);
    return workspace;
  };
  const close = async (): Promise<void> => void (await Promise.all(opened.map((each) => each.close())));
  try {
    let { workspace, sandbox } = options;
    let found: Skills | undefined;
    if (!workspace && !options.target) {
      // Skills and rules are read on the host, before a sandbox hides any of it.
      const unsandboxed = new HostWorkspace(options);
      found = await Skills.find(unsandboxed, warn);
      sandbox &&= {
        showCredentials: await readRuleMatcher(unsandboxed, rulesFile(options), options.allow),
        closed: await closedAtStart(unsandboxed, { dataFolder: options.config.dataFolder, deny: options.deny }),
        ...sandbox,
      };
    }
    workspace ??= closeLater(await openWorkspace({ ...options, sandbox }));
    workspace = options.wrapWorkspace?.(workspace) ?? workspace;
    checkSession(options.session, workspace);
    const host = workspace.target ? closeLater(new HostWorkspace({ env: options.env })) : workspace;
    const [project, personal, ofProject, skills, facts] = await Promise.all([
      findProjectRoot(workspace),
      // A sandbox hides the user's own folder.
      personalNotes(host.confined ? new HostWorkspace({ env: options.env }) : host, options.config.dataFolder, warn),
      projectNotes(workspace, warn),
      found ?? Skills.find(workspace, warn, workspace.target ? host : undefined),
      machineFacts(workspace),
    ]);
    const notes = [personal, ofProject].filter(Boolean).join("\n\n");
    const mcp = await prepareMcp(options, workspace, project);
    return { workspace, host, project, notes, skills, facts, mcp, close };
  } catch (error) {
    await close();
    throw error;
  }
}
