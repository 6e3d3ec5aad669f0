import { dirname, join, relative } from "node:path";
import { decodeText, describeError, findProjectRoot, isInside, readBytes, type Workspace } from "@gaia/core";

/** For all AGENTS.md files together, in characters: about an eighth of the default window. */
const MAX_NOTES_LENGTH = 8000;

/** The AGENTS.md files from the repository's root down to the working folder. The nearest get the room first. */
export async function projectNotes(workspace: Workspace, warn: (message: string) => void): Promise<string> {
  const project = await findProjectRoot(workspace);
  const sections: string[] = [];
  let room = MAX_NOTES_LENGTH;
  for (let folder = workspace.root; ; folder = dirname(folder)) {
    const path = join(folder, "AGENTS.md");
    const text = await readNotes(workspace, project, path).catch((error: unknown) => {
      warn(`${path} is not used: ${describeError(error)}.`);
      return "";
    });
    const kept = text.length <= room ? text : wholeLines(text.slice(0, room));
    if (kept !== text) {
      warn(
        `${path} is ${kept ? "cut short" : "not used"}: AGENTS.md files may hold ${MAX_NOTES_LENGTH} characters in all.`,
      );
    }
    if (kept) sections.unshift(`The project's instructions, from ${relative(project, path)}:\n${kept}`);
    room = kept === text ? room - kept.length : 0;
    if (folder === project) return sections.join("\n\n");
  }
}

async function readNotes(workspace: Workspace, project: string, path: string): Promise<string> {
  if (!(await workspace.stat(path, { followLinks: false }))) return "";
  // A cloned repository must not be able to pull the user's other files into the prompt.
  const target = await workspace.realPath(path);
  if (!isInside(project, target) && !/\.md$/i.test(target))
    throw new Error("it links to a file outside the project that is not Markdown");
  const { bytes } = await readBytes(workspace, path, 4 * MAX_NOTES_LENGTH + 4);
  const text = decodeText(bytes).replace(/\r\n?/g, "\n").trim();
  if (text.includes("\0")) throw new Error("it is not text in UTF-8, Latin-1 or UTF-16 with a byte order mark");
  return text;
}

function wholeLines(text: string): string {
  const end = text.lastIndexOf("\n");
  return (end > text.length / 2 ? text.slice(0, end) : text).toWellFormed();
}
