import { join } from "node:path";
import {
  type AgentEvent,
  type ChatModel,
  Conversation,
  type ConversationOptions,
  clipMiddle,
  eventStream,
  findProjectRoot,
  HostWorkspace,
  RuleBook,
  type SendOptions,
  type Session,
  type ToolRegistry,
  type UserMessage,
  type Workspace,
} from "@gaia/core";
import type { Preview } from "@gaia/sandbox";
import { shellState } from "@gaia/tools-bash";
import type { BashAgentOptions } from "./agent-options.ts";
import { parseRule, unattended } from "./approvals.ts";
import { createModel } from "./model.ts";
import { projectNotes } from "./prompts/project-notes.ts";
import { findSkills } from "./prompts/skills.ts";
import { systemPrompt } from "./prompts/system-prompt.ts";
import { createToolbelt, openWorkspace } from "./toolbelt.ts";
import { Undo } from "./undo.ts";
import { Job } from "./workflows/job.ts";

/** How much of what the user did outside the dialogue is passed on to the model. */
const MAX_NOTE_LENGTH = 2500;

type Cancellable = Pick<SendOptions, "signal">;

/** gaia-bash in one folder: a conversation with the 17 tools, the project's knowledge, approval rules and undo. */
export class BashAgent {
  readonly tools: ToolRegistry;
  readonly rules: RuleBook;
  readonly undo: Undo;
  /** The script that was last written, checked or reviewed. */
  lastScript: string | undefined;
  readonly #options: BashAgentOptions;
  readonly #system: string;
  #session: Session | undefined;
  #conversation: Conversation;

  /** Reads the project's knowledge and opens the workspace. No model is contacted, and no shell started. */
  static async open(options: BashAgentOptions): Promise<BashAgent> {
    let workspace: Workspace | undefined;
    try {
      workspace = await openWorkspace(options);
      const warn = options.onWarning ?? (() => {});
      const knowledge = await Promise.all([
        findProjectRoot(workspace),
        projectNotes(workspace, warn),
        findSkills(workspace, warn),
      ]);
      const agent = new BashAgent(options, workspace, ...knowledge);
      // A resumed session goes on where its shell was, unless that folder has gone since.
      const { cwd } = agent.tools.state;
      if ((await workspace.stat(cwd).catch(() => undefined))?.kind !== "directory") agent.#moveTo(workspace.root);
      return agent;
    } catch (error) {
      options.session?.close();
      await workspace?.close();
      throw error;
    }
  }

