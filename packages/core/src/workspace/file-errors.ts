import { accessSync, constants, existsSync, type Stats, statfsSync } from "node:fs";
import { dirname } from "node:path";

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  ECHANGED: "it was changed by someone else meanwhile",
  EDQUOT: "the disk quota is used up",
  EEXIST: "part of the path is a file, not a directory",
  EFBIG: "the file would pass the size limit",
  EISDIR: "it is a directory, not a regular file",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "the name is too long",
  ENOENT: "no such file or directory",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of the path is a file, not a directory",
  ENOTEMPTY: "the directory is not empty",
  ENOTFILE: "it is not a regular file (a pipe, socket or device)",
  EPERM: "the operation is not permitted",
  EREADONLY: "the file is read-only",
  EROFS: "the file system is read-only there",
  ESHARE: "it is on a network share, and a look would sign you in to its server. Map the share to a drive letter first",
  ERR_INVALID_ARG_VALUE: "the path holds a NUL byte",
};

/** The `code` of a system error, if it has one. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Whether the link to another machine failed. That says nothing about any file or program there. */
export function isLinkFailure(error: unknown): boolean {
  return error instanceof Error && error.name === "RemoteError";
}

/** For `catch`: gives `value` in place of a failure, but passes on a failure of the link to another machine. */
export function fallBackTo<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (isLinkFailure(error)) throw error;
    return value;
  };
}

/** The cause of any thrown value in plain words, fit to follow "Cannot read x: ". */
export function describeError(error: unknown): string {
  const { syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
  const ofFolder = syscall === "mkdir" && path !== undefined ? whyNoFolder(path, errorCode(error)) : undefined;
  return ofFolder ?? CAUSES[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** Node's recursive mkdir reports a read-only or full disk as ENOENT, so the nearest folder that exists is asked. */
function whyNoFolder(path: string, code: string | undefined): string | undefined {
  const missing: string[] = [];
  let parent = path;
  for (; !existsSync(parent) && parent !== dirname(parent); parent = dirname(parent)) missing.push(parent);
  const cause = CAUSES[(code === "ENOENT" ? whyNotWritable(parent) : undefined) ?? code ?? ""];
  const home = process.env.HOME?.replace(/\/+$/, "");
  return cause && home && missing.includes(home)
    ? `the home folder ${home} is missing and cannot be made (${cause})`
    : cause;
}

function whyNotWritable(folder: string): string | undefined {
  try {
    accessSync(folder, constants.W_OK);
    const { blocks, bavail, files, ffree } = statfsSync(folder);
    return (blocks > 0 && bavail === 0) || (files > 0 && ffree === 0) ? "ENOSPC" : undefined;
  } catch (error) {
    return errorCode(error);
  }
}

export function fileError(code: string, path: string): Error {
  return Object.assign(new Error(`${path}: ${CAUSES[code] ?? code}`), { code, path });
}

export function notRegularFile(path: string, stats: Stats): Error {
  return fileError(stats.isDirectory() ? "EISDIR" : "ENOTFILE", path);
}
