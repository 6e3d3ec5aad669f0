import { dirname, join, relative } from "node:path";
import {
  decodeText,
  describeError,
  findProjectRoot,
  looksBinary,
  ReadPolicy,
  readBytes,
  type Workspace,
} from "@gaia/core";
import { shellWord } from "./listing.ts";

/** For the AGENTS.md files that are given at one time, in characters: about an eighth of the default window. */
export const MAX_NOTES_LENGTH = 8000;

type Warn = (message: string) => void;

/** The AGENTS.md files from the repository's root down to the working folder. The nearest get the room first. */
export async function projectNotes(workspace: Workspace, warn: Warn): Promise<string> {
  const project = await findProjectRoot(workspace);
  const sections: string[] = [];
  let room = MAX_NOTES_LENGTH;
  for (let folder = workspace.root; ; folder = dirname(folder)) {
    const path = join(folder, "AGENTS.md");
    const text = await readNotes(workspace, path, warn);
    const kept = wholeLines(text, room);
    if (kept !== text) {
      warn(
        `${path} is ${kept ? "cut short" : "not used"}: AGENTS.md files may hold ${MAX_NOTES_LENGTH} characters in all.`,
      );
    }
    if (kept) sections.unshift(`The project's instructions, from ${shellWord(relative(project, path))}:\n${kept}`);
    room = kept === text ? room - kept.length : 0;
    if (folder === project) return sections.join("\n\n");
  }
}

/** The text of an AGENTS.md, or enough of it to fill the room. Empty if there is none, or none that may be used. */
export async function readNotes(workspace: Workspace, path: string, warn: Warn): Promise<string> {
  try {
    const found = await workspace.stat(path, { followLinks: false });
    if (!found) return "";
    // A cloned repository must not be able to pull the user's other files into the prompt.
    const problem = found.kind === "symlink" && (await (await ReadPolicy.open(workspace)).linkProblem(path));
    if (problem) throw new Error(problem);
    const { bytes } = await readBytes(workspace, path, 4 * MAX_NOTES_LENGTH + 4);
    if (looksBinary(bytes)) throw new Error("it holds binary data; save it as UTF-8");
    return decodeText(bytes).replace(/\r\n?/g, "\n").trim();
  } catch (error) {
    warn(`${shellWord(path)} is not used: ${describeError(error)}.`);
    return "";
  }
}

/** The start of a text within `room` characters, ending with a line if that costs little. */
export function wholeLines(text: string, room: number): string {
  if (text.length <= room) return text;
  const end = text.lastIndexOf("\n", room);
  return text.slice(0, end > room / 2 ? end : room).toWellFormed();
}