  private constructor(
    options: BashAgentOptions,
    workspace: Workspace,
    project: string,
    notes: string,
    skills: Awaited<ReturnType<typeof findSkills>>,
  ) {
    const { config, onWarning = () => {}, ask = unattended(onWarning) } = options;
    this.#options = options;
    this.undo = new Undo(new HostWorkspace({ root: workspace.root, env: options.env }), config.dataFolder, (text) =>
      this.conversation.note(text),
    );
    this.tools = createToolbelt({
      workspace,
      model: () => this.conversation.model,
      terminal: options.terminal,
      approve: async (request, signal) =>
        options.yes || workspace.confined ? { allow: true } : this.rules.approver(ask)(request, signal),
      extraTools: skills ? [skills.tool] : [],
      middleware: [this.undo.middleware],
      onScript: (path) => {
        if (!path.endsWith(".bats")) this.lastScript = path;
      },
    });
    const names = this.tools.tools.map((tool) => tool.name);
    const granted = (options.allow ?? []).map((rule) => parseRule(rule, names));
    this.rules = new RuleBook({
      file: join(config.dataFolder, "security", "allowed_tools.json"),
      project,
      granted,
      onWarning,
    });
    this.#system = systemPrompt(workspace, [notes, skills?.listing, options.instructions]);
    this.#session = options.session;
    const { maxTokens, temperature, thinking } = config;
    this.#conversation = this.#converse({
      model: options.model ?? this.#newModel(config.model),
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

  /** As `Conversation.send`, with the turn's file changes made undoable. */
  send(input: string | Omit<UserMessage, "role">, options: SendOptions = {}): AsyncIterable<AgentEvent> {
    return this.undo.record(typeof input === "string" ? input : input.content, this.conversation.send(input, options));
  }

  /** Runs a tool on the user's own word, and tells the model of it with the next message. */
  runTool(name: string, args: Record<string, unknown>, options: Cancellable = {}): AsyncIterable<AgentEvent> {
    // A bare number, such as a time limit, would read as the last word of a command.
    const words = Object.values(args).filter((value) => typeof value === "string" || Array.isArray(value));
    return this.#job([name, ...words.flat()].join(" "), options, async (job) => {
      return (await job.call(name, args, { approved: true })).text;
    });
  }

  /** Reviews a script in five passes, or only for POSIX, grounded in what real tools find. */
  review(path: string, options: Cancellable & { posix?: boolean } = {}): AsyncIterable<AgentEvent> {
    return this.#job(`a review of ${path}`, options, async (job) =>
      (await import("./workflows/review.ts")).review(job, path, options.posix ? "posix-check" : "review-script"),
    );
  }

  /** Writes and runs BATS tests for a script, or just runs a .bats file. `confirm` is asked before replacing tests. */
  test(
    path: string,
    options: Cancellable & { confirm?: (question: string) => Promise<boolean> } = {},
  ): AsyncIterable<AgentEvent> {
    return this.#job(`tests of ${path}`, options, async (job) =>
      (await import("./workflows/generate-tests.ts")).generateTests(job, path, options.confirm ?? (async () => false)),
    );
  }

  /** Shows what a command would do, from the shell's directory and environment. Rejects if bubblewrap cannot. */
  async preview(command: string, { signal }: Cancellable = {}): Promise<Preview> {
    const [{ previewCommand }, { cwd, env }] = await Promise.all([
      import("@gaia/sandbox"),
      shellState(this.tools.state),
    ]);
    return previewCommand({ root: this.tools.workspace.root, cwd, env, command, signal });
  }

  /** Switches to another model, once that has proved to work. */
  useModel(name: string, options: Cancellable = {}): AsyncIterable<AgentEvent> {
    return eventStream<AgentEvent>((emit, signal) => {
      const model = this.#newModel(name);
      return this.#newJob(emit, signal, model).run(async (job) => {
        await job.window().catch(async (error: unknown) => {
          await model.close?.();
          throw error;
        });
        await this.#closeModel();
        this.conversation.model = model;
        return "";
      });
    }, options.signal);
  }

  /** Leaves this conversation for the one in `session`, or a new unsaved one. The shell stays as it is. */
  async useSession(session: Session | undefined): Promise<void> {
    const { model, sampling } = this.conversation;
    await this.conversation.close();
    this.#session?.close();
    this.#session = session;
    const { state, workspace } = this.tools;
    const { cwd } = state;
    state.seen.clear();
    state.cwd = workspace.root;
    this.#conversation = this.#converse({ model, sampling });
    this.#moveTo(cwd);
  }

  /** Ends the turn, the shell, its jobs and the session. */
  async close(): Promise<void> {
    await this.conversation.close();
    await this.tools.close();
    await this.undo.close();
    this.#session?.close();
    await Promise.all([this.tools.workspace.close(), this.#closeModel()]);
  }

  /** Changes the current directory, and tells the model, which takes it to be where it last was. */
  #moveTo(cwd: string): void {
    if (cwd !== this.tools.state.cwd) this.conversation.note(`[The current directory is now ${JSON.stringify(cwd)}.]`);
    this.tools.state.cwd = cwd;
  }

  #newModel(model: string | undefined): ChatModel {
    const { config, wrapModel = (made) => made } = this.#options;
    return wrapModel(createModel({ ...config, model }));
  }

  async #closeModel(): Promise<void> {
    if (this.conversation.model !== this.#options.model) await this.conversation.model.close?.();
  }

  get #confirmDownload(): ConversationOptions["confirmDownload"] {
    return this.#options.yes ? async () => true : this.#options.confirmDownload;
  }

  #converse(options: Pick<ConversationOptions, "model" | "sampling" | "history">): Conversation {
    const { maxSteps } = this.#options.config;
    return new Conversation({
      ...options,
      tools: this.tools,
      system: this.#system,
      log: this.#session,
      maxSteps,
      confirmDownload: this.#confirmDownload,
    });
  }

  #newJob(emit: (event: AgentEvent) => void, signal: AbortSignal, model: ChatModel): Job {
    return new Job({
      model,
      sampling: this.conversation.sampling,
      confirmDownload: this.#confirmDownload,
      tools: this.tools,
      signal,
      emit,
    });
  }

  #job(label: string, { signal }: Cancellable, work: (job: Job) => Promise<string>): AsyncIterable<AgentEvent> {
    const noted = async (job: Job): Promise<string> => {
      const outcome = await work(job);
      this.conversation.note(
        `[For your information, I ran ${clipMiddle(label, 500)}. The result:\n${clipMiddle(outcome, MAX_NOTE_LENGTH)}]`,
      );
      return outcome;
    };
    const events = eventStream<AgentEvent>(
      (emit, stop) => this.#newJob(emit, stop, this.conversation.model).run(noted),
      signal,
    );
    return this.undo.record(label, events);
  }
}
