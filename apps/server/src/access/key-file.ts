import { randomBytes } from "node:crypto";
import { link, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { decodeText, errorCode } from "@gaia/core";

export const KEY_FILE = "server.key";

/** Reads the key from a file that only this user can read, creating it if needed. An error says why it cannot. */
export async function readOrCreateKey(file: string, warn: (message: string) => void): Promise<string> {
  const found = await stat(file).catch(() => undefined);
  // Windows has neither uids nor modes; a home folder there is private as a whole.
  const uid = process.geteuid?.();
  if (!found) {
    // Unlike a rename, a link fails if another server has just made the file, so both end up with one key.
    await writeKey(file, link).catch((error: unknown) => {
      if (errorCode(error) !== "EEXIST") throw error;
    });
  } else if (!found.isFile()) throw new Error("it is not a regular file");
  else if (uid !== undefined && found.uid !== uid) throw new Error("it belongs to another user");
  else if (found.size === 0) await writeKey(file, rename);
  else if (uid !== undefined && (found.mode & 0o077) !== 0) {
    await writeKey(file, rename);
    warn(`${file} was open to other users, so it now holds a new key.`);
  }
  const key = decodeText(await readFile(file)).trim();
  if (!/^[!-~]+$/.test(key)) throw new Error("it must hold one word of ASCII; delete it to get a new key");
  return key;
}

async function writeKey(file: string, place: (draft: string, file: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(file), { mode: 0o700 }).catch((error: unknown) => {
    if (errorCode(error) !== "EEXIST") throw error;
  });
  const draft = `${file}.${randomBytes(6).toString("hex")}`;
  try {
    await writeFile(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flag: "wx" });
    await place(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
