import { fromByteString, HostWorkspace, isInside } from "@gaia/core";
import { namesIn, peek } from "../host-paths.ts";
import { SYSTEM_SEARCH_PATH } from "../host-programs.ts";
import { SandboxError } from "../sandbox-error.ts";
import type { Finding } from "./credential-scan.ts";

const TIMEOUT_MS = 60_000;
/** The distribution's own files, of which an ordinary user owns none. */
const DISTRIBUTION = /^\/(usr\/(?!local\/)|s?bin|lib)/;
/** Node is several times slower than find at this, and there are some 100,000 files. */
const EXPRESSION = `-path /proc/sys/net -prune -o
  ( -type d ! -perm -005 -o -type f ! -perm -004 ( -perm -400 -o -perm -040 ) ) -prune -print0`.split(/\s+/);

/** What not every user may read in the system's `areas`. A trial's user may own it, as root owns nearly all. */
export async function closedToOthers(areas: readonly string[], root: string, signal?: AbortSignal): Promise<Finding[]> {
  const isRoot = process.getuid?.() === 0;
  const kernel = namesIn("/proc").filter((name) => isRoot && !/^\d+$/.test(name));
  const places = [
    ...areas.filter((area) => isRoot || !DISTRIBUTION.test(area)),
    ...kernel.map((name) => `/proc/${name}`),
  ];
  if (places.length === 0) return [];
  const chunks: Uint8Array[] = [];
  const host = new HostWorkspace({ root: "/", env: { PATH: SYSTEM_SEARCH_PATH, LC_ALL: "C" } });
  const { exitCode, stderr } = await host.run(["find", ...places.filter(peek), ...EXPRESSION], {
    timeoutMs: TIMEOUT_MS,
    signal,
    onOutput: (stream, chunk) => void (stream === "stdout" && chunks.push(chunk)),
  });
  const complaint = stderr.replace(/^.*(Permission denied|No such file or directory)\n/gm, "").trim();
  if (exitCode !== 0 && (exitCode !== 1 || complaint !== "")) {
    const why = `the system's files could not be searched for private ones (${complaint || "find took too long"})`;
    throw new SandboxError("cannot-run", `Nothing was tried: ${why}.`);
  }
  const paths = Buffer.concat(chunks).toString("latin1").split("\0").slice(0, -1);
  return paths.filter((path) => !isInside(root, fromByteString(path))).map((path) => ({ path, kind: "closed" }));
}
