import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeError } from "@gaia/core";
import { KEY_FILE, readOrCreateKey } from "./key-file.ts";
import { type OwnerCheck, ownerCheck } from "./owner.ts";

/** Who may call the server. */
export interface Access {
  /** Undefined if the key file could not be written. */
  key: string | undefined;
  /** Undefined if the user who runs the server needs the key too. */
  isOwner: OwnerCheck | undefined;
  /** Printed when the server starts. It never contains the key. */
  summary: string;
  /** Tells a refused caller where the key is, without naming a private path. */
  keySource: string;
}

/**
 * Decides who needs which key. If the user has set one, everyone needs it, because connections through the user's own
 * proxy or tunnel have the user's uid.
 */
export async function setUpAccess(
  givenKey: string | undefined,
  dataFolder: string,
  warn: (message: string) => void,
): Promise<Access> {
  if (givenKey !== undefined) {
    const summary = "Every caller needs the key in GAIA_API_KEY.";
    return { key: givenKey, isOwner: undefined, summary, keySource: "its GAIA_API_KEY" };
  }
  const isOwner = ownerCheck();
  const withKeyIn = async (folder: string): Promise<Access> => {
    const file = join(folder, KEY_FILE);
    const who = isOwner ? "Your own programs need no key. Anyone else" : "Every caller";
    const keySource = `in the file that it named when it started, usually ~/.gaia/${KEY_FILE}`;
    return { key: await readOrCreateKey(file, warn), isOwner, summary: `${who} needs the key in ${file}`, keySource };
  };
  return withKeyIn(dataFolder).catch(async (error: unknown) => {
    warn(`No key can be kept in ${join(dataFolder, KEY_FILE)}: ${describeError(error)}.`);
    if (!isOwner) return withKeyIn(await temporaryKeyFolder());
    const summary = "Only your own programs can call it. Set GAIA_API_KEY to let others in.";
    return { key: undefined, isOwner, summary, keySource: "its GAIA_API_KEY, which has not been set" };
  });
}

async function temporaryKeyFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "gaia-key-")).catch((error: unknown) => {
    throw new Error(`No key can be kept in ${tmpdir()} either: ${describeError(error)}. Set GAIA_API_KEY.`);
  });
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
