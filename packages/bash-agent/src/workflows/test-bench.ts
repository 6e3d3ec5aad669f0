import { createHash } from "node:crypto";
import {
  callAside,
  findProjectRoot,
  type Intent,
  planRead,
  type Tool,
  type ToolContext,
  type ToolResult,
  type Turn,
  TurnError,
  toolFailure,
  typedOnly,
  writeScope,
} from "@gaia/core";
import { dirname, relative } from "@gaia/core/path";
import { openTestRunner, type TestFile, type TestRunner } from "@gaia/tools-bash";
import { isolate } from "../toolbelt.ts";

const DRAFT_TIMEOUT_MS = 60_000;
const SAVED_TIMEOUT_MS = 300_000;

/** A BATS file, saved or not. */
export interface BatsFile {
  /** The file's path as the user would write it. */
  name: string;
  file: TestFile;
}

/** What one step returns, with the tool result that front ends show for it. */
export interface StepResult<Value> {
  value: Value;
  result: ToolResult;
}

/**
 * Runs and saves tests with one approval at most. In a sandbox, the model's drafts run without asking, and only saving
 * them needs approval. Without a sandbox, the approval comes first, and covers running and saving the text that it
 * shows.
 */
export class TestBench {
  readonly sandboxed: boolean;
  readonly #turn: Turn;
  /** Whether any tests may run without asking, because of a sandbox, --yes or a rule. */
  #mayRunAnyTests: boolean;
  #draftApproved = false;
  /** Whether the user asked for the tests to be run, or has approved a run. */
  #runApproved: boolean;

  /** `userAsked` means that the user asked for saved tests to be run, as with /test. */
  static async open(turn: Turn, userAsked: boolean): Promise<TestBench> {
    const { workspace } = turn.tools;
    const sandbox = await isolate(await workspace.scratch(), workspace);
    await sandbox?.close();
    return new TestBench(turn, workspace.confined || sandbox !== undefined, userAsked);
  }

  private constructor(turn: Turn, sandboxed: boolean, userAsked: boolean) {
    this.#turn = turn;
    this.sandboxed = sandboxed;
    this.#mayRunAnyTests = sandboxed;
    this.#runApproved = userAsked;
  }

  /** Whether another draft can run without a second approval. */
  get takesDrafts(): boolean {
    return this.#mayRunAnyTests || !this.#draftApproved;
  }

  async saved(name: string, script: TestFile["script"]): Promise<BatsFile> {
    const { workspace, state } = this.#turn.tools;
    const testFile = await workspace.realPath(state.resolve(name));
    return { name, file: { testFile, script, timeoutMs: SAVED_TIMEOUT_MS, isolate } };
  }

  async draft(name: string, text: string): Promise<BatsFile> {
    const { file } = await this.saved(name, { text, faults: [] });
    return { name, file: { ...file, timeoutMs: DRAFT_TIMEOUT_MS, unsaved: true } };
  }

  /** Runs `work` on `suite` as one call of script_test. With `optional`, a denial does not mark the turn as denied. */
  async step<Value>(
    suite: readonly BatsFile[],
    work: (runner: TestRunner, context: ToolContext) => Promise<StepResult<Value>>,
    optional = false,
  ): Promise<Value> {
    const turn = this.#turn;
    const draft = suite.find(({ file }) => file.unsaved);
    const path = suite.map(({ name }) => name).join(", ");
    const scriptTest = turn.tools.find("script_test");
    if (!scriptTest) throw new TurnError("denied", `The tests in ${path} were not run, as script_test is not offered.`);
    let done: StepResult<Value> | undefined;
    const plan: Tool["plan"] = async (_, context) => {
      if (!context.direct) this.#mayRunAnyTests ||= await context.permitted([typedOnly("run:bats")]);
      // The tests run on a copy of their folder. Outside the project, reading that folder needs approval.
      const reading = await planRead(
        context,
        suite.map(({ file }) => dirname(file.testFile)),
        async () => {
          done = await work(await openTestRunner(context), context);
          return done.result;
        },
      );
      return {
        needsApproval: !this.#mayRunAnyTests || reading.needsApproval,
        intent: async () => {
          const intent = await this.#intent(suite, draft);
          const read = reading.needsApproval ? await reading.intent() : undefined;
          const scopes = [
            ...(this.#mayRunAnyTests && !context.direct ? [] : (intent.scopes ?? [])),
            ...(read?.scopes ?? []),
          ];
          return { ...intent, scopes, ...(read && { detail: `${read.summary}\n${read.detail}` }) };
        },
        footprint: async () => ({
          paths: [],
          unknown: this.sandboxed ? [] : [`the tests in ${path}`],
          otherEffects: [],
        }),
        run: reading.run,
      };
    };
    const approved = draft && !this.#mayRunAnyTests ? this.#draftApproved : this.#runApproved;
    const result = await callAside(
      turn,
      "script_test",
      { path },
      { tool: { ...scriptTest, policy: "allow", plan }, approved, optional },
    );
    if (result.data.code === "denied") {
      throw new TurnError(
        "denied",
        `The tests ${draft ? `for ${draft.name} were neither run nor saved` : `in ${path} were not run`}.`,
      );
    }
    if (!done) throw new TurnError("tool_failed", String(result.data.error));
    if (draft) this.#draftApproved ||= !this.#mayRunAnyTests;
    this.#runApproved = true;
    return done.value;
  }

  /** Saves a draft. `replaces` is the text that its file is expected to have, or undefined for a new file. */
  async save({ name, file }: BatsFile, replaces: string | undefined, optional = false): Promise<ToolResult> {
    const turn = this.#turn;
    const { workspace, state } = turn.tools;
    const { stat, bytes } = await workspace.inspect(file.testFile, 1024 * 1024);
    if (stat && Buffer.from(bytes ?? []).toString() !== replaces) {
      return toolFailure(`${name} has changed meanwhile, and was left as it is.`);
    }
    // file_write only replaces a file that has been read, so this version is marked as read for the one call.
    if (stat && bytes)
      state.seen.set(file.testFile, { hash: createHash("sha256").update(bytes).digest("hex"), size: stat.size });
    const options = { approved: this.#draftApproved, optional };
    return callAside(turn, "file_write", { path: name, content: file.script.text }, options).finally(() =>
      state.seen.delete(file.testFile),
    );
  }

  async #intent(suite: readonly BatsFile[], draft: BatsFile | undefined): Promise<Intent> {
    const { workspace } = this.#turn.tools;
    const anyTests = typedOnly("run:bats");
    const where = this.sandboxed ? "in a sandbox" : "with no sandbox";
    if (draft) {
      const saving = await writeScope(workspace, draft.file.testFile);
      const summary = `Run these tests ${where}${this.#mayRunAnyTests ? "" : `, and save them as ${draft.name}`}`;
      return { summary, command: draft.file.script.text, scopes: [[anyTests], saving] };
    }
    const project = await findProjectRoot(workspace);
    return {
      summary: `Run the tests in ${suite.map(({ name }) => name).join(", ")} ${where}`,
      command: suite.map(({ file }) => file.script.text).join("\n"),
      scopes: suite.map(({ file }) => [`exact:bats ${relative(project, file.testFile)}`, anyTests]),
    };
  }
}
