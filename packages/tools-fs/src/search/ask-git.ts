import { decodeText, installedPrograms, type Workspace } from "@gaia/core";

/** These would point git at another repository, or have it write a log. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|TRACE.*)$/;

/** What git says about the ignore rules of the repository at `top`. Only git knows its includes. */
export async function ignoreSettings(workspace: Workspace, top: string): Promise<Map<string, string>> {
  const query = ["config", "--null", "--type=path", "--get-regexp", "^core\\.(excludesfile|ignorecase)$"];
  const entries = (await askGit(workspace, top, query)).matchAll(/([^\n\0]+)\n([^\0]*)\0/g);
  return new Map(Array.from(entries, ([, key = "", value = ""]) => [key, value]));
}

/** Whether git tracks the file at an absolute path below `top`, or any in the folder there. Asks git at first use. */
export function trackedIn(workspace: Workspace, top: string): (path: string) => Promise<boolean> {
  const start = top.replace(/\/$/, "").length + 1;
  let index: Promise<Set<string>> | undefined;
  return async (path) => {
    index ??= askGit(workspace, top, ["--work-tree=.", "ls-files", "-z", "--cached"]).then(withFolders);
    return (await index).has(path.slice(start));
  };
}

function withFolders(listing: string): Set<string> {
  const paths = new Set<string>();
  for (let path of listing.split("\0")) {
    for (; path !== "" && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf("/")))) paths.add(path);
  }
  return paths;
}

/**
 * Empty if git is missing or fails. Reading the index could start a file monitor or a fetch, so both are turned off.
 */
async function askGit(workspace: Workspace, top: string, args: string[]): Promise<string> {
  const programs = await installedPrograms(workspace);
  const git = await programs.find("git");
  if (git === undefined) return "";
  const kept = Object.entries(programs.env).filter(([name]) => !REDIRECTING.test(name));
  const chunks: Uint8Array[] = [];
  await workspace.run([git, "--no-pager", "-c", "core.fsmonitor=", "-C", top, ...args], {
    env: { ...Object.fromEntries(kept), GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" },
    timeoutMs: 5000,
    onOutput: (stream, chunk) => stream === "stdout" && chunks.push(chunk),
  });
  return decodeText(Buffer.concat(chunks));
}
