import {
  decodeText,
  describeError,
  type FileStat,
  fallBackTo,
  findProjectRoot,
  looksBinary,
  ReadPolicy,
  readBytes,
  type Workspace,
} from "@gaia/core";
import { dirname, join, relative } from "@gaia/core/path";
import { shellWord } from "./listing.ts";

/** For the AGENTS.md files that are given at one time, in characters: about an eighth of the default window. */
export const MAX_NOTES_LENGTH = 8000;
const MAX_PERSONAL_LENGTH = 4000;

type Warn = (message: string) => void;

/** A file of instructions, and what a look at it gave. */
export interface NotesFile {
  path: string;
  found: FileStat | Error;
}

/** The AGENTS.md files from the repository's root down to the working folder. The nearest get the room first. */
export async function projectNotes(workspace: Workspace, warn: Warn): Promise<string> {
  const project = await findProjectRoot(workspace);
  const sections: string[] = [];
  let room = MAX_NOTES_LENGTH;
  for (let folder = workspace.root; ; folder = dirname(folder)) {
    const file = await findNotes(workspace, folder);
    const path = file?.path ?? "";
    const text = file ? await readNotes(workspace, file, warn) : "";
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

/** The user's own instructions for every project. The file may be a link, as dotfiles often are. */
export async function personalNotes(host: Workspace, dataFolder: string, warn: Warn): Promise<string> {
  const path = join(dataFolder, "AGENTS.md");
  const found = await host.stat(path).catch(fallBackTo(undefined));
  const text = found ? await readNotes(host, { path, found }, warn) : "";
  const kept = wholeLines(text, MAX_PERSONAL_LENGTH);
  if (kept !== text) warn(`${path} is cut short: it may hold ${MAX_PERSONAL_LENGTH} characters.`);
  return kept && `The user's own instructions:\n${kept}`;
}

/** A folder's AGENTS.md, or its CLAUDE.md where it has none. */
export async function findNotes(workspace: Workspace, folder: string): Promise<NotesFile | undefined> {
  const paths = ["AGENTS.md", "CLAUDE.md"].map((name) => join(folder, name));
  const stats = await workspace.statMany(paths);
  return paths.map((path, index) => ({ path, found: stats[index] })).find((file): file is NotesFile => !!file.found);
}

/** The text of such a file, or enough of it to fill the room. Empty, with a warning, if it may not be used. */
export async function readNotes(workspace: Workspace, { path, found }: NotesFile, warn: Warn): Promise<string> {
  try {
    if (found instanceof Error) throw found;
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
