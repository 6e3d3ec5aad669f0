import { posix } from "node:path";
import type { Settings } from "../options.ts";
import { type DirectoryFiles, directoryFiles } from "./directory.ts";
import { exactBytes, markedPrograms } from "./exact-files.ts";
import type { Upload } from "./host-file.ts";

/** Everything that `uploadDirectory` and `files` name. */
export async function collectUploads({ files = {}, uploadDirectory, maxFiles }: Settings): Promise<DirectoryFiles> {
  const limit = maxFiles === 0 ? Number.POSITIVE_INFINITY : maxFiles;
  const inline = inlineFiles(files);
  const walked = uploadDirectory ? await directoryFiles(uploadDirectory, limit + 1) : undefined;
  const uploads = new Map([...(walked?.uploads ?? []), ...inline].map((file) => [file.path, file]));
  if (uploads.size > limit) {
    throw new Error(
      `Too many files: more than ${limit}. Narrow uploadDirectory with \`include\` or \`gitignore\`, or raise \`maxFiles\`.`,
    );
  }
  return { uploads: [...uploads.values()], withheld: walked?.withheld.filter((path) => !uploads.has(path)) ?? [] };
}

/** Where a file goes. Throws if that is not below the destination. */
export function placeIn(destination: string, path: string): string {
  const place = posix.resolve(destination, path);
  if (place !== destination && place.startsWith(posix.join(destination, "/"))) return place;
  throw outside(path);
}

function inlineFiles(files: Record<string, string | Uint8Array>): Upload[] {
  const programs = markedPrograms(files);
  return Object.entries(files).map(([key, content]) => {
    const path = posix.normalize(key);
    if (path === ".." || path.startsWith("../")) throw outside(key);
    if (path === "." || path.endsWith("/") || path.includes("\0")) {
      throw new Error(`The \`files\` key ${JSON.stringify(key)} is not the path of a file.`);
    }
    if (typeof content !== "string" && !(content instanceof Uint8Array)) {
      throw new TypeError(`The content of ${JSON.stringify(key)} in \`files\` must be a string or bytes.`);
    }
    const bytes = exactBytes(content);
    const executable = programs.has(key) || bytes.toString("latin1", 0, 2) === "#!";
    return { path, executable, read: async () => bytes };
  });
}

function outside(key: string): Error {
  return new Error(`The \`files\` key ${JSON.stringify(key)} is outside the destination; nothing was uploaded.`);
}
