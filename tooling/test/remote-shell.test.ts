// What only a shell on another machine has to get through. The projects `ssh` and `container` run its other suites.
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ToolRegistry } from "@gaia/core";
import { containerTarget, openRemote, sshTarget } from "@gaia/remote";
import { needsPrograms, processesMatching, SSHD, sh, startContainer, startSshd, tempFolder } from "@gaia/test-kit";
import { shellTools } from "@gaia/tools-bash";
import { describe, expect, it, onTestFinished } from "vitest";

async function toolsOn(target, { bin = "/nonexistent" } = {}, options = {}) {
  const workspace = await openRemote(target, { env: { PATH: `${bin}:${process.env.PATH}` }, ...options });
  const registry = new ToolRegistry({ tools: shellTools(), workspace });
  const close = () => registry.close().then(() => workspace.close());
  onTestFinished(close);
  const call = (name, args = {}, more = {}) => registry.call(name, args, { approved: true, ...more });
  const run = (command, more = {}) => call("bash_execute", { command }, more);
  /** Does something once the command has printed `ready`. */
  const runThen = (command, act, more = {}) =>
    run(command, { onOutput: (_, text) => text.includes("ready") && act(), ...more });
  return { workspace, close, call, run, runThen };
}

async function overSsh(context, options = {}) {
  needsPrograms(context, "ssh", SSHD, "pgrep");
  const server = await startSshd();
  onTestFinished(server.stop);
  const root = tempFolder();
  const tools = await toolsOn(sshTarget(`test-host:${root}`), server, options);
  const client = Number(sh("/", `pgrep -P ${process.pid} -f -- '-F ${server.config}'`));
  return { ...tools, server, root, signalClient: (signal) => process.kill(client, signal) };
}

let sleeps = 0;
const uniqueSleep = () => `sleep ${800 + ++sleeps}.${process.pid}`;

