import { constants } from "node:fs";
import { access, type FileHandle, mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCode, fileError, notRegularFile } from "./file-errors.ts";
import { hostSystem, isAlive } from "./host/index.ts";
import { onDisk } from "./path-bytes.ts";
import { runProcess } from "./run-process.ts";

/**
 * Errors that mean a writable file cannot be replaced by a rename: because of its folder, its owner, a mount, or
 * attributes that cannot be copied.
 */
const CANNOT_SWAP = new Set(["EACCES", "EPERM", "EBUSY", "EROFS", "EINVAL", "ENOENT", "ENOTSUP", "ENOSYS"]);

const DRAFT_NAME = /^\.gaia-(\d+)-[a-z\d]+\.tmp$/;

/**
 * Gives `path`, which holds no links, new content. Its owner, mode, ACL and extended attributes stay. Whatever fails,
 * the old content stays whole.
 */
export async function replaceFile(
  path: string,
  content: Uint8Array,
  findCp: () => Promise<string | undefined> = async () => "/bin/cp",
  newMode: number = 0o666,
): Promise<void> {
  const old = await stat(onDisk(path)).catch((error: unknown) => {
    if (errorCode(error) !== "ENOENT") throw error;
  });
  if (old === undefined) {
    await mkdir(onDisk(dirname(path)), { recursive: true });
    return swapIn(path, (draft) => draft.writeFile(content), newMode);
  }
  if (!old.isFile()) throw notRegularFile(path, old);
  // Checked by hand, because both a rename and the root user would ignore the file's read-only mode.
  if ((old.mode & 0o222) === 0) throw fileError("EREADONLY", path);
  await access(onDisk(path), constants.W_OK);
  // A name that is not UTF-8 cannot be passed to cp, which would copy the attributes.
  if (old.nlink > 1 || !path.isWellFormed()) return overwrite(path, content);
  const fill = async (draft: FileHandle, draftPath: string): Promise<void> => {
    // The owner first, so that the copied permissions never apply to the wrong group.
    await draft.chown(old.uid, old.gid);
    const copied = await copyAttributes(await findCp(), path, { path: draftPath, fd: draft.fd });
    if (!copied) throw fileError("ENOTSUP", path);
    await draft.truncate(0);
    await draft.writeFile(content);
    // Last, because writing clears the set-id bits.
    await draft.chmod(old.mode & 0o7777);
    await draft.sync();
  };
  try {
    await removeDeadDrafts(dirname(path));
    await swapIn(path, fill, 0o600);
  } catch (error) {
    if (!CANNOT_SWAP.has(errorCode(error) ?? "")) throw error;
    await overwrite(path, content);
  }
}

/**
 * Writes a temporary file and renames it into place. That is atomic, and safe for a script that bash is still reading.
 */
async function swapIn(
  path: string,
  fill: (draft: FileHandle, draftPath: string) => Promise<void>,
  mode: number,
): Promise<void> {
  const draftPath = join(dirname(path), `.gaia-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const draft = await open(onDisk(draftPath), "wx", mode);
  try {
    await fill(draft, draftPath).finally(() => draft.close());
    await rename(onDisk(draftPath), onDisk(path));
  } catch (error) {
    await rm(onDisk(draftPath), { force: true });
    throw error;
  }
}

/** Returns whether it succeeded. The content may be copied too. */
async function copyAttributes(
  cp: string | undefined,
  from: string,
  to: { path: string; fd: number },
): Promise<boolean> {
  const args = hostSystem.copyAttributesArguments?.(from, to);
  if (!cp || !args) return false;
  return runProcess([cp, ...args], { cwd: "/", env: {}, timeoutMs: 10_000 }).then(
    ({ exitCode, stderr }) => exitCode === 0 && stderr === "",
    () => false,
  );
}

/** Clears away what a writer that was killed left behind. */
async function removeDeadDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const pid = DRAFT_NAME.exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) await rm(join(folder, name)).catch(() => {});
  }
}

/**
 * Writes in place, which keeps the inode and its attributes. The file is extended before any old byte is overwritten,
 * so a full disk leaves it intact.
 */
async function overwrite(path: string, content: Uint8Array): Promise<void> {
  const file = await open(onDisk(path), "r+");
  try {
    const { size } = await file.stat();
    // Only the bytes that will be written over are saved: the old file may not fit in memory.
    const old = Buffer.alloc(Math.min(size, content.length));
    await file.read(old, 0, old.length, 0);
    let touched = false;
    try {
      await writeAt(file, content.subarray(old.length), old.length);
      touched = true;
      await writeAt(file, content.subarray(0, old.length), 0);
      await file.truncate(content.length);
    } catch (error) {
      await file.truncate(size);
      if (touched) await writeAt(file, old, 0);
      throw error;
    }
  } finally {
    await file.close();
  }
}

async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}
