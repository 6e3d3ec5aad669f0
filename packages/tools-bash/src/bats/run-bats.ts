import {
  type Environment,
  gitBashOf,
  hostSystem,
  isInside,
  plainText,
  readBytes,
  type ToolContext,
  toGitBash,
  type Workspace,
} from "@gaia/core";
import { basename, dirname, join, relative } from "@gaia/core/path";
import { withScratchFolder } from "../analysis/scratch-folder.ts";
import { MAX_SCRIPT_BYTES, type ScriptFile } from "../lint/script-file.ts";
import { runSystem } from "../shell/run-system.ts";
import { baseFolder, copyNearby } from "./copy-nearby.ts";
import { installBats, libraryPath } from "./install-bats.ts";
import { mustRun } from "./must-run.ts";
import { pathForBats } from "./own-programs.ts";
import { type TestResult, TestStream } from "./test-stream.ts";
import { chooseWorkingFolder } from "./working-folder.ts";

/** Gives a confined workspace rooted at `folder`, or undefined where there can be none. It is closed after the run. */
export type Isolate = (folder: string, workspace: Workspace) => Promise<Workspace | undefined>;

export interface BatsRequest {
  /** With links resolved. */
  testFile: string;
  script: ScriptFile;
  batsFolder: string;
  bash: string;
  timeoutMs: number;
  isolate: Isolate | undefined;
  /** `script` is a draft, which runs as if it were saved as `testFile`. */
  unsaved?: boolean;
  /** Changes the copy before the tests run. */
  beforeRun?(copy: TestCopy): Promise<void>;
  /** Looks at the copy after they have run. */
  afterRun?(copy: TestCopy): Promise<void>;
}

/** The temporary copy on which tests run. */
export interface TestCopy {
  /** Holds the copy and all else that belongs to the run. The tests may write anywhere in it. */
  folder: string;
  /** The folder that was copied. */
  base: string;
  /** The originals of the regular files in the copy. */
  files: readonly string[];
  /** Where the copy of a path under `base` is. */
  pathOf(original: string): string;
}

export interface BatsRun {
  tests: TestResult[];
  planned: number | undefined;
  exitCode: number;
  timedOut: boolean;
  confined: boolean;
  stderr: string;
  /** The working folder, relative to the top of the copy. */
  cwd: string;
  notes: string[];
}

/** Variables that would lead a test back to the user's files, or that belong to another run of BATS. */
const NOT_INHERITED = /^(XDG_\w+|GIT_(DIR|WORK_TREE|INDEX_FILE)|BATS_(?!LIB_PATH)\w+|BASH_ENV|CDPATH|OLDPWD|TE?MP)$/;
/** Ends what the tests left in the process group. `-$$` is a group only if this shell leads it. */
const RUN_THEN_END_GROUP = `"$@"; status=$?; trap '' TERM; kill -TERM -- -$$ 2>/dev/null; exit "$status"`;
/**
 * Finds what left the group (`setsid`, `set -m`) by a variable that only this run's processes have. Some
 * builds of BusyBox's grep see past a NUL only with -z, and the others have no such option.
 */
const END_MARKED = `for round in 1 2 3 4 5; do
  found=$(grep -lszF -e "$0" /proc/[0-9]*/environ 2>/dev/null || grep -lsF -e "$0" /proc/[0-9]*/environ)
  [ -n "$found" ] || exit 0
  for file in $found; do file=\${file#/proc/}; kill -KILL "\${file%/environ}"; done
done`;

