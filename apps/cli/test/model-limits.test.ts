import { machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

describe("a model that goes silent in mid-reply", () => {
  const silent = { replies: () => ({ text: "Half", finish: "never", keepAlive: "comment" }) };

  it.for([["--print"], ["--code"], ["--json-events"]])("ends %s with an error, after one request", async ([mode]) => {
    const { run, lemonade } = await machine({ ...silent, env: { GAIA_STALL_TIMEOUT: "2" } });
    const { code, stdout, stderr } = await run([mode, "hi"]);
    expect([code, lemonade.chats.length]).toEqual([1, 1]);
    expect(stdout + stderr).toMatch(/silent in mid-reply for 2 s.*GAIA_STALL_TIMEOUT/);
    expect(stdout).not.toContain("Half");
  });

  it("has a limit that is a number of seconds", async () => {
    const { run } = await machine({ env: { GAIA_STALL_TIMEOUT: "2m" } });
    const { code, stderr } = await run(["-p", "hi"]);
    expect(code).not.toBe(0);
    expect(stderr).toMatch(/GAIA_STALL_TIMEOUT.*seconds/);
  });
});

describe("a download under --yes", () => {
  const large = { models: [{ id: "Large-GGUF", downloaded: false, size: 60 }], replies: ["Hello."] };
  const args = ["-p", "--yes", "--model", "Large-GGUF", "hi"];

  it("shows its size first", async () => {
    const { run } = await machine({ ...large, freeBytes: 100e9 });
    const stderr = expect.stringMatching(/download of 60\.00 GB.*100\.00 GB free.*Downloading/s);
    expect(await run(args)).toEqual({ code: 0, stdout: "Hello.\n", stderr });
  });

  it("is refused if it does not fit", async () => {
    const { run, lemonade } = await machine({ ...large, freeBytes: 20e9 });
    const stderr = expect.stringMatching(/needs 60\.00 GB.*20\.00 GB free/);
    expect(await run(args)).toEqual({ code: 1, stdout: "", stderr });
    expect(lemonade.downloads).toEqual([]);
  });
});
