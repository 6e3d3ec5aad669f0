import type { Resource, ToolState } from "@gaia/core";
import { exportedFunctions, shellEnvironment } from "./environment.ts";
import type { ShellToolOptions } from "./options.ts";
import { ShellSession } from "./session.ts";

/** What the next command would start with. */
export interface ShellState {
  cwd: string;
  /** The exported variables. */
  env: Record<string, string>;
  /** The names that are aliases or functions, and so may not mean the program of that name. */
  redefined: ReadonlySet<string>;
}

/** The one shell of a conversation. */
export class ConversationShell implements Resource {
  /** Undefined until a tool needs it. */
  session: ShellSession | undefined;
  /** Set while the commands are the user's own, with whether they get the whole screen. */
  typed: { fullScreen: boolean } | undefined;
  readonly #state: ToolState;

  constructor(state: ToolState) {
    this.#state = state;
  }

  open(options: ShellToolOptions): ShellSession {
    this.session ??= new ShellSession(this.#state.workspace, this.#state, options);
    return this.session;
  }

  async close(): Promise<void> {
    await this.session?.close();
  }
}

/** The state of a conversation's shell after its last command. It neither starts a shell nor waits for a busy one. */
export async function shellState(state: ToolState): Promise<ShellState> {
  const snapshot = state.use(ConversationShell).session?.snapshot;
  const env = snapshot?.env() ?? shellEnvironment(state.workspace.env);
  const redefined = snapshot?.redefined() ?? new Set(exportedFunctions(env));
  return { cwd: state.cwd, env: { ...env, PWD: state.cwd }, redefined };
}

/** Takes the commands that `work` runs with `bash_execute` as typed by the user, whom they may ask without a prompt. */
export function withTypedCommands<Value>(state: ToolState, work: () => Promise<Value>): Promise<Value> {
  return whileTyped(state, false, work);
}

/** As `withTypedCommands`, and gives them the user's whole screen. Their results hold no output. */
export function withFullScreen<Value>(state: ToolState, work: () => Promise<Value>): Promise<Value> {
  return whileTyped(state, true, work);
}

async function whileTyped<Value>(state: ToolState, fullScreen: boolean, work: () => Promise<Value>): Promise<Value> {
  const shell = state.use(ConversationShell);
  shell.typed = { fullScreen };
  try {
    return await work();
  } finally {
    shell.typed = undefined;
  }
}
