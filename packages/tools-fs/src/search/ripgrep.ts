import { sep } from "node:path";
import { decodeText, hostSystem, type Workspace } from "@gaia/core";

/** The limits of one command line. The number of folders stays below the 9,000 arguments that bubblewrap takes. */
const BATCH = { characters: hostSystem.maxArgumentCharacters, folders: 4000 };
/** The characters that are common in source code and prose, the most common first. */
const COMMON_CHARACTERS = " etaisnrol_cdupmh/.-f,=()g\"b*0y1v:'w2kx;ETSAIRNOCLDP";
/** A shorter end of a text is in too many files to be worth looking for. */
const MIN_END_BYTES = 6;
const MAX_GLOBS = 100;
/**
 * ripgrep and grep hold a whole line in memory. Past this cap they die, with no core file, and the scanner takes over.
 */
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
  let folder = "";
  for (const file of files) {
    // Most files lie beside the last one, and reusing its folder's string saves hashing a new one.
    if (!file.startsWith(folder) || file.includes("/", folder.length))
      folder = file.slice(0, file.lastIndexOf("/") + 1);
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

/** The files that fit any of the `patterns` or hold a NUL, each read only that far. All, if ripgrep met trouble. */
export async function filesMatching(
  search: Search,
  patterns: readonly string[],
  files: readonly string[],
): Promise<string[]> {
  const matching: string[][] = [];
  for (const batch of batchesOf(files)) {
    const output = await run(search, ["--files-with-matches", "--text", literally("\0"), ...patterns], batch);
    const found = new Set(output?.split("\0").map((path) => withSlashes(path.slice(2))));
    matching.push(output === undefined ? batch.files : batch.files.filter((file) => found.has(file)));
  }
  return matching.flat();
}

async function run(
  { workspace, ripgrep, root, signal }: Search,
  options: readonly string[],
  { files, folders }: Batch,
): Promise<string | undefined> {
  const argv = [
    ...(workspace.system.platform === "linux" ? MEMORY_CAP : []),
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
  return `--regexp=(?-u:${escapeBytes(Buffer.from(text))})`;
}

/**
 * Like `literally` for an ASCII text, but it may match more, and is several times faster beside many control codes.
 *
 * Given more than 16 literals, some of a single byte, ripgrep runs an automaton over every byte. If all are single
 * bytes, it uses a quick table instead. So this starts at the text's rarest character, and follows that with an
 * optional class, which ends the literal there. The rest of the text is still checked wherever that character is found.
 */
export function roughly(text: string): string {
  const rarity = (index: number): number => {
    const rank = COMMON_CHARACTERS.indexOf(text.charAt(index));
    return rank < 0 ? COMMON_CHARACTERS.length : rank;
  };
  let start = 0;
  for (let index = 1; index <= text.length - MIN_END_BYTES; index++) if (rarity(index) > rarity(start)) start = index;
  const bytes = Buffer.from(text.slice(start));
  const rest = bytes.length > 1 ? `[\\xe0-\\xff]?${escapeBytes(bytes.subarray(1))}` : "";
  return `--regexp=(?-u:${escapeBytes(bytes.subarray(0, 1))}${rest})`;
}

function escapeBytes(bytes: Buffer): string {
  return bytes.toString("hex").replace(/../g, "\\x$&");
}

/** Loose globs that cover every file, so that ripgrep passes over most of the unwanted ones beside them. */
function globsFor(files: readonly string[]): string[] {
  const endings = new Set<string>();
  let last: string | undefined;
  for (const file of files) {
    if (last !== undefined && file.endsWith(last)) continue;
    last = file.slice(Math.max(file.lastIndexOf("."), file.lastIndexOf("/") + 1));
    endings.add(last);
  }
  const plain = [...endings].map((ending) => /[\w.-]*$/.exec(ending)?.[0] ?? "");
  // ripgrep's globs cannot match a name by its final dot.
  return plain.length > MAX_GLOBS || plain.some((end) => end.endsWith(".")) ? [] : plain.map((ending) => `*${ending}`);
}
