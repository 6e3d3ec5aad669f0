import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { withWriteLock } from "../src/index.ts";

const HOLDER = `
const [module, path, platform] = process.argv.slice(1);
const { withWriteLock } = await import(module);
Object.defineProperty(process, "platform", { value: platform });
await withWriteLock(path, () => new Promise(() => { console.log("held"); setInterval(() => {}, 1000); }));`;

describe.each([...new Set([process.platform, "darwin"])])("the write lock, as on %s", (platform) => {
  it("keeps out other processes, under any name of the file, until its holder is killed", async () => {
    const root = tempFolder({ f: "", other: "" });
    sh(root, "ln f twin");
    vi.stubEnv("TMPDIR", tempFolder());
    const module = new URL("../src/workspace/write-lock.ts", import.meta.url).href;
    const args = ["--import=tsx", "--input-type=module", "-e", HOLDER, module, join(root, "f"), platform];
    const holder = spawn(process.execPath, args, { cwd: import.meta.dirname });
    const faked = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
    onTestFinished(() => {
      holder.kill("SIGKILL");
      faked.mockRestore();
      vi.unstubAllEnvs();
    });
    await once(holder.stdout, "data");

    const take = (name, options = {}) => withWriteLock(join(root, name), async () => "taken", options);
    await expect(take("twin", { patienceMs: 0 })).rejects.toThrow("another program has been writing it");
    await expect(take("f", { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
    expect(await take("other", { patienceMs: 0 })).toBe("taken");
    const waiting = take("f");
    holder.kill("SIGKILL");
    expect([await waiting, readdirSync(root)]).toEqual(["taken", ["f", "other", "twin"]]);
  });
});

it("is released when its task fails", async () => {
  const path = join(tempFolder(), "f");
  await expect(withWriteLock(path, () => Promise.reject(new Error("failed")))).rejects.toThrow("failed");
  expect(await withWriteLock(path, async () => "taken", { patienceMs: 0 })).toBe("taken");
});
