import { constants, type Stats } from "node:fs";
import { access, type FileHandle, mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCode, fileError, notRegularFile } from "./file-errors.ts";

/** Why no new file can take a writable one's place: its folder, its owner, a mount on it, or a mount without modes. */
const CANNOT_SWAP = new Set(["EACCES", "EPERM", "EBUSY", "EROFS", "EINVAL", "ENOENT", "ENOTSUP", "ENOSYS"]);

/** Gives `path`, which holds no links, new content. Whatever fails, the old content stays whole. */
export async function replaceFile(path: string, content: Uint8Array): Promise<void> {
  const old = await stat(path).catch((error: unknown) => {
    if (errorCode(error) !== "ENOENT") throw error;
  });
  if (old === undefined) {
    await mkdir(dirname(path), { recursive: true });
    return swapIn(path, content);
  }
  if (!old.isFile()) throw notRegularFile(path, old);
  // A rename, and root, would both walk past the user's "read-only".
  if ((old.mode & 0o222) === 0) throw fileError("EREADONLY", path);
  await access(path, constants.W_OK);
  if (old.nlink > 1) return overwrite(path, content);
  try {
    await swapIn(path, content, old);
  } catch (error) {
    if (!CANNOT_SWAP.has(errorCode(error) ?? "")) throw error;
    await overwrite(path, content);
  }
}

/** Atomic, and safe for a script that bash is still reading. */
async function swapIn(path: string, content: Uint8Array, old?: Stats): Promise<void> {
  const temporary = join(dirname(path), `.gaia-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const file = await open(temporary, "wx", old ? 0o600 : 0o666);
  try {
    try {
      await file.writeFile(content);
      if (old) {
        // In this order: a change of owner clears the set-id bits.
        await file.chown(old.uid, old.gid);
        await file.chmod(old.mode & 0o7777);
        await file.sync();
      }
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Keeps the inode. The file grows before an old byte is touched, so a full disk is met while it is still whole. */
async function overwrite(path: string, content: Uint8Array): Promise<void> {
  const file = await open(path, "r+");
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
