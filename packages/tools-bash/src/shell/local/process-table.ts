import { setImmediate as nextTurn } from "node:timers/promises";
import { type HostProcess, hostSystem } from "@gaia/core";

/** Shared by the whole process, so that shells that close together read the process table only once. */
let comingTable: Promise<HostProcess[]> | undefined;

/**
 * The host's processes as of some moment after the call. Callers in the same tick of the event loop share one reading.
 */
export function nextProcessTable(): Promise<readonly HostProcess[]> {
  comingTable ??= nextTurn().then(() => {
    comingTable = undefined;
    return hostSystem.processes();
  });
  return comingTable;
}
