import type { Git } from "./git.ts";
import { rawBytes } from "./names.ts";

/** Keeps one answer of `git cat-file` within the cap on listings. */
const BLOBS_AT_ONCE = 500;

export interface GitObject {
  id: string;
  type: string;
  size: number;
}

/** What each name means; undefined for one that means nothing. No name may hold a line break. */
export async function describeObjects(git: Git, names: readonly string[]): Promise<(GitObject | undefined)[]> {
  if (names.length === 0) return [];
  const lines = (await catFile(git, "--batch-check", names)).toString("latin1").split("\n");
  return names.map((_, index) => {
    const [, id, type, size] = /^([\da-f]+) (\w+) (\d+)$/.exec(lines[index] ?? "") ?? [];
    return id && type ? { id, type, size: Number(size) } : undefined;
  });
}

/** The content of those blobs that have at most `maxBytes`. */
export async function* smallBlobs(
  git: Git,
  ids: readonly string[],
  maxBytes: number,
): AsyncGenerator<[id: string, content: Buffer]> {
  const found = await describeObjects(git, [...new Set(ids)]);
  const small = found.flatMap((object) => (object?.type === "blob" && object.size <= maxBytes ? object : []));
  for (let first = 0; first < small.length; first += BLOBS_AT_ONCE) {
    const batch = small.slice(first, first + BLOBS_AT_ONCE);
    const bytes = await catFile(
      git,
      "--batch",
      batch.map(({ id }) => id),
    );
    let end = -1;
    for (const { id, size } of batch) {
      const start = bytes.indexOf("\n", end + 1) + 1;
      end = start + size;
      yield [id, bytes.subarray(start, end)];
    }
  }
}

function catFile(git: Git, mode: string, names: readonly string[]): Promise<Buffer> {
  return git.bytes(["cat-file", mode], { stdin: rawBytes(`${names.join("\n")}\n`) });
}
