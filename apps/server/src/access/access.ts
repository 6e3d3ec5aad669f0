import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeError } from "@gaia/core";
import { KEY_FILE, keyIn } from "./key-file.ts";
import { type OwnerCheck, ownerCheck } from "./owner.ts";

/** Who may call the server. */
export interface Access {
  /** Undefined if none could be kept. */
  key: string | undefined;
  /** Undefined where the owner needs the key too. */
  isOwner: OwnerCheck | undefined;
  /** For whoever starts the server. It never holds the key. */
  summary: string;
  /** Where a caller that is refused can get the key. It names no private path. */
  keySource: string;
}

/** With a key of the user's own, nobody passes without it: a proxy or tunnel may bring strangers under the user's uid. */
export async function accessFor(
  givenKey: string | undefined,
  dataFolder: string,
  warn: (message: string) => void,
): Promise<Access> {
  if (givenKey !== undefined) {
    const summary = "Every caller needs the key in GAIA_API_KEY.";
    return { key: givenKey, isOwner: undefined, summary, keySource: "its GAIA_API_KEY" };
  }
  const isOwner = ownerCheck();
  const keptIn = async (folder: string): Promise<Access> => {
    const file = join(folder, KEY_FILE);
    const who = isOwner ? "Your own programs need no key. Anyone else" : "Every caller";
    const keySource = `in the file that it named when it started, usually ~/.gaia/${KEY_FILE}`;
    return { key: await keyIn(file, warn), isOwner, summary: `${who} needs the key in ${file}`, keySource };
  };
  return keptIn(dataFolder).catch(async (error: unknown) => {
    warn(`No key can be kept in ${join(dataFolder, KEY_FILE)}: ${describeError(error)}.`);
    if (!isOwner) return keptIn(await folderForThisRun());
    const summary = "Only your own programs can call it. Set GAIA_API_KEY to let others in.";
    return { key: undefined, isOwner, summary, keySource: "a GAIA_API_KEY that its owner has yet to set" };
  });
}

async function folderForThisRun(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "gaia-key-")).catch((error: unknown) => {
    throw new Error(`No key can be kept in ${tmpdir()} either: ${describeError(error)}. Set GAIA_API_KEY.`);
  });
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
