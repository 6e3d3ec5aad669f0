import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { APPS, cleanEnvironment, tempFolder } from "@gaia/test-kit";
import { expect, test } from "vitest";

/** A copy of the built CLI that has never run. */
function installed() {
  const folder = tempFolder();
  cpSync(dirname(APPS.cli), folder, { recursive: true, filter: (path) => path !== join(dirname(APPS.cli), "cache") });
  const cache = join(folder, "cache");
  const env = cleanEnvironment();
  const run = (extra = {}) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [join(folder, basename(APPS.cli)), "--help"], {
      env: { ...env, ...extra },
      encoding: "utf8",
    });
    expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: expect.stringContaining("--print"), stderr: "" });
  };
  const entry = () => join(cache, readdirSync(cache, { recursive: true }).sort()[1] as string);
  return { cache, home: env.HOME, run, entry };
}

test("the first run leaves a cache beside the code, which the next one accepts", () => {
  const { home, run, entry } = installed();
  run();
  const written = statSync(entry()).mtimeMs;
  run();
  expect(statSync(entry()).mtimeMs).toBe(written);
  expect(readdirSync(home)).toEqual([]);
});

test("a cache that is cut short, or from another Node, is replaced", () => {
  const { cache, run, entry } = installed();
  run();
  truncateSync(entry(), 100);
  mkdirSync(join(cache, "zz-older"));
  run();
  expect(readdirSync(cache)).toHaveLength(1);
  expect(statSync(entry()).size).toBeGreaterThan(100);
});

test("an app runs as well where no cache can be written, or none is wanted", () => {
  const { cache, run } = installed();
  run({ NODE_DISABLE_COMPILE_CACHE: "1" });
  expect(existsSync(cache)).toBe(false);
  writeFileSync(cache, "not a folder");
  run();
});
