import { readdirSync } from "node:fs";
import { needsPrograms } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { implementations, isBash3, needsInShell, startShell, uniqueSleep } from "./implementations.ts";

describe.for(implementations)("jobs, $name", (kind) => {
  const start = async (context) => {
    const shell = await startShell(context, kind);
    const background = async (command) => (await shell.call("bash_background", { command })).data.pid;
    const job = async (pid) => (await shell.call("process_list")).data.jobs.find((each) => each.pid === pid);
    return { ...shell, background, job };
  };

  test("a job starts with the shell's state, changes none of it, and leaves its output and exit code", async (context) => {
    const { run, stdout, background, job, call, root } = await start(context);
    await run("mkdir d; cd d; K=7; say() { echo said $1; }; alias tell=say");
    const pid = await background("tell $K; pwd >&2; until [ -e go ]; do sleep 0.02; done; cd /; K=8; exit 3");
    await expect
      .poll(() => job(pid))
      .toMatchObject({ state: "running", exit_code: null, output: `said 7\n${root}/d\n` });
    await run("touch go; wait");
    await expect.poll(() => job(pid)).toMatchObject({ state: "exited", exit_code: 3 });
    expect((await call("process_list", { filter: "TELL $k" })).text).toMatch(
      /^Job \d+, exited with code 3: tell.*\nsaid 7/,
    );
    expect(await stdout("echo $K $PWD")).toBe(`7 ${root}/d\n`);
  });

  test("the end of a job's long UTF-16 output is text", async (context) => {
    const { background, job } = await start(context);
    const pid = await background(String.raw`printf '\377\376'; printf 'o\0k\0\n\0%.0s' {1..5000}`);
    await expect.poll(() => job(pid)).toMatchObject({ state: "exited" });
    expect((await job(pid)).output).toMatch(/left out \.\.\.\]\n[ok\n]{8000,}$/);
  });

  test("killing the reported pid stops the job and all that it started, and no other", async (context) => {
    needsPrograms(context, "setsid");
    const { run, background, job, call } = await start(context);
    const [own, other] = [uniqueSleep(), uniqueSleep()];
    const pid = await background(`(setsid ${own.command} &); (env -i ${own.command} &); ${own.command} | cat`);
    await background(`${other.command} &`);
    await expect.poll(own.count).toBe(3);
    expect((await run(`kill ${pid}`)).data.exit_code).toBe(0);
    await expect.poll(() => job(pid)).toMatchObject({ state: "exited", exit_code: 143 });
    expect([own.count(), other.count()]).toEqual([0, 1]);

    const { processes } = (await call("process_list", { filter: other.command })).data;
    expect(processes).toEqual([{ pid: expect.any(Number), command: other.command }]);
    await run(`kill ${processes[0].pid}`);
    await expect.poll(other.count).toBe(0);
  });

  test("a job survives timeouts and exits of the shell, and ends with the conversation", async (context) => {
    const { run, background, job, registry, root } = await start(context);
    const sleep = uniqueSleep();
    const pid = await background(`${sleep.command}; touch next`);
    await run("sleep 600", 50);
    await run("exit");
    await run("kill -9 $$");
    await run("kill -9 0");
    expect(await job(pid)).toMatchObject({ state: "running" });
    await expect.poll(sleep.count).toBe(1);
    await registry.close();
    expect([sleep.count(), readdirSync(root)]).toEqual([0, []]);
  });

  test("a daemon outlives the job that started it", async (context) => {
    const { background, job } = await start(context);
    const sleep = uniqueSleep();
    const pid = await background(`(${sleep.command} &)`);
    await expect.poll(() => job(pid)).toMatchObject({ exit_code: 0 });
    await expect.poll(sleep.count).toBe(1);
  });

  test("the log is bounded and keeps the latest", async (context) => {
    const { background, job } = await start(context);
    const pid = await background("seq 200000");
    await expect.poll(() => job(pid)).toMatchObject({ exit_code: 0 });
    const { output } = await job(pid);
    expect(output).toMatch(/^\[\.\.\. \d+ bytes left out \.\.\.\]\n[\s\S]*\n200000\n$/);
    expect(output.length).toBeLessThan(17_000);
  });

  test("a job that cannot be parsed ends with bash's message", async (context) => {
    const { background, job } = await start(context);
    const pid = await background('echo "open');
    await expect
      .poll(() => job(pid))
      .toMatchObject({ exit_code: isBash3 ? 1 : 2, output: expect.stringContaining("unexpected EOF") });
  });

  test("the shell can reach a server that a job runs", async (context) => {
    needsInShell(context, "python3");
    const { background, job, stdout } = await start(context);
    const serve = "s = socket.create_server(('127.0.0.1', 0)); print(s.getsockname()[1]); s.accept()[0].send(b'hi')";
    const pid = await background(`python3 -uc "import socket; ${serve}"`);
    await expect.poll(async () => (await job(pid)).output).toMatch(/^\d+\n/);
    expect(await stdout(`cat </dev/tcp/127.0.0.1/${(await job(pid)).output}`)).toBe("hi");
  });
});
