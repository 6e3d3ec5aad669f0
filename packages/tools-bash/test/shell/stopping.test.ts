import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cleanEnvironment, needsPrograms, processesMatching, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { implementations, isRemote, startShell, uniqueSleep } from "./implementations.ts";

/** The container's BusyBox has no nohup. */
const NOHUP = inject("workspace") === "container" ? `sh -c 'trap "" HUP; exec /usr/bin/env "$@"' sh` : "nohup";
const escapes = (sleep) =>
  `${NOHUP} ${sleep} >/dev/null 2>&1 & (setsid ${sleep} &); (env -i ${sleep} &); (${sleep}; :) &`;

describe.for(implementations)("stopping, $name", (kind) => {
  test("a timeout kills the command's whole tree and nothing else", async (context) => {
    needsPrograms(context, "setsid");
    const { run, stdout, root } = await startShell(context, kind);
    const [earlier, own] = [uniqueSleep(), uniqueSleep()];
    await run(`${escapes(earlier.command)} (until [ -e go ]; do sleep 0.02; done; ${earlier.command}; :) &`);
    const stubborn = `bash -c 'trap "" TERM INT; ${own.command}; touch late' & wait`;
    const { data, text } = await run(`touch go; echo partial; ${escapes(own.command)} ${stubborn}`, 1000);
    expect(data).toMatchObject({ stdout: "partial\n", exit_code: -1, timed_out: true });
    expect(text).toMatch(/Timed out after 1000 ms.*timeout_ms.*bash_background/);
    expect(own.count()).toBe(0);
    await expect.poll(earlier.count).toBe(5);
    expect(await stdout("echo next")).toBe("next\n");
    expect(existsSync(join(root, "late"))).toBe(false);
  });

  test("whatever a command is doing, it can be stopped, and the rest of it never runs", async (context) => {
    const { run, stdout, interrupt } = await startShell(context, kind);
    await run("K=7; mkdir d; cd d; mkfifo ../pipe");
    for (const command of [
      'trap "" INT TERM; echo ready; while :; do :; done',
      'trap "" INT TERM USR2; echo ready; while :; do :; done',
      "echo ready; while :; do sleep 600; done",
      `bash -c 'trap "exit 0" INT TERM; echo ready; sleep 600 & wait'`,
      `touch "x$(trap '' INT TERM; echo ready >&2; sleep 600)"`,
      `( bash -c 'trap "exit 0" INT TERM; echo ready; sleep 600 & wait'; touch inner )`,
      "echo ready; read x <../pipe",
      "f() { echo ready; sleep 600 | cat; touch inner; }; f",
      "echo ready; exec sleep 600",
    ]) {
      const result = await interrupt(`${command}; touch after\ntouch below`);
      expect(result.data, command).toMatchObject({ stopped: "abort", code: "cancelled", timed_out: false });
      expect(result.text, command).toContain("ready");
      expect(await stdout("ls; echo $K ${PWD##*/}"), command).toBe("7 d\n");
    }
  });

  test("a stopped command keeps the changes that it had made, and may clean up", async (context) => {
    const { stdout, interrupt } = await startShell(context, kind);
    await interrupt(`made=1; bash -c 'trap ": >tidy; exit" INT TERM; echo ready; while :; do :; done'`);
    expect(await stdout("echo $made *")).toBe("1 tidy\n");
  });

  test("a busy loop that ignores signals times out", async (context) => {
    const { run, stdout } = await startShell(context, kind);
    await run("K=7");
    const { data } = await run('echo partial; trap "" INT TERM; while :; do :; done', 1000);
    expect(data).toMatchObject({ stdout: "partial\n", timed_out: true });
    expect(await stdout("echo $K")).toBe("7\n");
  });

  test("commands that race their timeouts lose no state and mix no output", async (context) => {
    const { run } = await startShell(context, kind);
    await run("K=7");
    for (let round = 0; round < 30; round++) {
      const { data } = await run(`sleep 0.00${round % 7}; echo ${round}`, 1 + (round % 9));
      expect(data.timed_out ? ["", `${round}\n`] : [`${round}\n`]).toContain(data.stdout);
      expect((await run("echo $K")).data).toMatchObject({ stdout: "7\n", stderr: "", exit_code: 0 });
    }
  });

  test("a timeout that comes while a large state is being restored loses none of it", async (context) => {
    const { run, stdout } = await startShell(context, kind);
    await run("for i in {1..1500}; do declare A$i=1; done; K=7");
    for (const timeout of [3, 5, 7, 10, 15, 25]) await run("sleep 5", timeout);
    expect(await stdout("echo $K")).toBe("7\n");
  });

  test("background processes outlive an exit of the shell, but not the conversation", async (context) => {
    needsPrograms(context, "setsid");
    const { run, registry, workspace } = await startShell(context, kind);
    const sleep = uniqueSleep();
    await run(`${escapes(sleep.command)} exit`);
    await run("true");
    await expect.poll(sleep.count).toBe(4);
    const scratch = await workspace.scratch();
    await registry.close();
    expect(sleep.count()).toBe(0);
    expect(processesMatching(`${scratch}/shell-`)).toEqual([]);
    expect(readdirSync(scratch).filter((name) => name.startsWith("shell-"))).toEqual([]);
  });

  test("shells that close together each end their own processes, and no neighbour's", async (context) => {
    needsPrograms(context, "setsid");
    const [idle, busy, staying] = await Promise.all([1, 2, 3].map(() => startShell(context, kind)));
    const [doomed, spared] = [uniqueSleep(), uniqueSleep()];
    await Promise.all([idle.run("true"), busy.run(escapes(doomed.command)), staying.run(escapes(spared.command))]);
    await expect.poll(() => [doomed.count(), spared.count()]).toEqual([4, 4]);
    const scratch = await idle.workspace.scratch();
    await Promise.all([idle.registry.close(), busy.registry.close()]);
    expect([doomed.count(), spared.count()]).toEqual([0, 4]);
    expect(processesMatching(`${scratch}/shell-`)).toEqual([]);
  });

  test.for(["is killed", "never closes its shell"])(
    "no process or file outlives an agent that %s",
    async (fate, context) => {
      needsPrograms(context, "setsid", ...(kind.wrapped ? ["bwrap"] : []));
      const sleep = uniqueSleep();
      const TMPDIR = tempFolder();
      const command = `${isRemote ? "readlink /proc/$$/fd/2 >fifo;" : ""} ${escapes(sleep.command)} until [ -e go ]; do sleep 0.02; done`;
      const root = tempFolder();
      const remote = isRemote && { kind: inject("workspace"), ...inject("machine") };
      const task = { pty: kind.pty, wrapped: kind.wrapped || inject("workspace") === "sandbox", root, command, remote };
      const script = fileURLToPath(new URL("agent.ts", import.meta.url));
      const agent = spawn(process.execPath, ["--conditions=@gaia/source", "--import=tsx", script], {
        env: cleanEnvironment({ TMPDIR, TSX_DISABLE_CACHE: "1", TASK: JSON.stringify(task) }),
        stdio: "inherit",
      });
      onTestFinished(() => void agent.kill("SIGKILL"));
      await expect.poll(sleep.count, { timeout: 50_000 }).toBe(4);
      if (fate === "is killed") agent.kill("SIGKILL");
      else mkdirSync(join(root, "go"));
      expect(await once(agent, "exit")).toEqual(fate === "is killed" ? [null, "SIGKILL"] : [0, null]);
      await expect.poll(() => [sleep.count(), processesMatching(TMPDIR)]).toEqual([0, []]);
      expect(readdirSync(TMPDIR).filter((name) => name.startsWith("gaia-"))).toEqual([]);
      if (!isRemote) return;
      const [folder, workspace] = [dirname(readFileSync(join(root, "fifo"), "utf8")), await testWorkspace(root)];
      expect(folder).toMatch(/\/gaia-\w+$/);
      await expect.poll(() => workspace.stat(folder)).toBeUndefined();
    },
  );
});
