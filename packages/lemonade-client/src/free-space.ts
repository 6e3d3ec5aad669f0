import { statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { at } from "./json.ts";
import type { Transport } from "./transport.ts";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The bytes that are free where Lemonade keeps its models, if that can be known. */
export async function freeSpace(transport: Transport, api: string): Promise<number | undefined> {
  const { body } = await transport.ask(`${api}/system-info`);
  const told = at(body, "model_storage", "free_bytes");
  if (typeof told === "number" && !at(body, "model_storage", "error")) return told;
  if (!LOOPBACK.test(new URL(api).hostname)) return undefined;
  // An older server on this machine does not say where it keeps them, so the roomiest of the usual places counts.
  const places = [homedir(), `${homedir()}/.cache/huggingface`, "/var/lib", "/opt"];
  const disks = await Promise.all(places.map((place) => statfs(place).catch(() => undefined)));
  const free = disks.flatMap((disk) => (disk ? disk.bavail * disk.bsize : []));
  return free.length > 0 ? Math.max(...free) : undefined;
}