describe("a dropped link", () => {
  it.for(["SIGKILL", "SIGSTOP"])(
    "(%s) is reported, and the next command has the last state",
    async (signal, context) => {
      const { run, runThen, call, root, signalClient } = await overSsh(context, { silenceMs: 8000 });
      const sleep = uniqueSleep();
      await run(`mkdir d; cd d; K=7; f() { echo "f $K"; }; (env -i ${sleep} &)`);
      await call("bash_background", { command: sleep });
      const cut = await runThen(`echo ran >>../log; cd /; K=8; echo ready; ${sleep}`, () => signalClient(signal));
      expect(cut).toMatchObject({ ok: false, data: { stopped: "dropped", stdout: "ready\n", timed_out: false } });
      expect(cut.text).toMatch(/link to test-host \(ssh\) dropped.*not sent again/);

      const next = await run("f; pwd; cat ../log");
      expect(next.data.stdout).toBe(`f 7\n${root}/d\nran\n`);
      expect(next.text).toContain("ended all background jobs");
      expect((await run("true")).data.notes).toBeUndefined();
      expect((await call("process_list")).data.jobs).toMatchObject([{ state: "exited" }]);
      await expect.poll(() => processesMatching(sleep)).toEqual([]);
    },
  );

  it("between commands is told once, even if a job is started first", async (context) => {
    const { run, call, workspace, signalClient } = await overSsh(context);
    await run("K=7");
    const { lost } = await workspace.pipes();
    signalClient("SIGKILL");
    await expect.poll(() => lost.aborted).toBe(true);
    await call("bash_background", { command: "echo job $K" });
    await expect.poll(async () => (await call("process_list")).data.jobs).toMatchObject([{ output: "job 7\n" }]);
    expect((await run("echo $K")).text).toMatch(/^7\n\[The link had dropped/);
  });

  it("keeps the state for as long as the target cannot be reached", async (context) => {
    const { run, runThen, server, root, signalClient } = await overSsh(context);
    await run("K=7");
    await runThen("echo ready; sleep 600", () => signalClient("SIGKILL"));
    const config = readFileSync(server.config);
    appendFileSync(server.config, "User nobody-here\n");
    expect((await run("touch never")).text).toContain("Cannot reach test-host (ssh), so nothing was run");
    writeFileSync(server.config, config);
    expect((await run("echo $K")).data.stdout).toBe("7\n");
    expect(existsSync(join(root, "never"))).toBe(false);
  });

  it("is not passed off as a successful cancel", async (context) => {
    const { runThen, signalClient } = await overSsh(context, { silenceMs: 5000 });
    const stop = new AbortController();
    const cancel = () => signalClient("SIGSTOP") && stop.abort();
    expect((await runThen("echo ready; sleep 600", cancel, { signal: stop.signal })).data.stopped).toBe("dropped");
  });
});

it("stops a command, and keeps its changes, over a link that stalls meanwhile", async (context) => {
  const { run, runThen, signalClient } = await overSsh(context);
  const stop = new AbortController();
  const cancel = () => {
    if (stop.signal.aborted) return;
    signalClient("SIGSTOP");
    stop.abort();
    setTimeout(() => signalClient("SIGCONT"), 4000);
  };
  expect((await runThen("K=7; yes ready", cancel, { signal: stop.signal })).data.stopped).toBe("abort");
  expect((await run("echo $K")).text).toBe("7");
});

it("needs few programs in a container, survives the loss of its files, and leaves nothing", async (context) => {
  needsPrograms(context, "podman", "runc", "busybox");
  const box = await startContainer({ without: ["ps", "find", "awk", "setsid", "stty", "grep", "sed"] });
  onTestFinished(box.stop);
  const { run, call, close } = await toolsOn(containerTarget("test-box"), box);
  const [job, stopped] = [uniqueSleep(), uniqueSleep()];
  await run("K=7");
  await call("bash_background", { command: job });
  expect((await call("bash_execute", { command: `${stopped} & wait`, timeout_ms: 500 })).data.timed_out).toBe(true);
  expect((await run("rm -rf /tmp/*; echo gone")).text).toBe("gone");
  expect((await run("echo $K")).text).toBe("7");
  expect([processesMatching(job), processesMatching(stopped)]).toEqual([[job], []]);

  expect((await run("rm -rf /tmp/* /dev/shm/*; K=8; echo gone")).text).toBe("gone");
  expect((await run("echo $K >>/log; cat /log")).text).toMatch(/^8\n\[The shell had to be restarted/);
  await run(`(env -i ${job} &)`);
  await close();
  expect([processesMatching(job), readdirSync(join(box.rootfs, "tmp"))]).toEqual([[], []]);
  expect(sh("/", `${box.bin}/podman exec test-box ls -A /dev/shm`)).toBe("");
});

describe("commands run when every temporary folder", () => {
  const FILL = "for d in /tmp /var/tmp /dev/shm /run; do cat /dev/zero >$d/fill; done 2>/dev/null";
  it.for([
    ["is full", FILL, ":"],
    ["fills up", ":", FILL],
    ["but the last turns read-only", ":", "mount -o remount,ro,bind /dev/shm; mount -o remount,ro,bind /tmp"],
  ])("%s", async ([, before, during], context) => {
    needsPrograms(context, "bwrap", "mount");
    const disks = ["/tmp", "/var/tmp", "/dev/shm", "/run"].flatMap((path) => ["--size", "65536", "--tmpfs", path]);
    const machine = ["--unshare-user", "--uid", "0", "--cap-add", "ALL", "--dev-bind", "/", "/", "--chdir", "/"];
    const transport = ["bwrap", ...machine, ...disks, "sh", "-c", `${before}; exec "$@"`, "sh"];
    const { run, call } = await toolsOn({ id: "small", label: "small", transports: () => [transport] });
    await run("K=7");
    await run(during);
    expect((await run(`: ${"x".repeat(100_000)}; echo long $K`)).data.stdout).toBe("long 7\n");
    expect((await run("exit 3")).data.exit_code).toBe(3);
    await call("bash_background", { command: "echo job $K" });
    await expect.poll(async () => (await call("process_list")).data.jobs).toMatchObject([{ output: "job 7\n" }]);
    expect((await run("echo short $K")).data.stdout).toBe("short 7\n");
  });
});
