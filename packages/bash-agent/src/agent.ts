import {
  type AgentEvent,
  type Answer,
  type ChatModel,
  Conversation,
  type ConversationOptions,
  callAside,
  clipMiddle,
  fallBackTo,
  type RuleBook,
  type SendOptions,
  type Session,
  type ToolRegistry,
  type Turn,
  type UserMessage,
} from "@gaia/core";
import type { Preview } from "@gaia/sandbox";
import type { Skill } from "@gaia/skills";
import { Jobs, shellState } from "@gaia/tools-bash";
import type { BashAgentOptions } from "./agent-options.ts";
import { type AgentParts, assembleParts } from "./assemble.ts";
import type { Config } from "./config.ts";
import { closedPaths, type Guard } from "./guard.ts";
import type { McpAccess } from "./mcp/access.ts";
import { createModel } from "./model.ts";
import { checkSession, withModelRecorded } from "./sessions.ts";
import { withRuleSource } from "./settings/config-error.ts";
import type { Undo } from "./undo.ts";

/** How much of what the user did outside the conversation is passed on to the model. */
const MAX_NOTE_LENGTH = 2500;

type Cancellable = Pick<SendOptions, "signal">;

/** gaia-bash in one folder: a conversation with the 17 tools, the project's knowledge, approval rules and undo. */
export class BashAgent {
  readonly tools: ToolRegistry;
  readonly rules: RuleBook;
  readonly guard: Guard;
  readonly undo: Undo;
  /** Undefined if there are no MCP servers, or this run may not use any. */
  readonly mcp: McpAccess | undefined;
  /** The script that was last written, checked or reviewed. */
  lastScript: string | undefined;
  readonly #options: BashAgentOptions;
  readonly #parts: AgentParts;
  #session: Session | undefined;
  #conversation: Conversation;

  /** Reads the project's knowledge and opens the workspace. No model is contacted, and no shell started. */
  static async open(options: BashAgentOptions): Promise<BashAgent> {
    let parts: AgentParts | undefined;
    try {
      parts = await assembleParts(options, () => agent);
      const agent: BashAgent = new BashAgent(options, parts);
      // A resumed session goes on where its shell was, unless that folder has gone since.
      const { workspace, state } = agent.tools;
      const folder = await workspace.stat(state.cwd).catch(fallBackTo(undefined));
      if (folder?.kind !== "directory") agent.#moveTo(workspace.root);
      return agent;
    } catch (error) {
      options.session?.close();
      await parts?.closeWorkspace();
      throw withRuleSource(error, options.ruleSources);
    }
  }

