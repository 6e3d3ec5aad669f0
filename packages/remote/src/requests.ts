import { decodeText, type EntryKind, type FileStat, fileError, pathFromBytes, plainText } from "@gaia/core";
import type { Connection } from "./connection.ts";
import type { Argument } from "./helper/bash.ts";

/** What the C library says in the C locale, with musl's wording where it differs. */
const MESSAGES: Readonly<Record<string, RegExp>> = {
  EACCES: /Permission denied$/,
  EBUSY: /[Rr]esource busy$/,
  EDQUOT: /[Qq]uota exceeded$/,
  EEXIST: /File exists$/,
  EFBIG: /File too large$/,
  EISDIR: /Is a directory$/,
  ELOOP: /(levels of symbolic links|Symbolic link loop)$/,
  ENAMETOOLONG: /File ?name too long$/,
  ENOENT: /No such file or directory$/,
  ENOSPC: /No space left on device$/,
  ENOTDIR: /Not a directory$/,
  ENOTEMPTY: /Directory not empty$/,
  EPERM: /Operation not permitted$/,
  EROFS: /Read-only file system$/,
};
const KINDS: Readonly<Record<number, EntryKind>> = { 8: "file", 4: "directory", 10: "symlink" };
const TIME = String.raw`(\S+ [\d:]+)(\.\d+)? \+0000`;
const STAT = new RegExp(String.raw`^s([\da-f]+) (\d+) (\d+) (\d+) (\d+) (\d+) (\d+) ${TIME} ${TIME} (.*)$`, "s");

/** Runs a helper function that prints records, and gives them. A failure is blamed on `path`. */
export async function ask(connection: Connection, words: readonly Argument[], path: string): Promise<string[]> {
  return split(await request(connection, "ask", words, path), connection.secrets.separator)
    .map((record) => pathFromBytes(record[0] === 0x0a ? record.subarray(1) : record))
    .slice(0, -1);
}

/** Runs a helper function that prints any bytes, and gives them. */
export function stream(connection: Connection, words: readonly Argument[], path: string): Promise<Buffer> {
  return request(connection, "stream", words, path);
}

/** The error that a helper function's last line stands for: a code of its own, or a program's complaint. */
export function errorFrom(output: string, path: string): Error {
  const said = plainText(output).trim().split("\n").at(-1) ?? "";
  const code = /^E[A-Z]+$/.test(said) ? said : Object.keys(MESSAGES).find((each) => MESSAGES[each]?.test(said));
  return code ? fileError(code, path) : Object.assign(new Error(`${path}: ${said || "it failed"}`), { code: "EIO" });
}

/** Reads a record of the helper's `describe`. */
export function parseStat(record: string): { path: string; stat: FileStat } {
  const [, rawMode = "", size, uid, gid, inode, device, links, mtime, mFraction, ctime, cFraction, path] =
    STAT.exec(record) ?? [];
  if (path === undefined) throw new Error(`The target's stat printed ${JSON.stringify(record.slice(0, 200))}.`);
  const mode = Number.parseInt(rawMode, 16);
  const stat: FileStat = {
    kind: KINDS[mode >> 12] ?? "other",
    size: Number(size),
    mode: mode & 0o7777,
    mtimeMs: milliseconds(mtime, mFraction),
    ctimeMs: milliseconds(ctime, cFraction),
    uid: Number(uid),
    gid: Number(gid),
    inode: Number(inode),
    device: Number(device),
    links: Number(links),
  };
  return { path, stat };
}

/** As `String.split`, with at most `count` cuts. */
export function split(bytes: Buffer, separator: string, count: number = Infinity): Buffer[] {
  const parts: Buffer[] = [];
  let from = 0;
  for (let at = bytes.indexOf(separator); at >= 0 && parts.length < count; at = bytes.indexOf(separator, from)) {
    parts.push(bytes.subarray(from, at));
    from = at + separator.length;
  }
  return [...parts, bytes.subarray(from)];
}

function request(connection: Connection, name: string, words: readonly Argument[], path: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const id = connection.start(name, words, {
      dropped: reject,
      frame: (kind, payload) => {
        chunks.push(payload);
        if (kind === "data") return;
        connection.forget(id);
        if (kind === "ok") resolve(Buffer.concat(chunks));
        else reject(errorFrom(decodeText(payload.subarray(-2000)), path));
      },
    });
  });
}

function milliseconds(time = "", fraction = ""): number {
  return Date.parse(`${time.replace(" ", "T")}Z`) + Math.round(Number(`0${fraction}`) * 1e9) / 1e6;
}
