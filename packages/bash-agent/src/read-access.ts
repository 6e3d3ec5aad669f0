import {
  type Approver,
  callAside,
  defineTool,
  fallBackTo,
  planRead,
  ReadPolicy,
  type ReadRestriction,
  type Scope,
  ToolRegistry,
  type Turn,
  TurnError,
  type Workspace,
} from "@gaia/core";
import { join } from "@gaia/core/path";
import * as z from "zod";

/** Reading on the model's behalf falls under the rules of this tool. */
const TOOL = "file_read";

export interface Consent {
  approve: Approver;
  permitted(scope: Scope, tool: string): Promise<boolean>;
}

/** Applies the read policy to what the agent itself reads for the model: previews, listings and samples. */
export class ReadAccess {
  readonly workspace: Workspace;
  readonly #consent: Consent;

  constructor(workspace: Workspace, consent: Consent) {
    this.workspace = workspace;
    this.#consent = consent;
  }

  /** Whether the user's rules already cover such a read. */
  permitted(scope: Scope): Promise<boolean> {
    return this.#consent.permitted(scope, TOOL);
  }

  /** Why a path may not be read without asking, if so. No rule covers credentials here, as nobody asked to see them. */
  async restriction(path: string): Promise<ReadRestriction | undefined> {
    const restriction = await (await ReadPolicy.open(this.workspace)).restriction(path);
    const lifted = restriction && !restriction.credentials && (await this.permitted(restriction.scope));
    return lifted ? undefined : restriction;
  }

  /** The entries of a folder that are private by their location, such as settings in a home folder. Links are skipped. */
  async restrictedEntries(folder: string): Promise<string[]> {
    const policy = await ReadPolicy.open(this.workspace);
    const entries = await this.workspace.list(folder).catch(fallBackTo([]));
    const closed: string[] = [];
    for (const { name, kind } of entries) {
      const found = kind === "symlink" ? undefined : await policy.restrictionByPath(join(folder, name));
      if (found && !found.credentials && !(await this.permitted(found.scope))) closed.push(found.path);
    }
    return closed;
  }

  /** Asks for approval to read a file that the request needs, as `file_read` would. Without it the turn fails. */
  async requireApproval(turn: Turn, path: string): Promise<void> {
    if (!(await this.restriction(path))) return;
    const asking = defineTool({
      name: TOOL,
      description: "Asks for approval to read a file.",
      input: z.object({ path: z.string() }),
      policy: "allow",
      plan: (_, context) =>
        planRead(context, [path], async () => ({ ok: true, data: { path }, text: "", summary: "allowed" })),
    });
    const tools = new ToolRegistry({ tools: [asking], workspace: this.workspace, ...this.#consent });
    const { ok, data } = await callAside({ ...turn, tools }, TOOL, { path });
    if (ok) return;
    if (data.code !== "denied") throw new TurnError("tool_failed", String(data.error));
    throw new TurnError("denied", `Nothing was done, as reading ${path} was not approved.`);
  }
}
