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

describe("a download, when the input is piped", () => {
  const absent = { models: [{ id: "Large-GGUF", downloaded: false, size: 6 }], replies: () => "Hello." };
  const args = ["--model", "Large-GGUF"];

  it.for(["y", "yes", "1", "a"])("does not start on the %s that was meant for an approval", async (answer) => {
    const { run, lemonade } = await machine(absent);
    const { code, stderr } = await run(args, { stdin: `make a file\n${answer}\n` });
    expect([code, lemonade.downloads, stderr.match(/only the answer `download`/g).length]).toEqual([1, [], 1]);
    expect(stderr).toContain("--yes agrees");
  });

  it("starts on the answer `download`", async () => {
    const { run, lemonade } = await machine(absent);
    const { code, stdout } = await run(args, { stdin: "hi\ndownload\n" });
    expect([code, stdout, lemonade.downloads.length]).toEqual([0, "Hello.\n", 1]);
  });

  it("leaves a line that is not an answer to be run next", async () => {
    const { run, lemonade } = await machine(absent);
    const { stdout } = await run(args, { stdin: "hi\n/run echo next\n" });
    expect([stdout, lemonade.downloads]).toEqual(["next\n", []]);
  });

  it("is not offered by the full screen, where a later line could accept it", async () => {
    const { child, output } = (await machine(absent)).start([...args, "--tui"], {
      stdin: null,
      env: { COLUMNS: "300" },
    });
    child.stdin.write("make a file\n");
    await expect.poll(() => output.stdout, { timeout: 30_000 }).toMatch(/agrees|Confirm/);
    expect(output.stdout).not.toContain("Confirm");
  });
});
