import { spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { needsPrograms, processesMatching, SSHD, sh, startContainer, startSshd, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { containerTarget, openRemote, podTarget, sshTarget } from "../src/index.ts";

async function sshd(context) {
  needsPrograms(context, "ssh", SSHD);
  const server = await startSshd();
  onTestFinished(server.stop);
  return server;
}

async function container(context, options) {
  needsPrograms(context, "podman", "runc", "busybox");
  const box = await startContainer(options);
  onTestFinished(box.stop);
  return box;
}

async function open({ bin }, target, options = {}) {
  const workspace = await openRemote(target, { env: { PATH: `${bin}:${process.env.PATH}` }, ...options });
  onTestFinished(() => workspace.close());
  return workspace;
}

/** The pid of the ssh that this test started. */
const clientOf = ({ config }) => Number(sh("/", `pgrep -P ${process.pid} -f -- '-F ${config}'`));

let sleeps = 0;
const uniqueSeconds = () => `${700 + ++sleeps}.${process.pid}`;

describe("naming a target", () => {
  it.each([
    [sshTarget, "root@db-1.example:/etc/a:b c", "ssh:root@db-1.example", "/etc/a:b c", ["--", "root@db-1.example"]],
    [sshTarget, "[::1]:~/x", "ssh:[::1]", "~/x", ["--", "::1"]],
    [containerTarget, "web_1", "container:web_1", undefined, ["docker", "exec", "-i", "web_1"]],
    [podTarget, "api-0", "pod:api-0", undefined, ["kubectl", "exec", "-i", "api-0", "--"]],
    [podTarget, "shop/api-0:/srv", "pod:shop/api-0", "/srv", ["-i", "--namespace", "shop", "api-0", "--"]],
  ])("%# reads %2$s", (parse, text, id, folder, end) => {
    const target = parse(text);
    expect([target.id, target.folder, target.transports({})[0].slice(-end.length)]).toEqual([id, folder, end]);
  });

  it.each(["", "-oProxyCommand=x", "a b", "a;b", "$(x)", "-u@h", "u@-h", ":/etc", "a\nb"])("refuses %j", (text) => {
    for (const parse of [sshTarget, containerTarget, podTarget]) expect(() => parse(text)).toThrow("does not name");
  });
});

describe("over ssh", () => {
  it("starts in the folder given, with the login's environment and none of ours", async (context) => {
    const server = await sshd(context);
    mkdirSync(join(server.home, "it's $here"));
    const env = { PATH: `${server.bin}:${process.env.PATH}`, OUR_SECRET: "x" };
    const workspace = await open(server, sshTarget("test-host:~/it's $here"), { env });
    expect(workspace).toMatchObject({ id: "ssh:test-host", root: join(server.home, "it's $here"), confined: false });
    expect(workspace.system).toMatchObject({ uid: process.getuid(), user: sh("/", "id -un").trim() });
    const { stdout } = await workspace.run(["env"]);
    expect(stdout).toContain(`HOME=${server.home}\n`);
    expect(stdout).not.toMatch(/OUR_SECRET|LC_ALL|TZ=/);
  });

  it.for([
    ["prints", "echo Welcome; printf 'no newline'; echo oops >&2"],
    ["runs another shell", "exec zsh -f"],
    ["runs a shell that reads ahead", "exec dash"],
    ["exports functions and options", "cat() { :; }; export -f cat; set -o noclobber; export SHELLOPTS IFS=x"],
  ])("works with a .bashrc that %s", async ([, text], context) => {
    needsPrograms(context, "zsh", "dash");
    const server = await sshd(context);
    writeFileSync(join(server.home, ".bashrc"), `${text}\n`);
    const workspace = await open(server, sshTarget("test-host"));
    expect(await workspace.run(["cat"], { stdin: "in" })).toMatchObject({ stdout: "in", stderr: "", exitCode: 0 });
  });

  it("passes over a RemoteCommand and a forced terminal, and goes through a jump host", async (context) => {
    const server = await sshd(context);
    appendFileSync(server.config, "Host inner\nProxyJump test-host\nRemoteCommand tmux attach\nRequestTTY force\n");
    const workspace = await open(server, sshTarget("inner"));
    expect((await workspace.run(["printf", "a\\nb"])).stdout).toBe("a\nb");
  });

  it("names the cause when the folder is missing or the host does not answer", async (context) => {
    const server = await sshd(context);
    await expect(open(server, sshTarget("test-host:/no/such"))).rejects.toThrow(
      "Cannot work on test-host (ssh): cannot enter /no/such: no such file or directory.",
    );
    await expect(open(server, sshTarget("nobody-here@test-host"))).rejects.toThrow(/Cannot reach.*Permission denied/);
    writeFileSync(join(server.home, ".bashrc"), "exec cat >/dev/null 3>&1\n");
    await expect(open(server, sshTarget("test-host"), { silenceMs: 500 })).rejects.toThrow("no answer in 0.5 seconds");
    await expect(openRemote(sshTarget("test-host"), { env: { PATH: tempFolder() } })).rejects.toThrow(
      "that takes ssh, which is not on the PATH",
    );
  });

  it.for(["SIGKILL", "SIGSTOP"])(
    "reports a link lost to %s, repeats nothing and reconnects",
    async (signal, context) => {
      const server = await sshd(context);
      const [root, seconds] = [tempFolder(), uniqueSeconds()];
      const workspace = await open(server, sshTarget(`test-host:${root}`), { silenceMs: 10_000 });
      const scratch = await workspace.scratch();
      const running = workspace
        .run(["sh", "-c", 'echo ran >> log; setsid sleep "$0"', seconds])
        .catch((error) => error);
      await expect.poll(() => processesMatching(`sleep ${seconds}`)).not.toEqual([]);
      process.kill(clientOf(server), signal);
      expect(await running).toMatchObject({
        code: "dropped",
        message: expect.stringContaining("test-host (ssh) dropped"),
      });
      expect((await workspace.run(["cat", "log"])).stdout).toBe("ran\n");
      expect([processesMatching(seconds), existsSync(dirname(scratch))]).toEqual([[], false]);
    },
  );

  it("clears up after a helper that was killed", async (context) => {
    const seconds = uniqueSeconds();
    const workspace = await open(await sshd(context), sshTarget("test-host"));
    const scratch = await workspace.scratch();
    const session = 'sleep "$0" & pkill -KILL -s 0 -f "__helpe[r]"; wait';
    await expect(workspace.run(["sh", "-c", session, seconds])).rejects.toMatchObject({ code: "dropped" });
    expect(await workspace.stat(dirname(scratch))).toBeUndefined();
    expect(processesMatching(seconds)).toEqual([]);
  });

  it("does not wait for a child that keeps writing, and ends it by the time it closes", async (context) => {
    const marker = uniqueSeconds();
    const workspace = await open(await sshd(context), sshTarget("test-host"));
    expect((await workspace.run(["sh", "-c", 'yes "$0" & exit 4', marker])).exitCode).toBe(4);
    await expect.poll(() => processesMatching(marker)).toEqual([]);
  });

  it("gives a program any variable, also one that bash or the helper has a use for", async (context) => {
    const workspace = await open(await sshd(context), sshTarget("test-host"));
    const env = { PATH: "/usr/bin:/bin", "odd.name": "a", "x[$(exit)]": "b", UID: "c", fields: "d", parents: "e" };
    const { stdout } = await workspace.run(["env"], { env });
    expect(stdout.split("\n")).toEqual(expect.arrayContaining(Object.entries(env).map((pair) => pair.join("="))));
  });

  it("makes its scratch folder anew, but never uses a link in its place", async (context) => {
    const workspace = await open(await sshd(context), sshTarget("test-host"));
    const [scratch, other] = [await workspace.scratch(), tempFolder()];
    sh("/", `rm -r ${dirname(scratch)}`);
    expect(existsSync(await workspace.scratch())).toBe(true);
    sh("/", `rm -r ${dirname(scratch)}; ln -s ${other} ${dirname(scratch)}`);
    onTestFinished(() => rmSync(dirname(scratch)));
    await expect(workspace.scratch()).rejects.toThrow("the scratch folder");
    expect(readdirSync(other)).toEqual([]);
  });

  it("keeps the output of many programs apart", async (context) => {
    const workspace = await open(await sshd(context), sshTarget("test-host"));
    const letters = [..."abcdefgh"];
    const run = (letter) => workspace.run(["sh", "-c", `yes ${letter} | head -c 300000`], { maxOutputBytes: 1e6 });
    const results = await Promise.all(letters.map(run));
    expect(results.map(({ stdout }, index) => stdout === `${letters[index]}\n`.repeat(150_000))).not.toContain(false);
  });
});

describe("in a container", () => {
  it("works on its files, not ours, and leaves nothing there, even when we are killed", async (context) => {
    const box = await container(context);
    const seconds = uniqueSeconds();
    const source = JSON.stringify(
      new URL("../src/index.ts", import.meta.url).href.replace("/src/index.ts", "/dist/index.js"),
    );
    const program = `const { containerTarget, openRemote } = await import(${source});
      const workspace = await openRemote(containerTarget("test-box:/etc"));
      await workspace.write(workspace.root + "/made-by-test", Buffer.from("x"));
      await workspace.run(["setsid", "sleep", process.env.SECONDS_TO_SLEEP]);`;
    const env = { PATH: `${box.bin}:${process.env.PATH}`, SECONDS_TO_SLEEP: seconds };
    const child = spawn(process.execPath, ["--input-type=module", "-e", program], { env, stdio: "inherit" });
    onTestFinished(() => void child.kill("SIGKILL"));
    await expect.poll(() => processesMatching(`sleep ${seconds}`)).not.toEqual([]);
    expect(readFileSync(join(box.rootfs, "etc/made-by-test"), "utf8")).toBe("x");
    expect(existsSync("/etc/made-by-test")).toBe(false);
    child.kill("SIGKILL");
    await expect.poll(() => [processesMatching(seconds), readdirSync(join(box.rootfs, "tmp"))]).toEqual([[], []]);
  });

  it.for([
    [{ programs: [] }, "test-box", "Cannot work on test-box (container): it has no bash."],
    [{ without: ["stat"] }, "test-box", "Cannot work on test-box (container): it has no stat, so it needs coreutils"],
    [{}, "other", /Cannot reach other \(container\).*docker: .*No such container.*podman: .*no such container/],
  ])("names what is missing: %j, %s", async ([options, name, message], context) => {
    await expect(open(await container(context, options), containerTarget(name))).rejects.toThrow(message);
  });
});
