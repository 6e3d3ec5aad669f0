import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { nextProcessTable } from "../../src/shell/local/process-table.ts";

test("those who ask together share one reading of the processes, which is never older than the question", async () => {
  const earlier = await nextProcessTable();
  const first = nextProcessTable();
  const child = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const second = await nextProcessTable();
  expect(second).toBe(await first);
  expect(second).not.toBe(earlier);
  expect(second.map(({ pid }) => pid)).toContain(child.pid);
});
