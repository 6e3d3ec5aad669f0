import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { HostWorkspace, type Intent, type SystemInfo, type ToolContext, ToolRegistry } from "@gaia/core";
import { cleanEnvironment, tempFolder } from "@gaia/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { writtenPaths } from "../src/analysis/written-paths.ts";
import { checkDenyRules, Shell, shellTools } from "../src/index.ts";
import { bashVersion, findBash } from "../src/shell/find-bash.ts";
import { ChildOutput } from "../src/shell/local/child-output.ts";
import { GitBashGroups } from "../src/shell/local/git-bash-groups.ts";

class WindowsWithoutGit extends HostWorkspace {
  override get system(): SystemInfo {
    return { ...super.system, platform: "win32" };
  }
}

test("a command for cmd.exe is never taken to only read, and no rule covers it", async () => {
  const workspace = new WindowsWithoutGit({ root: tempFolder(), env: {} });
  const intents: Intent[] = [];
  const approve = async ({ intent }) => ({ allow: intents.push(intent) < 0 });
  const registry = new ToolRegistry({ tools: shellTools(), workspace, approve });
  onTestFinished(() => registry.close());
  // To bash this prints some text. To cmd.exe, single quotes mean nothing.
  const command = "echo '& DEL.exe notes.txt &'";
  await registry.call("bash_execute", { command });
  expect(intents).toMatchObject([{ scopes: [[]], whyNoRule: expect.stringContaining("Git for Windows") }]);
  expect(intents[0]?.onlyReads).toBeUndefined();
  const context = { workspace, state: registry.state } as ToolContext;
  expect(await checkDenyRules(command, ["run:del"], context)).toMatchObject({ denied: { rule: "run:del" } });
  expect(await checkDenyRules("dir", ["run:del"], context)).toEqual({
    unseen: ["cmd.exe"],
    mayWrite: [{ path: join(workspace.root, "dir"), tree: false }],
  });
});

test("the files that a command writes are found under each of Git Bash's spellings", () => {
  const place = { cwd: "C:\\work", home: "C:\\me", gitBash: { root: "C:\\Git", temporary: "C:\\Temp" } };
  const command = "echo >/d/a >E:/b >'..\\c' >~/d >/tmp/e >/proc/cygdrive/c/f";
  expect(writtenPaths(command, place)).toEqual(["D:\\a", "E:\\b", "C:\\c", "C:\\me\\d", "C:\\Temp\\e"]);
});

test("the line on which Git Bash names its group is kept out of the output", async () => {
  const pipe = Object.assign(new PassThrough(), { unref: () => {} });
  const seen: string[] = [];
  new ChildOutput(pipe as unknown as Socket, (line) => seen.push(`group ${line}`)).attach((chunk) =>
    seen.push(`${chunk}`),
  );
  for (const piece of ["12", "34\none", "\ntwo\n"]) pipe.write(piece);
  await once(pipe.end(), "end");
  expect(seen).toEqual(["group 1234", "one", "\ntwo\n"]);
});

test.skipIf(process.platform === "win32")("a group gets its signal, and the rest end with the shell", async () => {
  const groups = new GitBashGroups("/bin/bash");
  const [first, second] = [1, 2].map(() => spawn("sleep", ["60"], { detached: true, stdio: "ignore" }));
  onTestFinished(() => void [first.kill(), second.kill()]);
  for (const { pid } of [first, second]) groups.add(pid as number);
  groups.signal(first.pid as number, "KILL");
  expect(await once(first, "exit")).toEqual([null, "SIGKILL"]);
  expect(second.signalCode).toBeNull();
  groups.close();
  expect(await once(second, "exit")).toEqual([null, "SIGTERM"]);
});

test("bash's version is read from its file", async () => {
  const workspace = new HostWorkspace({ root: tempFolder(), env: cleanEnvironment() });
  const bash = (await findBash(workspace)) as string;
  const { stdout } = await workspace.run([bash, "--version"]);
  expect(stdout).toContain(`version ${await bashVersion(bash)}(`);
});

test.skipIf(process.platform === "win32")("a bash that is too old is named, with the version needed", async () => {
  const bin = tempFolder({ bash: "@(#)Bash version 3.1.17(1) release GNU" });
  chmodSync(join(bin, "bash"), 0o755);
  const shell = new Shell(new HostWorkspace({ root: tempFolder(), env: { PATH: bin } }));
  onTestFinished(() => shell.close());
  await expect(shell.run("true")).rejects.toThrow(`need bash 3.2 or later, and ${bin}/bash is 3.1.17`);
});
