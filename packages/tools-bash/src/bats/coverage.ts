import { describeError, type ToolContext } from "@gaia/core";
import { join } from "@gaia/core/path";
import { scriptFrom } from "../lint/script-file.ts";
import type { ByteString } from "../shell/quoting.ts";
import { mustRun } from "./must-run.ts";
import { type BatsRequest, type BatsRun, runBats } from "./run-bats.ts";
import { type RunnableCommand, runnableCommands } from "./runnable-commands.ts";
import { type CopiedScript, posixWord, replaceInCopy, scriptsUnderTest } from "./scripts-under-test.ts";

/** Made beforehand, since a script's umask could leave a new file unfit to be opened again. */
const MAKE_MARKERS = 'mkdir "$0" && cd "$0" && n=0 && while [ "$n" -lt "$1" ]; do echo >"$n"; n=$((n + 1)); done';

/** Which of a script's commands ran. */
export interface ScriptCoverage extends CopiedScript {
  /** In the order of the text, each with the line on which it starts. */
  commands: { line: number; ran: boolean }[];
  /** Why there are no figures, as a clause. */
  unmeasured?: string;
}

/**
 * Runs the tests on a copy in which each command also empties a marker file of its own, by a redirection. Unlike a
 * trace, that works in every shell and under `env -i`, and leaves `$?`, `$-`, line numbers and `set -x` as they are.
 */
export async function measureCoverage(
  request: BatsRequest,
  context: ToolContext,
  subject?: string,
): Promise<{ run: BatsRun; scripts: ScriptCoverage[] }> {
  const { workspace, signal } = context;
  const scripts: ScriptCoverage[] = [];
  const run = await runBats(
    {
      ...request,
      async beforeRun(copy) {
        const found = await scriptsUnderTest(workspace, copy, request.script.text, subject);
        const descriptor = freeDescriptor([request.script.text, ...found.map(({ source }) => source)].join("\n"));
        const folder = join(copy.folder, "ran");
        const marked: CopiedScript[] = [];
        let markers = 0;
        for (const script of found) {
          try {
            if (descriptor === undefined) throw new Error("the scripts use all of the file descriptors from 5 to 9");
            const commands = commandsOf(script.source);
            const marker = (): string => ` ${descriptor}>|${posixWord(join(folder, `${markers++}`))} ${descriptor}>&-`;
            marked.push({ path: script.path, source: withMarkers(script.source, commands, marker) });
            scripts.push({ ...script, commands: commands.map(({ line }) => ({ line, ran: false })) });
          } catch (error) {
            scripts.push({ ...script, commands: [], unmeasured: describeError(error) });
          }
        }
        await mustRun(workspace, ["sh", "-c", MAKE_MARKERS, folder, `${markers}`], signal);
        await Promise.all(marked.map((script) => replaceInCopy(workspace, copy, script)));
      },
      async afterRun(copy) {
        const [markers = []] = await workspace.listMany([join(copy.folder, "ran")], { stats: true });
        if (markers instanceof Error) throw markers;
        const commands = scripts.flatMap((script) => script.commands);
        for (const { name, stat } of markers) {
          const command = commands[Number(name)];
          if (command && stat?.size === 0) command.ran = true;
        }
      },
    },
    context,
  );
  if (subject !== undefined && scripts[0]?.path !== subject) {
    const unmeasured = "it is not in the tests' copy of the project";
    scripts.unshift({ path: subject, source: "", commands: [], unmeasured });
  }
  return { run, scripts };
}

function commandsOf(source: ByteString): RunnableCommand[] {
  const fault = scriptFrom(Buffer.from(source, "latin1")).faults.find(({ severity }) => severity === "error");
  if (fault) throw new Error(`no shell runs it as it is saved. ${fault.message.replace(/\.$/, "")}`);
  return runnableCommands(source);
}

/** BATS has 3 and 4, and dash knows none above 9. */
function freeDescriptor(text: string): number | undefined {
  return [7, 6, 5, 8, 9].find((fd) => !new RegExp(`(?:^|\\s)${fd}[<>]|(?:[<>]&|fd/|fd\\w*=)${fd}\\b`, "im").test(text));
}

function withMarkers(source: ByteString, commands: readonly RunnableCommand[], marker: () => string): ByteString {
  const insertions = commands.flatMap(({ node: { type, pos, end } }) => {
    // A failed `${name:?}` or redirection ends a command before its last redirection is made. A group's come first.
    // And zsh resets `$?` before an assignment that has a redirection.
    const needsGroup = type === "Command" && /\$\?|\$\{\w*:?\?|\s<\s*[^\s<&(]/.test(source.slice(pos, end));
    const background = /^[ \t]*&(?![&>])/.test(source.slice(end, end + 40));
    return needsGroup && !background
      ? [
          { at: pos, text: "{ " },
          { at: end, text: `; }${marker()} ` },
        ]
      : [{ at: end, text: `${marker()} ` }];
  });
  insertions.sort((a, b) => a.at - b.at);
  const pieces = insertions.map(({ at, text }, index) => source.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return pieces.join("") + source.slice(insertions.at(-1)?.at ?? 0);
}
