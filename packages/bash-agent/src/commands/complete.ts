import type { BashAgent } from "../agent.ts";
import type { CommandInfo } from "./command.ts";
import { unquotePath } from "./path-argument.ts";

const MAX_CANDIDATES = 200;

/** The commands that begin like `line`, as they would be typed. */
export function commandsLike(line: string, commands: readonly CommandInfo[]): string[] {
  if (!/^\/\S*$/.test(line)) return [];
  return commands.map(({ name, argument }) => `/${name}${argument ? " " : ""}`).filter((each) => each.startsWith(line));
}

/** What the last word before the cursor could become, as a command or a path, and that word. */
export async function completeLine(
  line: string,
  commands: readonly CommandInfo[],
  agent: BashAgent,
): Promise<[string[], string]> {
  const matching = commandsLike(line, commands);
  if (matching.length > 0) return [matching, line];

  const word = /(?:\\.|[^\s\\])*$/.exec(line.slice(-4096))?.[0] ?? "";
  if (line.trim() === "") return [[], word];
  const folder = word.slice(0, word.lastIndexOf("/") + 1);
  const start = unquotePath(word.slice(folder.length));
  const { workspace, state } = agent.tools;
  const entries = await workspace.list(state.resolve(unquotePath(folder) || ".")).catch(() => []);
  const candidates = entries
    // A name with a control character cannot be typed, and must not reach the screen.
    .filter(({ name }) => name.startsWith(start) && (start !== "" || !name.startsWith(".")) && !/\p{C}/u.test(name))
    .map(
      ({ name, kind }) => `${folder}${name.replace(/[\s\\'"$`&|;<>()*?]/g, "\\$&")}${kind === "directory" ? "/" : ""}`,
    );
  return [candidates.sort().slice(0, MAX_CANDIDATES), word];
}
