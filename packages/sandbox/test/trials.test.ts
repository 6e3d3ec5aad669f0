import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { cleanEnvironment, processesMatching, sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { openTrials, type Preview, type TrialOptions, type Trials } from "../src/index.ts";
import { CredentialScan } from "../src/trial/credential-scan.ts";
import { needsOverlays } from "./setup.ts";

needsOverlays();

const SECRET = "made-up-secret";
const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

async function open(
  root: string,
  options: Partial<TrialOptions> = {},
): Promise<{ trials: Trials; run: (command: string) => Promise<Preview> }> {
  const trials = await openTrials({ root, env: cleanEnvironment(), permitted: async () => true, ...options });
  return { trials, run: (command) => trials.run(command, { timeoutMs: 50_000 }) };
}

describe("a run", () => {
  it("gives both streams and the exit code, and reads no input", async () => {
    const root = tempFolder({ "sub/a": "" });
    const { trials, run } = await open(root);
    const command = "cat; cat <(pwd) > /dev/stdout; echo oops > /dev/stderr; exit 3";
    expect(await trials.run(command, { cwd: "sub", timeoutMs: 50_000 })).toMatchObject({
      exitCode: 3,
      stdout: `${root}/sub\n`,
      stderr: "oops\n",
      timedOut: false,
      changes: [],
    });
    expect(await run("seq 1000000")).toMatchObject({ truncated: true, stdout: expect.stringMatching(/1000000\n$/) });
    expect(await run("trap 'kill 0' EXIT; echo done")).toMatchObject({ stdout: "done\n" });
    expect((await run("ls /proc/self/fd")).stdout).toBe("0\n1\n2\n3\n");
    expect((await run("trap 'echo caught' INT; kill -INT $$")).stdout).toBe("caught\n");
  });

  it("reports changes with hashes, and makes none", async () => {
    const root = tempFolder({ a: "one", same: "two", "sub/mode": "three" });
    const { run } = await open(root);
    const { changes } = await run("mv a b; printf two > same; chmod 700 sub/mode; truncate -s 65M big");
    expect(changes.map(({ path, change, before, after }) => [path, change, before, after])).toEqual([
      ["a", "deleted", sha256("one"), undefined],
      ["b", "created", undefined, sha256("one")],
      ["big", "created", undefined, undefined],
      ["sub/mode", "changed", sha256("three"), sha256("three")],
    ]);
    expect((await run("ls")).stdout).toBe("a\nsame\nsub\n");
    expect(readdirSync(root)).toEqual(["a", "same", "sub"]);
  });

  it("ends on a timeout or an abort, and leaves no job", async () => {
    const { trials, run } = await open(tempFolder());
    expect((await run("setsid sleep 9741 &")).timedOut).toBe(false);
    expect(await trials.run("sleep 9741", { timeoutMs: 300 })).toMatchObject({ timedOut: true, exitCode: -1 });
    const stop = new AbortController();
    const running = trials.run("sleep $((9740 + 2))", { timeoutMs: 50_000, signal: stop.signal });
    await expect.poll(() => processesMatching("sleep 9742")).toHaveLength(1);
    stop.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
    await expect.poll(() => processesMatching("sleep 974")).toEqual([]);
  });

  it("is refused with the cause if it cannot be started", async () => {
    const root = tempFolder({ ".ssh/work": SECRET });
    const { trials, run } = await open(root);
    await expect(run("a\0b")).rejects.toThrow("NUL");
    await expect(trials.run("true", { cwd: "gone", timeoutMs: 50_000 })).rejects.toThrow("cannot enter gone");
    await expect(open(root, { readable: ["/proc"] })).rejects.toThrow("its own /proc");
    await expect(open(join(root, ".ssh"))).rejects.toMatchObject({ name: "SandboxError", code: "bad-request" });
  });
});

describe("the fence", () => {
  it("withholds credentials and hidden paths, also through links and in later runs", async () => {
    const secrets = [".aws/config", ".env", "deep/er/id_rsa", "linked"];
    const root = tempFolder({
      ...Object.fromEntries([...secrets, "private/a"].map((name) => [name, SECRET])),
      ".env.example": "sample",
      "lib/credentials/a.js": "code",
    });
    sh(root, `ln -s linked .env.local; ln -s .env alias; d=$(printf 'caf\\351'); mkdir $d; echo ${SECRET} > $d/.netrc`);
    const { trials, run } = await open(root, { hidden: [join(root, "private")] });
    expect(trials.withheld).toEqual(
      [".aws", ".env", "caf\uFFFD/.netrc", "deep/er/id_rsa", "linked"].map((name) => join(root, name)),
    );
    writeFileSync(join(root, "deep/.pgpass"), SECRET);
    const { stdout, stderr, changes } = await run("chmod -R u+rwx .env .aws private; grep -Rh . . | sort");
    expect([stdout, changes]).toEqual(["code\nsample\n", []]);
    expect(stderr).toContain(".env: Permission denied");
    expect(JSON.stringify(await run("mv deep moved; cat moved/er/*; rm -rf ./* .[a-z]*"))).not.toContain(SECRET);
    expect(readFileSync(join(root, ".env"), "utf8")).toBe(SECRET);
  });

  it("follows the reading policy: keys under ordinary names, and other folders without a rule", async () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(40)}\n${SECRET}\n`;
    const [root, other] = [tempFolder({ notes: key, ".env": SECRET, a: "plain\n" }), tempFolder({ b: SECRET })];
    sh(root, "ln .env hard");
    const { trials, run } = await open(root, { readable: [other], permitted: undefined });
    expect((await run(`grep -rh . . ${other}`)).stdout).toBe("plain\n");
    expect(trials.shows(other)).toBe(false);
  });

  it("withholds git's settings only if they hold a password", async () => {
    const root = tempFolder();
    sh(root, "git init -q");
    const { trials, run } = await open(root);
    expect((await run("git status --short")).exitCode).toBe(0);
    sh(root, `git remote add origin https://me:${SECRET}@example.invalid/a`);
    expect((await run("git remote -v; cat .git/config")).stdout).toBe("");
    expect(trials.withheld).toEqual([join(root, ".git/config")]);
  });

  it("shows only the root of a home folder, or all but its credentials if that is the root", async () => {
    const home = tempFolder({ ".gaia/settings": SECRET, ".ssh/work": SECRET, notes: "mine\n", "project/a": "" });
    const env = cleanEnvironment({ HOME: home });
    const inner = await open(join(home, "project"), { env, hidden: [home] });
    expect((await inner.run("ls -A ~ ~/project")).stdout).toBe(`${home}:\nproject\n\n${home}/project:\na\n`);
    expect((await (await open(home, { env })).run("grep -rh . ~")).stdout).toBe("mine\n");
  });

  it("passes on few variables, and no capabilities", async () => {
    const env = { PATH: "/usr/bin:/bin", HOME: tempFolder(), TZ: "UTC", LC_TIME: "C", FRUIT: SECRET, GH_TOKEN: SECRET };
    const { run } = await open(tempFolder(), { env });
    expect((await run("env | cut -d= -f1 | sort | xargs")).stdout).toBe("HOME LC_TIME PATH PWD SHLVL TZ _\n");
    expect((await run("cat /proc/*/environ")).stdout).not.toContain(SECRET);
    expect((await run("grep ^Cap /proc/self/status | cut -f2 | sort -u")).stdout).toMatch(/^0+\n$/);
    const { stdout } = await run("test -O /dev/null && grep ' /dev/null ' /proc/self/mountinfo || echo ' ro,'");
    expect(stdout).toContain(" ro,");
  });

  it("reaches no server, and writes nothing outside", async () => {
    const [root, shared] = [tempFolder(), tempFolder({ a: "shared\n", ".env": SECRET })];
    const [tcp, ...local] = [
      createServer().listen(0, "127.0.0.1"),
      createServer().listen(join(root, "s")),
      createServer().listen(join(shared, "s")),
    ];
    for (const server of [tcp, ...local]) onTestFinished(() => void server.close());
    await once(tcp, "listening");
    const { run } = await open(root, { readable: [shared] });
    const port = (tcp.address() as AddressInfo).port;
    const { stdout, stderr } = await run(
      `: < /dev/tcp/127.0.0.1/${port}; test -S s -o -S ${shared}/s && echo socket; cat ${shared}/{a,.env}; touch ${shared}/new`,
    );
    expect(stdout).toBe("shared\n");
    expect(stderr).toMatch(/refused.*denied.*Read-only/s);
  });

  it("says which paths it shows as they are", async () => {
    const [root, outside, shared] = [
      tempFolder({ a: "", ".env": SECRET, "private/a": "" }),
      tempFolder({ a: "" }),
      tempFolder({ a: "" }),
    ];
    sh(root, `ln -s ${outside} out; ln -s .env alias; ln -s loop loop; ln -s ${root}/a ${outside}/back`);
    const { trials, run } = await open(root, { hidden: [join(root, "private")], readable: [shared] });
    const seen = [root, `${root}/a`, `${shared}/a`, "/etc/passwd", "/etc/os-release", "/bin/sh", "/dev/null"];
    const unseen = [
      ...["out/a", ".env", "alias", "private/a", "loop"].map((name) => join(root, name)),
      `${outside}/a`,
      `${outside}/back`,
    ];
    const partial = ["/", "/etc", "/tmp", "/proc", "/var/log", "relative", `${root}/..`];
    expect([...seen, ...unseen, ...partial].filter((path) => trials.shows(path))).toEqual(seen);
    expect(trials.shows(`${root}/absent`)).toBe(true);
    const { stdout } = await run(`for path in ${[...seen, ...unseen].join(" ")}; do test -r $path && echo $path; done`);
    expect(stdout.trim().split("\n")).toEqual(seen);
  });

  it("refuses a folder that is too large to search or to cover", async () => {
    const root = tempFolder({ a: "", "b/c": "", "b/d": "" });
    await expect(new CredentialScan(3).search([root], [])).rejects.toThrow("more than 3 files");
    mkdirSync(join(root, "keys"));
    for (let index = 0; index <= 1000; index += 1) writeFileSync(join(root, `keys/${index}.key`), "");
    await expect(open(root)).rejects.toThrow("more than 1000 credential files");
  });
});

// Each of these is finite, in case the limit fails.
it.for<[string, string]>([
  ["truncate -s 300M big", "a file grew beyond 256 MiB"],
  ["for i in 1 2 3; do head -c 200M /dev/zero > $i; done; sleep 40", "wrote more than 512 MiB"],
  ["for i in 1 2; do head -c 200M /dev/zero > /tmp/$i; done", "No space left"],
  ["cd /tmp; seq 51000 | xargs touch; sleep 40", "more than 50000 files"],
  ["for i in {1..300}; do sleep 40 & done; wait", "more than 256 processes"],
  ["dd if=/dev/zero of=/dev/null bs=3G count=1", "memory exhausted"],
  ["for i in 1 2 3; do dd if=/dev/zero bs=750M count=1 | sleep 40 & done; wait", "more than 2048 MiB of memory"],
])("stops the runaway %j", async ([command, reason]) => {
  const { exitCode, stderr } = await (await open(tempFolder())).run(command);
  expect(stderr).toContain(reason);
  expect(exitCode).toBeGreaterThan(0);
});