  private constructor(options: BashAgentOptions, parts: AgentParts) {
    this.tools = parts.tools;
    this.rules = parts.rules;
    this.guard = parts.guard;
    this.undo = parts.undo;
    this.mcp = parts.mcp;
    this.#parts = parts;
    this.#options = options;
    this.#session = options.session;
    const { maxTokens, temperature, thinking } = options.config;
    this.#conversation = this.#newConversation({
      model: options.model ?? this.#newModel(),
      sampling: { maxTokens, temperature, thinking },
      history: options.history,
    });
  }

  get conversation(): Conversation {
    return this.#conversation;
  }

  get session(): Session | undefined {
    return this.#session;
  }

  /** The commands that run in the background. */
  get jobs(): Jobs {
    return this.tools.state.use(Jobs);
  }

  /** The skills that a message can call for by starting with `/name`. */
  get skills(): readonly Skill[] {
    return this.#parts.skills.all;
  }

  /** Whether a message starts with the name of one of them. */
  invokesSkill(message: string): boolean {
    return this.#parts.skills.invokedBy(message) !== undefined;
  }

  /** Runs a turn for the user's message, as `Conversation.send` does, and records its file changes for undo. */
  send(input: string | Omit<UserMessage, "role">, options: SendOptions = {}): AsyncIterable<AgentEvent> {
    return this.undo.record(typeof input === "string" ? input : input.content, this.conversation.send(input, options));
  }

  /** Runs a tool at the user's own request, with no approval, and tells the model of it with the next message. */
  runTool(name: string, args: Record<string, unknown>, options: Cancellable = {}): AsyncIterable<AgentEvent> {
    // A bare number, such as a time limit, would read as the last word of a command.
    const words = Object.values(args).filter((value) => typeof value === "string" || Array.isArray(value));
    return this.job([name, ...words.flat()].join(" "), options, async (turn) => ({
      text: (await callAside(turn, name, args, { approved: true })).text,
    }));
  }

  /** Runs work that the user asked for, such as /review, as a turn, and tells the model of it with the next message. */
  job(label: string, options: Cancellable, work: (turn: Turn) => Promise<Answer>): AsyncIterable<AgentEvent> {
    const events = this.conversation.run(
      async (turn) => {
        const answer = await work(turn);
        this.conversation.note(
          `[For your information, I ran ${clipMiddle(label, 500)}. The result:\n${clipMiddle(answer.text, MAX_NOTE_LENGTH)}]`,
        );
        return answer;
      },
      { signal: options.signal },
    );
    return this.undo.record(label, events);
  }

  /** Lists what tools and the model find in a script, or only its bashisms, confirmed findings first. */
  review(path: string, options: Cancellable & { posix?: boolean } = {}): AsyncIterable<AgentEvent> {
    return this.job(`a review of ${path}`, options, async (turn) =>
      (await import("./workflows/review.ts")).review(turn, path, options.posix ? "posix-check" : "review-script"),
    );
  }

  /** Runs a .bats file or a script's tests, with line coverage. The model writes the tests that are missing. */
  test(path: string, options: Cancellable = {}): AsyncIterable<AgentEvent> {
    return this.job(`tests of ${path}`, options, async (turn) =>
      (await import("./workflows/generate-tests.ts")).testScript(turn, path, { userAsked: true }),
    );
  }

  /** Shows what a command would do, from the shell's directory and environment. Rejects if no preview is possible. */
  async preview(command: string, { signal }: Cancellable = {}): Promise<Preview> {
    const { target } = this.tools.workspace;
    if (target)
      throw new Error(`There is no preview on ${target}: previews work on this machine only. Nothing was run.`);
    const [{ previewCommand }, { cwd, env }] = await Promise.all([
      import("@gaia/sandbox"),
      shellState(this.tools.state),
    ]);
    const closed = await closedPaths(this.tools.workspace);
    return previewCommand({ root: this.tools.workspace.root, cwd, env, closed, command, signal });
  }

  /** Switches to another model, once that has proved to work. */
  useModel(name: string, options: Cancellable = {}): AsyncIterable<AgentEvent> {
    return this.conversation.run(async ({ signal, emit }) => {
      const model = this.#newModel({ model: name, preferredModels: [] });
      await model
        .prepare({ signal, confirmDownload: this.#confirmDownload, onEvent: emit })
        .catch(async (error: unknown) => {
          await model.close?.();
          throw error;
        });
      await this.#closeModel();
      this.conversation.model = model;
      return { text: "" };
    }, options);
  }

  /** Leaves this conversation for the one in `session`, or a new unsaved one. The shell stays as it is. */
  async useSession(session: Session | undefined): Promise<void> {
    checkSession(session, this.tools.workspace);
    const { model, sampling } = this.conversation;
    await this.conversation.close();
    this.#session?.close();
    this.#session = session;
    const { state, workspace } = this.tools;
    const { cwd } = state;
    state.seen.clear();
    state.cwd = workspace.root;
    this.#conversation = this.#newConversation({ model, sampling });
    this.#moveTo(cwd);
  }

  /** Ends the turn, the shell, its jobs and the session. */
  async close(): Promise<void> {
    await this.conversation.close();
    await this.tools.close();
    await this.undo.close();
    this.#session?.close();
    await Promise.all([this.#parts.closeWorkspace(), this.#closeModel(), this.mcp?.close()]);
  }

  /** Changes the current directory, and tells the model, which would otherwise assume the old one. */
  #moveTo(cwd: string): void {
    if (cwd !== this.tools.state.cwd) this.conversation.note(`[The current directory is now ${JSON.stringify(cwd)}.]`);
    this.tools.state.cwd = cwd;
  }

  #newModel(choice: Partial<Config> = {}): ChatModel {
    const { config, wrapModel = (made) => made } = this.#options;
    return wrapModel(createModel({ ...config, ...choice }));
  }

  async #closeModel(): Promise<void> {
    if (this.conversation.model !== this.#options.model) await this.conversation.model.close?.();
  }

  get #confirmDownload(): ConversationOptions["confirmDownload"] {
    return this.#options.yes ? async () => true : this.#options.confirmDownload;
  }

  #newConversation(options: Pick<ConversationOptions, "model" | "sampling" | "history">): Conversation {
    const { maxSteps } = this.#options.config;
    return new Conversation({
      ...options,
      tools: this.tools,
      strategy: this.#parts.strategy,
      log: this.#session && withModelRecorded(this.#session, this.#parts.modelInUse),
      maxSteps,
      confirmDownload: this.#confirmDownload,
    });
  }
}
