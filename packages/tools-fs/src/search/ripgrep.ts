import { sep } from "node:path";
import { decodeText, type Workspace } from "@gaia/core";

/** Within Windows' 32,767 characters for a command line; elsewhere within the 9,000 arguments that bubblewrap takes. */
const BATCH =
  process.platform === "win32" ? { characters: 20_000, folders: 4000 } : { characters: 200_000, folders: 4000 };
const MAX_GLOBS = 100;
/** ripgrep and grep hold a whole line in memory. Past this cap they die, with no core file, and the scanner takes over. */
export const MEMORY_CAP: readonly string[] = ["/bin/sh", "-c", 'ulimit -c 0; ulimit -d 262144; exec "$@"', "sh"];

/** The optional ripgrep binary, for a workspace on this machine that can see it. It is part of our own install. */
export async function findRipgrep(workspace: Workspace): Promise<string | undefined> {
  try {
    const { rgPath } = await import("@vscode/ripgrep");
    return (await workspace.stat(rgPath)) && rgPath;
  } catch {
    return undefined;
  }
}

/** Where ripgrep, at the path given, is to look. */
export interface Search {
  workspace: Workspace;
  ripgrep: string;
  root: string;
  signal: AbortSignal;
}

/** Files that share few enough folders for one command line. */
export interface Batch {
  files: string[];
  folders: Set<string>;
}

export function batchesOf(files: readonly string[]): Batch[] {
  const batches: Batch[] = [];
  let characters = 0;
  for (const file of files) {
    const folder = file.slice(0, file.lastIndexOf("/") + 1);
    let batch = batches.at(-1);
    if (!batch?.folders.has(folder)) {
      if (!batch || batch.folders.size >= BATCH.folders || characters > BATCH.characters) {
        batch = { files: [], folders: new Set() };
        batches.push(batch);
        characters = 0;
      }
      batch.folders.add(folder);
      characters += folder.length + 3;
    }
    batch.files.push(file);
  }
  return batches;
}

/**
 * How many lines of each file fit the `patterns`, given as ripgrep's options; files beside the batch's may be counted
 * too. A file with a NUL gets no count, nor does any if ripgrep met trouble. It is given folders, because it reads a
 * named binary file to its end.
 */
export async function countLines(
  search: Search,
  patterns: readonly string[],
  batch: Batch,
): Promise<Map<string, number>> {
  const output = await run(search, ["--count", "--include-zero", "--with-filename", ...patterns], batch);
  const counts = (output ?? "").matchAll(/\.[/\\]([^\0]+)\0(\d+)\n/g);
  return new Map(Array.from(counts, ([, path = "", count]) => [withSlashes(path), Number(count)]));
}

/** The batch's files that fit any of the `patterns` or hold a NUL, each read only that far. All, if ripgrep met trouble. */
export async function filesMatching(search: Search, patterns: readonly string[], batch: Batch): Promise<string[]> {
  const output = await run(search, ["--files-with-matches", "--text", literally("\0"), ...patterns], batch);
  if (output === undefined) return batch.files;
  const found = new Set(output.split("\0").map((path) => withSlashes(path.slice(2))));
  return batch.files.filter((file) => found.has(file));
}

async function run(
  { workspace, ripgrep, root, signal }: Search,
  options: readonly string[],
  { files, folders }: Batch,
): Promise<string | undefined> {
  const argv = [
    ...(process.platform === "linux" ? MEMORY_CAP : []),
    ripgrep,
    ...["--no-config", "--no-ignore", "--hidden", "--max-depth=1", "--no-mmap", "--no-messages", "--null", ...options],
    ...globsFor(files).map((glob) => `--glob=${glob}`),
    ...Array.from(folders, (folder) => `./${folder}`),
  ];
  const chunks: Uint8Array[] = [];
  const onOutput = (stream: string, chunk: Uint8Array): unknown => stream === "stdout" && chunks.push(chunk);
  const ended = await workspace.run(argv, { cwd: root, env: {}, signal, onOutput }).catch(() => undefined);
  // 1 is "no match", unless a sandbox that could not start it says so.
  if (ended?.stderr !== "" || (ended.exitCode !== 0 && ended.exitCode !== 1)) return undefined;
  return decodeText(Buffer.concat(chunks));
}

function withSlashes(path: string): string {
  return sep === "/" ? path : path.replaceAll(sep, "/");
}

/** The option that has ripgrep look for a text, whatever characters it holds. */
export function literally(text: string): string {
  return `--regexp=(?-u:${Buffer.from(text).toString("hex").replace(/../g, "\\x$&")})`;
}

/** Loose globs that cover every file, so that ripgrep passes over most of the unwanted ones beside them. */
function globsFor(files: readonly string[]): string[] {
  const endings = new Set<string>();
  for (const file of files) endings.add(file.slice(Math.max(file.lastIndexOf("."), file.lastIndexOf("/") + 1)));
  const plain = [...endings].map((ending) => /[\w.-]*$/.exec(ending)?.[0] ?? "");
  // ripgrep's globs cannot match a name by its final dot.
  return plain.length > MAX_GLOBS || plain.some((end) => end.endsWith(".")) ? [] : plain.map((ending) => `*${ending}`);
}
