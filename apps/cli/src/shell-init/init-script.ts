import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { UsageError } from "@gaia/bash-agent/command-line";
import { writeAtomically } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";
import failures from "./failures.sh" with { type: "text" };
import bash from "./init.bash" with { type: "text" };
import fish from "./init.fish" with { type: "text" };
import zsh from "./init.zsh" with { type: "text" };

const SCRIPTS: ReadonlyMap<string, string> = new Map([
  ["bash", `${failures}\n${bash}`],
  ["zsh", `${failures}\n${zsh}`],
  ["fish", fish],
]);

/** The script that gives a shell ctrl-g and gaia-why. The copy in `~/.gaia/shell` is brought up to date as well. */
export function initScript(shell: string): string {
  // A checkout on Windows may have given the files CRLF.
  const script = SCRIPTS.get(shell)?.replaceAll("\r\n", "\n");
  if (script === undefined) throw new UsageError(`--shell-init takes bash, zsh or fish, not ${JSON.stringify(shell)}.`);
  saveCopy(`init.${shell}`, script);
  return script;
}

/** Saves a copy that an rc file can source, so that opening a shell does not have to start Node. */
function saveCopy(name: string, script: string): void {
  const { HOME: home } = process.env;
  if (!home) return;
  const file = join(home, ".gaia", "shell", name);
  try {
    // Under sudo, HOME can still be the user's, who could not replace a file of root's.
    if (process.geteuid && statSync(home).uid !== process.geteuid()) return;
    if (existsSync(file) && readFileSync(file, "utf8") === script) return;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // The file is replaced in one step, because another shell may be reading it.
    writeAtomically(file, script);
  } catch {
    // In a read-only home the rc file falls back on `eval`, which is only slower.
  }
}
