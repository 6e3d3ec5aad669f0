import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode, type FileStat, fileError } from "@gaia/core";
import type { FileServer } from "./file-server.ts";

const { O_CREAT, O_EXCL, O_NONBLOCK, O_RDWR, O_WRONLY } = constants;
const MAX_LINKS = 40;
/**
 * Errors that mean a writable file cannot be replaced by a rename: because of its folder, its owner, or a mount on it.
 */
const IRREPLACEABLE = /^E(ACCES|PERM|BUSY|ROFS|INVAL|NOENT|NOTSUP|NOSYS)$/;

export function inspect(server: FileServer, path: string, followLinks: boolean): Promise<FileStat | undefined> {
  return server.call("inspect", path, followLinks).catch((error: unknown) => {
    if (/^E(NOENT|NOTDIR)$/.test(errorCode(error) ?? "")) return undefined;
    throw error;
  });
}

/** Where a write to `path` would land. */
export async function destination(server: FileServer, path: string, links = 0): Promise<string> {
  if (links > MAX_LINKS) throw fileError("ELOOP", path);
  const existing = await server.call("resolve", path).catch((error: unknown) => {
    if (errorCode(error) !== "ENOENT" || dirname(path) === path) throw error;
  });
  if (existing !== undefined) return existing;
  const folder = await destination(server, dirname(path), links);
  const here = join(folder, basename(path));
  const next = resolve(folder, await server.call("readlink", here).catch(() => here));
  return next === here ? here : destination(server, next, links + 1);
}

export async function* readFile(server: FileServer, path: string): AsyncIterable<Uint8Array> {
  const release = server.hold();
  let fd: number | undefined;
  try {
    const start = await server.call("begin", path);
    fd = start.fd;
    for (let { bytes } = start; bytes.length > 0; bytes = await server.call("more", fd)) {
      yield bytes;
      if (fd === undefined) break;
    }
  } finally {
    if (fd !== undefined) await server.call("close", fd).catch(() => {});
    release();
  }
}

/** Keeps the promises of `Workspace.write`: mode, owner and links stay, and a failure leaves the old bytes. */
export async function writeFile(
  server: FileServer,
  given: string,
  content: Uint8Array,
  newMode: number,
): Promise<void> {
  const release = server.hold();
  try {
    const path = await destination(server, given);
    const old = await inspect(server, path, true);
    if (old === undefined) {
      await makeFolder(server, dirname(path));
      return await replace(server, path, content, newMode);
    }
    if (old.kind !== "file") throw fileError(old.kind === "directory" ? "EISDIR" : "ENOTFILE", path);
    if ((old.mode & 0o222) === 0) throw fileError("EREADONLY", path);
    // Opening it asks the kernel whether it may be written at all, which a rename would not.
    await withFile(server, server.call("open", path, O_RDWR | O_NONBLOCK), async (fd) => {
      if (old.links > 1) return rewrite(server, fd, content);
      await replace(server, path, content, 0o600, old).catch((error: unknown) => {
        if (!IRREPLACEABLE.test(errorCode(error) ?? "")) throw error;
        return rewrite(server, fd, content);
      });
    });
  } finally {
    release();
  }
}

/** One level at a time, because Node's recursive form reports a read-only file system as a missing folder. */
async function makeFolder(server: FileServer, path: string): Promise<void> {
  if (await inspect(server, path, true)) return;
  await makeFolder(server, dirname(path));
  await server.call("mkdir", path).catch((error: unknown) => {
    if (errorCode(error) !== "EEXIST") throw error;
  });
}

async function replace(
  server: FileServer,
  path: string,
  content: Uint8Array,
  mode: number,
  old?: FileStat,
): Promise<void> {
  const draft = join(dirname(path), `.gaia-${randomUUID()}.tmp`);
  try {
    await withFile(server, server.call("open", draft, O_WRONLY | O_CREAT | O_EXCL, mode), async (fd) => {
      await server.call("put", fd, content, 0);
      if (old === undefined) return;
      await server.call("fchown", fd, old.uid, old.gid);
      await server.call("copyAttributes", path, fd);
      await server.call("fchmod", fd, old.mode);
      await server.call("fsync", fd);
    });
    await server.call("rename", draft, path);
  } catch (error) {
    await server.call("unlink", draft).catch(() => {});
    throw fileError(errorCode(error) ?? "EIO", path);
  }
}

/**
 * Writes in place. The part that needs new space goes first, so that a full disk fails the write before any old byte is
 * lost.
 */
async function rewrite(server: FileServer, fd: number, content: Uint8Array): Promise<void> {
  const { bytes: old, size } = await server.call("head", fd, content.length);
  try {
    await server.call("put", fd, content.subarray(old.length), old.length);
    await server.call("put", fd, content.subarray(0, old.length), 0);
    await server.call("ftruncate", fd, content.length);
  } catch (error) {
    await server.call("ftruncate", fd, size);
    await server.call("put", fd, old, 0);
    throw error;
  }
}

async function withFile(
  server: FileServer,
  opening: Promise<number>,
  use: (fd: number) => Promise<void>,
): Promise<void> {
  const fd = await opening;
  await use(fd).finally(() => server.call("close", fd));
}
