import { counted, defineTool, printable, type Turn } from "@gaia/core";
import { relative } from "@gaia/core/path";
import { findTests, runTestsWith } from "@gaia/tools-bash";
import * as z from "zod";
import { isolate } from "../../toolbelt.ts";
import type { FixRun } from "./report.ts";

type TestRun = Awaited<ReturnType<typeof runTestsWith>>;

/** Checks each change against the script's own BATS tests: a test that passed before must still pass. */
export class TestGate {
  /** The current content of this run's scripts, by real path. Tests see all of it, so changes are tested together. */
  readonly contents: Map<string, Buffer> = new Map();
  readonly #turn: Turn;
  readonly #run: FixRun;
  /** Whether tests may run. Without a sandbox the user is asked, once in a run, and until then this is undefined. */
  #allowed: boolean | undefined;

  constructor(turn: Turn, run: FixRun) {
    this.#turn = turn;
    this.#run = run;
  }

  /** Makes the check for one script. Its tests are not looked for until it changes, and are then named in `notes`. */
  checkFor(script: string, notes: string[]): (content: Buffer) => Promise<string | undefined> {
    let baseline: Promise<Map<string, string[]>> | undefined;
    return async (content) => {
      baseline ??= this.#passingTests(script, notes);
      for (const [file, names] of await baseline) {
        const passing = passed(await this.#runFile(file, new Map([...this.contents, [script, content]])));
        const broken = names.find((name) => !passing.includes(name));
        if (broken !== undefined) return `its fix breaks the test "${broken}" in ${this.#shown(file)}`;
      }
      return undefined;
    };
  }

  async #passingTests(script: string, notes: string[]): Promise<Map<string, string[]>> {
    const { workspace } = this.#turn.tools;
    const found = new Map<string, string[]>();
    for (const { path: file } of await findTests(workspace, script)) {
      const run = await this.#runFile(file, this.contents);
      const names = passed(run);
      const shown = this.#shown(file);
      if (!run.copied.includes(script))
        notes.push(`${shown} was not used, as the script is not in the copy that it runs on.`);
      else if (names.length === 0) notes.push(`No test in ${shown} passes, so it checked nothing.`);
      else {
        notes.push(`Each change was checked with ${counted(names.length, "passing test")} in ${shown}.`);
        found.set(file, names);
      }
    }
    return found;
  }

  /** Throws if the tests may not run, so that a script which has tests is never changed without them. */
  async #runFile(file: string, contents: ReadonlyMap<string, Buffer>): Promise<TestRun> {
    const { tools, signal } = this.#turn;
    const { workspace } = tools;
    const refused = new Error(
      `its tests in ${this.#shown(file)} were not allowed to run, so no change could be checked`,
    );
    if (this.#allowed === false) throw refused;
    if (this.#allowed === undefined) {
      const sandbox = await isolate(await workspace.scratch(), workspace);
      await sandbox?.close();
      if (sandbox) this.#allowed = true;
    }
    let run: TestRun | undefined;
    const tool = defineTool({
      name: "script_test",
      kind: "execute",
      description: "Runs a script's tests on a changed copy.",
      policy: "confirm",
      // The copy is thrown away, so there is nothing for undo to save.
      effects: { changes: "none" },
      input: z.object({}),
      plan: async (_, context) => ({
        intent: () => ({
          summary: "Run the scripts' BATS tests on a temporary copy, with no sandbox, to check each fix",
          detail: `The first is ${this.#shown(file)}.`,
        }),
        run: async () => {
          run = await runTestsWith(file, contents, isolate, context);
          return { ok: true, data: {}, text: "", summary: "ran" };
        },
      }),
    });
    const result = await tools.call(tool.name, {}, { tool, approved: this.#allowed, signal });
    signal.throwIfAborted();
    this.#allowed = result.status !== "denied";
    if (result.unapproved) this.#run.unapproved = true;
    if (!run) throw this.#allowed ? new Error(String(result.data.error)) : refused;
    return run;
  }

  #shown(file: string): string {
    return printable(relative(this.#turn.tools.state.cwd, file));
  }
}

function passed({ tests }: TestRun): string[] {
  return tests.filter(({ status }) => status === "passed").map(({ name }) => name);
}
