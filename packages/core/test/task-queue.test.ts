import { getEventListeners } from "node:events";
import { setImmediate as nextTick } from "node:timers/promises";
import { expect, it } from "vitest";
import { TaskQueue } from "../src/index.ts";

it.each([1, 3])("starts tasks in order, %i at a time, and goes on after one that throws", async (concurrency) => {
  const queue = new TaskQueue(concurrency);
  const { signal } = new AbortController();
  const started = [];
  let [running, most] = [0, 0];
  const task = async (index) => {
    started.push(index);
    most = Math.max(most, ++running);
    await nextTick();
    running--;
    if (index === 1) throw new Error("failed");
    return index;
  };
  const results = [0, 1, 2, 3, 4].map((index) => queue.add(() => task(index), signal).catch((error) => error.message));
  expect(queue.busy).toBe(true);
  expect(await Promise.all(results)).toEqual([0, "failed", 2, 3, 4]);
  expect({ started, most, busy: queue.busy }).toEqual({ started: [0, 1, 2, 3, 4], most: concurrency, busy: false });
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

it("rejects a waiting task at once when it is aborted, and lets a running one keep its slot", async () => {
  const queue = new TaskQueue();
  const stop = new AbortController();
  const ran = [];
  let finish = (_value) => {};
  const first = queue.add(() => new Promise((resolve) => (finish = resolve)), stop.signal);
  const aborted = queue.add(() => ran.push("aborted"), stop.signal);
  const last = queue.add(() => ran.push("last"));
  await nextTick();
  stop.abort(new Error("stopped"));
  await expect(aborted).rejects.toThrow("stopped");
  await expect(queue.add(() => ran.push("late"), stop.signal)).rejects.toThrow("stopped");
  expect(ran).toEqual([]);
  finish("done");
  expect(await first).toBe("done");
  await last;
  expect(ran).toEqual(["last"]);
});
