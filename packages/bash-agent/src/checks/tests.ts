import { checkScriptText } from "@gaia/tools-bash";
import type { Task } from "../requests/task.ts";
import { parseTests } from "../workflows/bats-file.ts";

/** Says why a text is not a valid BATS file, or returns undefined if it is one. */
export async function flawOfTests({ turn }: Task, code: string): Promise<string | undefined> {
  if (parseTests(code).length === 0) return "it holds no @test block";
  const text = code.replace(/^(#!.*\n)?/, "#!/usr/bin/env bats\n");
  const { diagnostics } = await checkScriptText(turn.tools.workspace, text, {
    name: "tests.bats",
    signal: turn.signal,
  });
  return diagnostics.find(({ severity }) => severity === "error")?.message.replace(/\.$/, "");
}
