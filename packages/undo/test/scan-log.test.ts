import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { ScanLog } from "../src/scan-log.ts";
import { coveredFolder } from "./folder.ts";

const entry = (size: number) => ({ kind: "file", mode: 0o644, uid: 0, gid: 0, ino: 1, size, mtime: 1, ctime: 1 });
const scan = (sizes: Record<string, number>) =>
  new Map(Object.entries(sizes).map(([path, size]) => [path, entry(size)]));
const read = (entries) => Object.fromEntries([...entries].map(([path, { size }]) => [path, size]));

it("gives back the latest scan and every pinned one, whichever agent saved them", () => {
  // The long names make the log start afresh now and then.
  const name = fc.constantFrom("a", "b", "\xfc\n", "c".repeat(20_000), "\xe9".repeat(20_000));
  const step = fc.tuple(fc.dictionary(name, fc.nat(2)), fc.nat(1));
  const property = fc.property(fc.array(step, { minLength: 1, maxLength: 12 }), (steps) => {
    const folder = tempFolder();
    const open = () => new ScanLog(join(folder, "log"));
    const agents = [open(), open()];
    for (const [number, [sizes, agent]] of steps.entries()) {
      agents[agent].save(scan(sizes));
      mkdirSync(join(folder, `${number}`));
      agents[agent].pin(join(folder, `${number}`));
      for (const log of [agents[agent], open()]) expect(read(log.latest())).toEqual({ ...sizes });
    }
    for (const [number, [sizes, agent]] of steps.entries()) {
      expect(read(agents[agent].pinned(join(folder, `${number}`)))).toEqual({ ...sizes });
    }
  });
  fc.assert(property, { seed: 20_261_225, numRuns: 40 });
});

it("grows by what changed, and only so far", () => {
  const path = join(tempFolder(), "log");
  const log = new ScanLog(path);
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`file-${n}`, 0]));
  const sizes = [0, 0, ...Array.from({ length: 1000 }, (_, n) => n + 1)].map((size) => {
    log.save(scan({ ...files, changing: size }));
    return statSync(path).size;
  });
  expect(sizes[1]).toBe(sizes[0]);
  expect(sizes[2] - sizes[1]).toBeLessThan(200);
  expect(Math.max(...sizes)).toBeLessThan(sizes[0] + 66_000);
});

it("loses no open turn to a line that another agent left half written", async () => {
  const { checkpoints, restarted, turn, store, sh } = await coveredFolder("echo a > a");
  await checkpoints.begin("open");
  sh(`echo b > a; printf '{"rows":[' >> '${store}'/v2/*/scans/*`);
  await turn("true", restarted());
  await checkpoints.undo();
  expect(sh("cat a")).toBe("a\n");
});

it("does not take an earlier scan for the one that a power cut lost", async () => {
  const { checkpoints, turn, store, sh } = await coveredFolder("echo a > a");
  await turn("true");
  sh("echo mine > a");
  await checkpoints.begin("open");
  sh(`cd '${store}'/v2/*/scans; truncate -s "$(head -n 1 * | wc -c)" *`);
  expect((await checkpoints.undo())?.warnings).toEqual([
    "Some of it has no checkpoint, because its checkpoint is damaged.",
  ]);
  expect(sh("cat a")).toBe("mine\n");
});
