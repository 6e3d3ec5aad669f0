import type { BashAgent } from "../agent.ts";
import { unquotePath } from "../requests/named-paths.ts";
import type { CommandInfo } from "./command.ts";

const MAX_CANDIDATES = 200;
/** Matches the word being completed: a quoted name after an `@`, or a word whose spaces are escaped. */
const LAST_WORD = /(?<=^|\s)@"[^"\n]*$|(?:\\.|[^\s\\])*$/;

/** The commands that begin like `line`, as they would be typed. */
export function commandsLike(line: string, commands: readonly CommandInfo[]): string[] {
  if (!/^\/\S*$/.test(line)) return [];
  return commands.map(({ name, argument }) => `/${name}${argument ? " " : ""}`).filter((each) => each.startsWith(line));
}

/** Returns the commands or paths that could complete the last word before the cursor, and that word. */
export async function completeLine(
  line: string,
  commands: readonly CommandInfo[],
  agent: BashAgent,
): Promise<[string[], string]> {
  const matching = commandsLike(line, commands);
  if (matching.length > 0) return [matching, line];

  const word = LAST_WORD.exec(line.slice(-4096))?.[0] ?? "";
  if (line.trim() === "") return [[], word];
  const mark = (word === line ? /^(@"?|!)/ : /^@"?/).exec(word)?.[0] ?? "";
  const quoted = mark === '@"';
  const plain = (typed: string): string => (quoted ? typed : unquotePath(typed));
  const folder = word.slice(mark.length, Math.max(mark.length, word.lastIndexOf("/") + 1));
  const start = plain(word.slice(mark.length + folder.length));
  const { workspace, state } = agent.tools;
  const entries = await workspace.list(state.resolve(plain(folder) || ".")).catch(() => []);
  const candidates = entries
    // A name with a control character cannot be typed, and must not reach the screen.
    .filter(({ name }) => name.startsWith(start) && (start !== "" || !name.startsWith(".")) && !/\p{C}/u.test(name))
    .map(({ name, kind }) => {
      const typed = quoted ? name : name.replace(/[\s\\'"$`&|;<>()*?]/g, "\\$&");
      return `${mark}${folder}${typed}${kind === "directory" ? "/" : quoted ? '"' : ""}`;
    });
  return [candidates.sort().slice(0, MAX_CANDIDATES), word];
}
