import type { SessionMode, SessionModeState } from "@agentclientprotocol/sdk";
import type { ApprovalRequest, Decision } from "@gaia/core";
import { protocolError } from "./errors.ts";

const MODES = [
  { id: "ask", name: "Ask", description: "Ask before a change that no rule of yours covers" },
  {
    id: "accept-edits",
    name: "Accept edits",
    description: "Change the project's files without asking; ask about commands",
  },
  { id: "allow-all", name: "Allow all", description: "Run every call without asking; deny rules still hold" },
  { id: "read-only", name: "Read only", description: "Change nothing, and run only commands that are known to read" },
] as const satisfies SessionMode[];
const SANDBOX = {
  id: "sandbox",
  name: "Sandbox",
  description: "Run tools without asking, confined to this folder",
} as const;

type Mode = (typeof MODES)[number] | typeof SANDBOX;

/** What a session may do without asking. Deny rules are applied before anyone is asked, so no mode can lift them. */
export class Modes {
  readonly #available: readonly Mode[];
  #current: Mode["id"];
  #switched = new AbortController();

  constructor({ readOnly, sandbox, yes }: { readOnly?: boolean; sandbox?: object; yes?: boolean }) {
    const [, , allowAll, readOnlyMode] = MODES;
    // The editor cannot lift a limit from the settings. In a sandbox, only MCP tools ask, as they run outside it.
    this.#available = readOnly ? [readOnlyMode] : sandbox ? [SANDBOX, allowAll, readOnlyMode] : MODES;
    this.#current = readOnly ? "read-only" : yes ? "allow-all" : sandbox ? "sandbox" : "ask";
  }

  get state(): SessionModeState {
    return { currentModeId: this.#current, availableModes: [...this.#available] };
  }

  get readOnly(): boolean {
    return this.#current === "read-only";
  }

  /** Aborts at the next switch. */
  get switched(): AbortSignal {
    return this.#switched.signal;
  }

  set(id: string): void {
    const mode = this.#available.find((each) => each.id === id);
    if (!mode) {
      const known = this.#available.map((each) => each.id).join(", ");
      throw protocolError("badRequest", `This session has no mode ${JSON.stringify(id)}. It has: ${known}.`);
    }
    this.#current = mode.id;
    const switched = this.#switched;
    this.#switched = new AbortController();
    switched.abort();
  }

  /** The mode's answer to a request. Undefined if the user must be asked. */
  decide({ tool, kind, intent }: ApprovalRequest): Decision | undefined {
    // As with --yes, only the user can agree to the programs in a project's .mcp.json.
    if (tool === "mcp_project") return undefined;
    if (this.#current === "allow-all") return { allow: true };
    const onlyReads = intent.onlyReads || kind === "read" || kind === "search" || tool === "file_read";
    if (this.readOnly && !onlyReads)
      return { allow: false, reason: "This session is read-only now. Put the change in your answer instead." };
    // `write:.` leaves out .git, our settings, credentials and all that lies outside the project.
    const inProject = intent.scopes?.length && intent.scopes.every((scope) => scope.includes("write:."));
    const plainEdit = kind === "edit" && inProject && !intent.warnings?.length;
    return this.#current === "accept-edits" && plainEdit ? { allow: true } : undefined;
  }
}
