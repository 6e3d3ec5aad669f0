import { setImmediate as nextTurn } from "node:timers/promises";
import type { Workspace } from "@gaia/core";

const CALLS = ["stat", "realPath", "list", "write", "inspect", "statMany", "listMany", "apply", "run"];
const STREAMS = ["read", "readMany"];
/** Enough turns of the event loop for a caller to make every call that waits for no answer. */
const QUIET_TURNS = 5;

/** Stands between a caller and one exchange with a machine. */
export type Exchange = <Value>(send: () => Promise<Value>) => Promise<Value>;

/** A workspace whose every exchange with its machine goes through `exchange`. */
export function intercepted<Files extends object>(
  workspace: Files,
  exchange: Exchange,
  more: Partial<Files> = {},
): Files {
  return new Proxy(workspace, {
    get(target: Files, name: string): unknown {
      const member: unknown = Reflect.get(name in more ? more : target, name);
      if (typeof member !== "function") return member;
      if (CALLS.includes(name)) return (...args: unknown[]) => exchange(() => member.apply(target, args));
      if (!STREAMS.includes(name)) return member.bind(target);
      return async function* (...args: unknown[]): AsyncIterable<unknown> {
        const items: AsyncIterator<unknown> = member.apply(target, args)[Symbol.asyncIterator]();
        // readMany first asks for the sizes. Only a stream's first piece is counted, so the files must be small.
        if (name === "readMany") await exchange(async () => {});
        for (let next = await exchange(() => items.next()); !next.done; next = await items.next()) yield next.value;
      };
    },
  });
}

/**
 * Counts the round trips that follow one another. Answers are held back until the caller has nothing left to do
 * without them, as on a very slow link, so the count does not depend on timing.
 */
export function countingRoundTrips(remote: Workspace): { workspace: Workspace; take(): number } {
  let [trips, busy, calls] = [0, 0, 0];
  const held: (() => void)[] = [];
  const releaseIfQuiet = async (): Promise<void> => {
    const before = calls;
    for (let turn = 0; turn < QUIET_TURNS; turn++) await nextTurn();
    if (busy > 0 || calls !== before || held.length === 0) return;
    trips++;
    for (const release of held.splice(0)) release();
  };
  const here: Exchange = (send) => {
    calls++;
    busy++;
    return send().finally(() => {
      busy--;
      void releaseIfQuiet();
    });
  };
  const there: Exchange = (send) => here(send).finally(() => new Promise<void>((resolve) => held.push(resolve)));
  // Undo goes through `unconfined`, which on a target is the same files.
  const more = {
    host: remote.host && intercepted(remote.host, here),
    unconfined: intercepted(remote.unconfined, there),
  };
  return {
    workspace: intercepted(remote, there, more),
    take(): number {
      const count = trips;
      trips = 0;
      return count;
    },
  };
}
