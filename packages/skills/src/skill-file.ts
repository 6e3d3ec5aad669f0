import { decodeText, looksBinary, readBytes, type Workspace } from "@gaia/core";

const MAX_FILE_KIB = 256;
const MAX_FRONTMATTER_CHARACTERS = 16_384;
const FENCE = /^---[ \t]*$/;

/** The two halves of a SKILL.md, with LF line ends. */
export interface SkillFile {
  /** Keeps the blank lines above it, so that its line numbers are the file's. */
  frontmatter: string;
  body: string;
}

export async function readSkillFile(workspace: Workspace, path: string): Promise<SkillFile> {
  const { bytes, whole } = await readBytes(workspace, path, MAX_FILE_KIB * 1024);
  if (!whole) throw new Error(`it is larger than ${MAX_FILE_KIB} KiB; move the detail into files beside it`);
  if (looksBinary(bytes)) throw new Error("it holds binary data; save it as UTF-8");

  const lines = decodeText(bytes).split(/\r*\n|\r/);
  const start = lines.findIndex((line) => line.trim() !== "");
  if (start === -1) throw new Error("it is empty");
  if (lines[start]?.trim() !== "---")
    throw new Error("it does not start with frontmatter between --- lines; if it seems to, save it as UTF-8");
  const end = lines.findIndex((line, index) => index > start && FENCE.test(line));
  if (end === -1) throw new Error("its frontmatter has no closing --- line");

  const frontmatter = "\n".repeat(start + 1) + lines.slice(start + 1, end).join("\n");
  if (frontmatter.length > MAX_FRONTMATTER_CHARACTERS) {
    throw new Error(`its frontmatter is longer than ${MAX_FRONTMATTER_CHARACTERS} characters`);
  }
  const body = lines.slice(end + 1).join("\n");
  return { frontmatter, body: body.trim() };
}
