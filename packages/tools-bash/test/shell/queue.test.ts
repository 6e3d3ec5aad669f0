import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { implementations, startShell } from "./implementations.ts";

const UNTIL_GO = "until [ -e go ]; do sleep 0.02; done";

describe.for(implementations)("the queue, $name", (kind) => {
  test("a command whose time runs out behind another never runs, and says so", async (context) => {
    const { run, root } = await startShell(context, kind);
    const [first, late, patient] = [run(`${UNTIL_GO}; echo first`), run("touch ran", 50), run("echo patient")];
    const { data, text } = await late;
    expect(data).toMatchObject({ timed_out: true, stopped: "timeout", exit_code: -1, stdout: "" });
    expect(text).toContain("never ran");
    expect(text).not.toContain("killed");
    writeFileSync(join(root, "go"), "");
    expect([(await first).text, (await patient).text]).toEqual(["first", "patient"]);
    expect(existsSync(join(root, "ran"))).toBe(false);
  });

  test("a command that had to wait gets only the rest of its time", async (context) => {
    const { run } = await startShell(context, kind);
    await run("true");
    const [, second] = await Promise.all([run("sleep 1"), run("sleep 1.5", 2000)]);
    expect(second.data.timed_out).toBe(true);
    expect(second.text).toContain("an earlier command");
  });
});
