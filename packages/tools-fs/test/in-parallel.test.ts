import { setImmediate as tick } from "node:timers/promises";
import { expect, it } from "vitest";
import { inParallel } from "../src/search/in-parallel.ts";

it("runs items that are added meanwhile side by side too, sixteen at most, and each once", async () => {
  const [items, done] = [[1], []];
  let [running, most] = [0, 0];
  await inParallel(items, undefined, async (item) => {
    most = Math.max(most, ++running);
    await tick();
    if (item < 64) items.push(2 * item, 2 * item + 1);
    done.push(item);
    running--;
  });
  expect([most, done.sort((a, b) => a - b)]).toEqual([16, Array.from({ length: 127 }, (_, n) => n + 1)]);
});

it("starts nothing after an abort, and waits for what has started", async () => {
  const stop = new AbortController();
  let ended = 0;
  await inParallel(Array(100).fill(0), stop.signal, async () => {
    await tick();
    stop.abort();
    ended++;
  });
  expect(ended).toBe(16);
});

it("starts nothing after a failure, and passes it on", async () => {
  let started = 0;
  const run = inParallel(Array(100).fill(0), undefined, async () => {
    if (++started === 1) throw new Error("planted fault");
    await tick();
  });
  await expect(run).rejects.toThrow("planted fault");
  await tick();
  await tick();
  expect(started).toBe(16);
});
