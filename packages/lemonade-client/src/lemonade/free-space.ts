import { statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { isOnThisMachine } from "../address.ts";
import { at } from "../json.ts";

/** The bytes that are free where Lemonade keeps its models, if that can be known. `system` is its `/system-info`. */
export async function freeSpace(system: unknown, api: string): Promise<number | undefined> {
  const told = at(system, "model_storage", "free_bytes");
  if (typeof told === "number" && !at(system, "model_storage", "error")) return told;
  if (!isOnThisMachine(api)) return undefined;
  // An older server on this machine does not say where it keeps them, so the roomiest of the usual places counts.
  const folders = [homedir(), `${homedir()}/.cache/huggingface`, "/var/lib", "/opt"];
  const disks = await Promise.all(folders.map((place) => statfs(place).catch(() => undefined)));
  const free = disks.flatMap((disk) => (disk ? disk.bavail * disk.bsize : []));
  return free.length > 0 ? Math.max(...free) : undefined;
}
