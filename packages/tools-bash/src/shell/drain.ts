import { setTimeout as sleep } from "node:timers/promises";
import type { OutputStream } from "./link.ts";

/** The waits double from 1 ms, so they come to 63 ms in all. */
const STRAGGLER_POLLS = 6;

/**
 * Collects a finished command's output, waiting briefly for processes such as `> >(tee log)`. False if something still
 * holds a stream open.
 */
export async function drainAll(streams: readonly OutputStream[]): Promise<boolean> {
  for (let poll = 0; ; poll++) {
    if (streams.map((stream) => stream.drain()).every(Boolean)) return true;
    if (poll === STRAGGLER_POLLS) return false;
    await sleep(2 ** poll);
  }
}
