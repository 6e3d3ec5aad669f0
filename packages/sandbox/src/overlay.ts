import { chmodSync, mkdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type HostWorkspace, isInside } from "@gaia/core";
import { cannotRun, isolation, probeBubblewrap } from "./bubblewrap.ts";
import { peek, resolveLinks } from "./host-paths.ts";
import type { Mount } from "./mounts.ts";
import { SandboxError } from "./sandbox-error.ts";

export type Overlay = Extract<Mount, { kind: "overlay" }>;

export const NO_LAYER_PARENT = "no temporary folder lies outside the working folder";

/** Where to try upper layers. One cannot lie in its lower one, nor on another overlay, as a container's /tmp does. */
export function layerParents(lowers: readonly string[]): string[] {
  const parents = new Set([tmpdir(), "/var/tmp", "/dev/shm"].map(resolveLinks));
  return [...parents].filter((parent) => peek(parent) && !lowers.some((lower) => isInside(lower, parent)));
}

/** Makes the layers for an overlay on `path`, in the new `folder`. */
export function overlayOn(path: string, folder: string): Overlay {
  const [upper, work] = [join(folder, "upper"), join(folder, "work")];
  for (const layer of [folder, upper, work]) mkdirSync(layer);
  // The top of an overlay takes its mode from the upper layer.
  chmodSync(upper, statSync(path).mode & 0o7777);
  return { kind: "overlay", path, upper, work };
}

/** Why no overlay could be laid: bubblewrap does not run at all, or else the `complaint`. */
export async function overlayFailure(
  host: HostWorkspace,
  bwrap: string,
  complaint: string,
  signal?: AbortSignal,
): Promise<SandboxError> {
  const basic = await probeBubblewrap(host, [bwrap, ...isolation(false), "--ro-bind", "/", "/"], signal);
  return basic === undefined ? noOverlay(complaint) : cannotRun(basic);
}

function noOverlay(complaint: string): SandboxError {
  const needs = /Unknown option|setuid/i.test(complaint)
    ? "It needs bubblewrap 0.11 or later, not installed setuid: upgrade it."
    : "It needs Linux 5.11 or later, and a working folder with no other file system mounted below it.";
  return new SandboxError("no-overlay", `A preview cannot lay an overlay on the folder (${complaint}). ${needs}`);
}
