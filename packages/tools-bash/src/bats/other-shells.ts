import { installedPrograms, type ToolContext } from "@gaia/core";
import { join } from "@gaia/core/path";
import { findShell } from "../shell/find-bash.ts";
import type { ByteString } from "../shell/quoting.ts";
import { type BatsRequest, type BatsRun, runBats } from "./run-bats.ts";
import { posixWord, replaceInCopy, scriptsUnderTest } from "./scripts-under-test.ts";

/** What follows a shell's name to make it run a script with none of the user's settings. */
const ARGUMENTS: Readonly<Record<string, string>> = { busybox: " sh", zsh: " -f" };

/**
 * Runs the tests with their scripts under `shell`, however the tests start them: in the copy, each script begins by
 * handing itself over. Gives the reason instead if that shell ran nothing.
 */
export async function runUnderShell(
  shell: string,
  request: BatsRequest,
  context: ToolContext,
): Promise<BatsRun | string> {
  const { workspace } = context;
  const program = await findShell(workspace, await installedPrograms(workspace), shell);
  if (!program) return "it is not installed";
  let started = false;
  const run = await runBats(
    {
      ...request,
      async beforeRun(copy) {
        const scripts = await scriptsUnderTest(workspace, copy, request.script.text);
        const changes = scripts.map(({ path, source }, index) => {
          const options = /^#!.*?sh[ \t]+(-[aefux]+)[ \t]*$/m.exec(source.split("\n", 1)[0] ?? "")?.[1] ?? "";
          // exec keeps the process id, which tells the second start from a new one. A sourced file is not $0.
          const pid = `GAIA_HANDED_OVER_${index}`;
          const handOver =
            `if [ "\${${pid}-}" != $$ ] && [ "$0" -ef ${posixWord(copy.pathOf(path))} ]; then export ${pid}=$$; ` +
            `: >>${posixWord(join(copy.folder, "started"))}; ` +
            `exec ${posixWord(program)}${ARGUMENTS[shell] ?? ""} ${options} "$0" "$@"; fi; `;
          return replaceInCopy(workspace, copy, { path, source: atStart(source, handOver) });
        });
        await Promise.all(changes);
      },
      async afterRun({ folder }) {
        started = (await workspace.stat(join(folder, "started"))) !== undefined;
      },
    },
    context,
  );
  if (started || shell === "bash" || run.tests.length === 0) return run;
  return "the tests start no script of the project as a program, and what they source runs in BATS's own bash";
}

/** On the first line that is no comment, so that line numbers and a usage text in the comments stay as they are. */
function atStart(source: ByteString, code: string): ByteString {
  const comments = /^(?:[ \t]*#.*\n)*/.exec(source)?.[0] ?? "";
  return comments + code + source.slice(comments.length);
}
