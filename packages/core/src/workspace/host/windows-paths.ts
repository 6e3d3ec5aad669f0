// Git Bash shows Windows's drives as one tree, in which `C:\work` is `/c/work`. Node knows only Windows's spelling.
import { win32 } from "node:path";

/** An installation of Git for Windows or MSYS2, by the folders that its bash knows under other names. */
export interface GitBash {
  /** What bash calls `/`. */
  root: string;
  /** What bash calls `/tmp`. */
  temporary: string;
}

const DRIVE = /^([a-z]):[\\/]/i;
/** Names that mean one file to bash and another to Windows: streams, wildcards, devices, and a last dot or space. */
const AMBIGUOUS_NAME = /[:*?"<>|\0-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$)(\.|$)/i;

/**
 * The Windows path of the file that Git Bash opens for `text` in `folder`. It is undefined where that is not certain,
 * and for a network share, since merely looking at one signs the user in to its server.
 */
export function fromGitBash(gitBash: GitBash, folder: string | undefined, text: string): string | undefined {
  const [start, rest = ""] = startOf(gitBash, folder, text) ?? [];
  if (start === undefined) return undefined;
  let path = start;
  for (const name of rest.split(/[\\/]/)) {
    if (name === "" || name === ".") continue;
    if (name === ".." ? isMountPoint(gitBash, path) : AMBIGUOUS_NAME.test(name)) return undefined;
    path = win32.join(path, name);
  }
  return path;
}

/** A Windows path as Git Bash spells it. */
export function toGitBash(path: string): string {
  return path.replace(DRIVE, (_, letter: string) => `/${letter.toLowerCase()}/`).replaceAll("\\", "/");
}

/** The folder in which a path starts, and the rest of it. */
function startOf(gitBash: GitBash, folder: string | undefined, text: string): [string, string] | undefined {
  const drive = DRIVE.exec(text)?.[1];
  if (drive) return [`${drive.toUpperCase()}:\\`, text.slice(3)];
  if (!/^[\\/]/.test(text)) return folder === undefined ? undefined : [folder, text];
  // Bash takes any path with a backslash for one of Windows's, which then starts at the top of the current drive.
  if (text.includes("\\") || text.startsWith("//")) return undefined;
  const [top = "", ...names] = text.split("/").filter((name) => name !== "" && name !== ".");
  const rest = names.join("/");
  if (/^[a-z]$/i.test(top)) return [`${top.toUpperCase()}:\\`, rest];
  if (top === "tmp") return [gitBash.temporary, rest];
  if (top === "bin") return names.includes("..") ? undefined : [win32.join(gitBash.root, "usr", "bin"), rest];
  return top === "dev" || top === "proc" ? undefined : [gitBash.root, text];
}

/** From these folders, `..` leads bash to another place than it leads Windows. */
function isMountPoint({ root, temporary }: GitBash, path: string): boolean {
  return [root, temporary, win32.parse(path).root].some((folder) => win32.relative(folder, path) === "");
}