/** Runs a BATS file on a temporary copy of the files around it, and removes the copy. */
export function runBats(request: BatsRequest, context: ToolContext): Promise<BatsRun> {
  const { workspace, signal } = context;
  return withScratchFolder(workspace, async (folder) => {
    const { top, testCopy, cwd, notes, ...copy } = await prepare(folder, request, context);
    await request.beforeRun?.(copy);
    // BATS takes a path for absolute only if it starts with a slash.
    const forBash = gitBashOf(workspace) ? toGitBash : (path: string): string => path;
    const BATS_LIB_PATH = libraryPath(workspace.env.BATS_LIB_PATH, copy.files.map(copy.pathOf).map(forBash));
    const bats = join(folder, "bats");
    const formatter = join(bats, "libexec/bats-core/bats-format-cat");
    const argv = [join(bats, "bin/bats"), "--print-output-on-failure", "--formatter", formatter, testCopy].map(forBash);
    const PATH = await pathForBats(workspace, join(folder, "bin"), signal);
    const stream = new TestStream();
    // A sandbox would be one on this machine, where the copy is not.
    const isolated = workspace.target === undefined ? await request.isolate?.(folder, workspace) : undefined;
    const runner = isolated ?? workspace;
    try {
      const { exitCode, stderr, timedOut } = await runner.run(
        [request.bash, "--norc", "-c", RUN_THEN_END_GROUP, "bash", ...argv],
        {
          cwd,
          env: { ...testEnvironment(runner.env, forBash(folder), forBash(cwd)), PATH, BATS_LIB_PATH },
          timeoutMs: request.timeoutMs,
          maxOutputBytes: 4096,
          signal,
          onOutput: (name, chunk) => (name === "stdout" ? stream.push(chunk) : undefined),
        },
      );
      await request.afterRun?.(copy);
      // The model must mend the original, not a copy that is gone.
      const prefix = copy.base === context.state.cwd ? "" : `${copy.base}/`;
      const original = (text: string): string => plainText(text).replaceAll(`${forBash(top)}/`, () => prefix);
      const tests = stream.results();
      if (stream.running) {
        const output = timedOut ? "It was still running when the time ran out." : "BATS ended during this test.";
        tests.push({ name: stream.running.name, status: "failed", output });
      }
      return {
        tests: tests.map(({ name, status, output }) => ({ name: plainText(name), status, output: original(output) })),
        planned: stream.planned,
        exitCode,
        timedOut,
        confined: runner.confined,
        stderr: original(stderr).trim(),
        cwd: relative(top, cwd) || ".",
        notes,
      };
    } finally {
      await isolated?.close();
      await endMarked(workspace, `GAIA_TEST_RUN=${forBash(folder)}`);
    }
  });
}

/** Kills the processes that have a variable in their environment. macOS has no /proc to search, so there we ask `ps`. */
async function endMarked(workspace: Workspace, variable: string): Promise<void> {
  if (workspace.system.platform === "darwin") {
    const marked = hostSystem.processes().filter((each) => each.environment().includes(variable));
    for (const { pid } of marked) hostSystem.signal(pid, "SIGKILL");
  } else await runSystem(workspace, ["sh", "-c", END_MARKED, variable], { timeoutMs: 5000 });
}

interface Copy extends TestCopy {
  top: string;
  testCopy: string;
  cwd: string;
  notes: string[];
}

async function prepare(folder: string, request: BatsRequest, context: ToolContext): Promise<Copy> {
  const { workspace, state, signal } = context;
  const { testFile, script } = request;
  const base = await baseFolder(workspace, testFile);
  const top = join(folder, "work", basename(base));
  const copyOf = (path: string): string => join(top, relative(base, path));
  await mustRun(workspace, ["mkdir", "-p", join(folder, "home"), join(folder, "tmp")], signal);
  await installBats(workspace, request.batsFolder, join(folder, "bats"));
  const { leftOut, withheld, copied } = await copyNearby(workspace, { testFile, base, to: top, signal });

  const testCopy = copyOf(testFile);
  const unreadable = script.faults.filter(({ severity }) => severity === "error");
  const asSaved = async (): Promise<Buffer> => (await readBytes(workspace, testFile, MAX_SCRIPT_BYTES)).bytes;
  await workspace.write(
    testCopy,
    request.unsaved || unreadable.length > 0 ? Buffer.from(script.text) : await asSaved(),
  );
  const candidates = [state.cwd, base, dirname(testFile), dirname(dirname(testFile))]
    .filter((path) => isInside(base, path))
    .map(copyOf);
  const { cwd, borrowed } = await chooseWorkingFolder(workspace, { text: script.text, candidates, top, signal });

  const notes = unreadable.map(({ message }) => `The test file ran as a converted copy. ${message}`);
  if (borrowed.length > 0) {
    notes.push(
      `The tests assume two working folders; ${borrowed.join(", ")} was linked in for this run. ` +
        "Start paths with $BATS_TEST_DIRNAME so that they work anywhere.",
    );
  }
  if (leftOut.length > 0) notes.push(`Not in the copy (over its limits, or unreadable): ${firstOf(leftOut)}.`);
  if (withheld.length > 0)
    notes.push(`Not in the copy (credentials, or links to private files): ${firstOf(withheld)}.`);
  return { folder, base, files: copied, pathOf: copyOf, top, testCopy, cwd, notes };
}

function firstOf(paths: readonly string[]): string {
  return paths.slice(0, 3).join(", ") + (paths.length > 3 ? ` and ${paths.length - 3} more` : "");
}

function testEnvironment(env: Environment, folder: string, cwd: string): Environment {
  const kept = Object.entries(env).filter(([name]) => !NOT_INHERITED.test(name));
  const own = { HOME: `${folder}/home`, TMPDIR: `${folder}/tmp`, PWD: cwd, GAIA_TEST_RUN: folder };
  return { ...Object.fromEntries(kept), ...own };
}
