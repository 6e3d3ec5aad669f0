import { findProjectRoot, HostWorkspace, type Workspace } from "@gaia/core";
import type { BashAgentOptions } from "./agent-options.ts";
import { readingRules, rulesFile } from "./approvals.ts";
import { closedAtStart } from "./guard.ts";
import { type McpOpener, prepareMcp } from "./mcp/prepare.ts";
import { type MachineFacts, machineFacts } from "./prompts/machine-facts.ts";
import { personalNotes, projectNotes } from "./prompts/project-notes.ts";
import { Skills } from "./prompts/skills.ts";
import { checkSession } from "./sessions.ts";
import { openWorkspace } from "./toolbelt.ts";

/** Where an agent works, and what it knows of the place. */
export interface Surroundings {
  workspace: Workspace;
  /** This machine, where trials run. It is `workspace` itself unless that is another machine. */
  host: Workspace;
  project: string;
  notes: string;
  skills: Skills;
  facts: MachineFacts;
  mcp: McpOpener | undefined;
  /** Closes what was opened here, and so not a workspace that was passed in. */
  close(): Promise<void>;
}

/** Opens the workspace, and reads the user's and the project's notes and the skills. */
export async function openSurroundings(options: BashAgentOptions): Promise<Surroundings> {
  const { onWarning: warn = () => {} } = options;
  const opened: Workspace[] = [];
  const own = (workspace: Workspace): Workspace => {
    opened.push(workspace);
    return workspace;
  };
  const close = async (): Promise<void> => void (await Promise.all(opened.map((each) => each.close())));
  try {
    let { workspace, sandbox } = options;
    let found: Skills | undefined;
    if (!workspace && !options.target) {
      // Skills and rules are read on the host, before a sandbox hides any of it.
      const unfenced = new HostWorkspace(options);
      found = await Skills.find(unfenced, warn);
      sandbox &&= {
        showCredentials: await readingRules(unfenced, rulesFile(options), options.allow),
        closed: await closedAtStart(unfenced, { dataFolder: options.config.dataFolder, deny: options.deny }),
        ...sandbox,
      };
    }
    workspace ??= own(await openWorkspace({ ...options, sandbox }));
    workspace = options.wrapWorkspace?.(workspace) ?? workspace;
    checkSession(options.session, workspace);
    const host = workspace.target ? own(new HostWorkspace({ env: options.env })) : workspace;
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
