import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type ListenOptions } from "node:net";
import { join } from "node:path";
import { cleanEnvironment, sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { needsBubblewrap, sandbox } from "./setup.ts";

needsBubblewrap();

const SECRETS = {
  ".ssh/id_test": "s3cret",
  ".gaia/sessions/one": "s3cret",
  ".netrc": "s3cret",
  ".config/gh/hosts.yml": "s3cret",
  "notes.txt": "plain",
};

async function listen(options: ListenOptions) {
  const server = createServer((socket) => socket.end("reached"));
  onTestFinished(() => void server.close());
  await once(server.listen(options), "listening");
  return server.address() as { port: number };
}

const connect = (target: object) => [
  process.execPath,
  "-e",
  `net.connect(${JSON.stringify(target)}).on("error", () => console.log("refused")).pipe(process.stdout)`,
];

describe("writing", () => {
  it("works in the root, for commands and file methods alike", async () => {
    const { workspace, root, bash, read, write } = await sandbox();
    await write(join(root, "a/b.txt"), "one\n");
    await bash("echo two >> a/b.txt");
    expect(await read(join(root, "a/b.txt"))).toBe("one\ntwo\n");
    expect(readFileSync(join(root, "a/b.txt"), "utf8")).toBe("one\ntwo\n");
    expect(workspace.confined).toBe(true);
  });

  it("fails outside, by any route", async () => {
    const outside = tempFolder({ "keep.txt": "kept" });
    const { root, bash, read, write } = await sandbox({ readable: [outside] });
    await bash(`ln -s ${outside} folder; ln -s ${outside}/keep.txt file; ln -s ${outside}/new dangling`);
    const routes = [
      `${outside}/keep.txt`,
      `${outside}/a/b`,
      `/proc/self/root${outside}/new`,
      `/proc/1/root${outside}/new`,
    ];
    for (const path of [...routes, ...["folder/new", "file", "dangling"].map((name) => join(root, name))]) {
      await expect(write(path), path).rejects.toMatchObject({ code: expect.stringMatching(/EROFS|EACCES/) });
      expect((await bash(`echo x > ${path}`)).exitCode, path).toBe(1);
    }
    await bash(`ln ${outside}/keep.txt hard && echo x > hard; mount -o remount,rw ${outside}; rm -f ${outside}/*`);
    expect(readdirSync(outside)).toEqual(["keep.txt"]);
    expect(await read(join(root, "file"))).toBe("kept");
  });

  it("fails beside a root under /tmp, rather than seem to work", async () => {
    const parent = tempFolder({ "project/a": "" });
    const { bash, write } = await sandbox({ root: join(parent, "project") });
    await expect(write(join(parent, "beside"))).rejects.toMatchObject({ code: "EROFS" });
    expect((await bash("touch ../beside")).stderr).toContain("Read-only");
  });

  it("leaves no capability and no kernel setting to root", async () => {
    const { bash } = await sandbox();
    const { stdout } = await bash(
      "grep CapEff /proc/self/status; find /proc/sys/kernel /sys/kernel -maxdepth 1 -type f -writable",
    );
    expect(stdout).toMatch(/^CapEff:\s0+\n$/);
  });

  it("holds while a command swaps a folder for a link", async () => {
    const home = tempFolder(SECRETS);
    const { workspace, root, read, write } = await sandbox({ env: cleanEnvironment({ HOME: home }) });
    sh(root, `mkdir real; echo mine > real/id_test; ln -s ${home}/.ssh secret; ln -s ${home} home`);
    const swap = `for (;;) for (const name of ["real", "secret", "home"]) fs.renameSync(name, "x"), fs.renameSync("x", name)`;
    const stop = new AbortController();
    const swapping = workspace.run([process.execPath, "-e", swap], { signal: stop.signal }).catch(() => {});
    const seen = new Set<string>();
    for (let hits = 0; hits < 30; ) {
      const text = await read(join(root, "x/id_test")).catch(() => "");
      if (text !== "") hits++;
      seen.add(text);
      // Where x is missing the write would make it, and end the swapping.
      if (text !== "") await write(join(root, "x/../real-or-beside-home")).catch(() => {});
    }
    stop.abort();
    await swapping;
    expect([...seen].sort()).toEqual(["", "mine\n"]);
    expect(readdirSync(join(home, ".ssh"))).toEqual(["id_test"]);
    expect(existsSync(join(home, "real-or-beside-home"))).toBe(false);
  });
});

describe("temporary folders", () => {
  it.for(["/tmp", "/var/tmp", "/dev/shm"])(
    "%s is private, lasts, and is shared with the file methods",
    async (folder) => {
      const { bash, read, write } = await sandbox();
      const path = `${folder}/private-${process.pid}-${Date.now()}`;
      await write(path, "one\n");
      await bash(`echo two >> ${path}`);
      expect((await bash(`cat ${path}`)).stdout).toBe("one\ntwo\n");
      expect(await read(path)).toBe("one\ntwo\n");
      expect(existsSync(path)).toBe(false);
      expect(await (await sandbox()).workspace.stat(path)).toBeUndefined();
    },
  );

  it("hides the host's, also from /proc, but for what is readable or on the PATH", async () => {
    const [hidden, shown, tools] = [tempFolder({ a: "a" }), tempFolder({ b: "b" }), tempFolder()];
    sh(tools, "mkdir v1 links; printf '#!/bin/sh\\necho hi' > v1/greet; chmod +x v1/greet; ln -s ../v1 links/bin");
    const env = cleanEnvironment({ PATH: `${tools}/links/bin:${process.env.PATH}` });
    const { workspace, bash } = await sandbox({ readable: [shown], env });
    expect(await workspace.stat(hidden)).toBeUndefined();
    expect(await workspace.stat(`/proc/${process.pid}/root${hidden}`)).toBeUndefined();
    expect((await bash(`cat ${hidden}/a ${shown}/b; greet`)).stdout).toBe("bhi\n");
  });

  it("keeps a chain of links to a readable file whole, as /etc/resolv.conf needs", async () => {
    const [home, first, second] = [tempFolder(), tempFolder(), tempFolder({ real: "found" })];
    sh(home, `ln -s ${second}/real ${first}/middle; ln -s ${first}/middle start`);
    const { read } = await sandbox({ env: cleanEnvironment({ HOME: home }), readable: [join(home, "start")] });
    expect(await read(join(home, "start"))).toBe("found");
  });

  it("has one scratch path on both sides, and leaves nothing after close", async () => {
    const { workspace, bash } = await sandbox();
    const scratch = await workspace.scratch();
    await bash(`echo hi > ${scratch}/note; mkdir -p /tmp/a/b; chmod 0 /tmp/a`);
    expect(readFileSync(join(scratch, "note"), "utf8")).toBe("hi\n");
    await workspace.close();
    expect(existsSync(join(scratch, ".."))).toBe(false);
    await expect(bash("true")).rejects.toThrow("closed");
    await expect(workspace.list("/")).rejects.toThrow("closed");
  });
});

describe("secrets", () => {
  it.for(["elsewhere", "the home folder"])("are hidden when the root is %s", async (where) => {
    const home = tempFolder({ ...SECRETS, "dotfiles/aws/credentials": "s3cret", "kube.yaml": "s3cret" });
    sh(home, "ln -s dotfiles/aws .aws");
    const env = cleanEnvironment({ HOME: home, KUBECONFIG: join(home, "kube.yaml") });
    const { workspace, bash, read } = await sandbox({ env, root: where === "elsewhere" ? tempFolder() : home });
    await bash("cd; mv .config moved; mv .ssh moved2; mv dotfiles moved3; umount .ssh");
    expect((await bash("grep -Rh -e s3cret -e plain ~")).stdout).toBe(where === "elsewhere" ? "" : "plain\n");
    expect(await workspace.stat(join(home, ".ssh/id_test"))).toBeUndefined();
    expect(await read(join(home, ".netrc")).catch(() => "")).toBe("");
    expect(readFileSync(join(home, ".config/gh/hosts.yml"), "utf8")).toBe("s3cret");
  });

  it("cannot be planted in a writable home", async () => {
    const home = tempFolder();
    const { workspace, bash, write } = await sandbox({ root: home, env: cleanEnvironment({ HOME: home }) });
    await expect(write(join(home, ".gaia/rules.json"))).rejects.toMatchObject({ code: "EROFS" });
    await bash("mkdir -p .ssh; echo key > .ssh/authorized_keys; echo hi > mine");
    await workspace.close();
    expect(readdirSync(home)).toEqual(["mine"]);
  });

  it("are hidden when they appear later", async () => {
    const home = tempFolder();
    const { bash, read } = await sandbox({ root: home, env: cleanEnvironment({ HOME: home }) });
    sh(home, "echo s3cret > .netrc");
    expect((await bash("cat ~/.netrc")).stdout).toBe("");
    await expect.poll(() => read(join(home, ".netrc"))).toBe("");
  });

  it("are taken out of the environment, even if the caller of launch passes them", async () => {
    const secrets = { GH_TOKEN: "s3cret", PGPASSWORD: "s3cret", SSH_AUTH_SOCK: "s3cret", DB: "pg://me:s3cret@db/x" };
    const env = cleanEnvironment({ ...secrets, STRIPE_KEY: "s3cret-0123456789", SORT_KEY: "name", TOKENIZERS: "on" });
    const { workspace, root, bash } = await sandbox({ env });
    const script = "cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' '\\n'";
    const [program = "", ...args] = await workspace.launch(["sh", "-c", script], root);
    const launched = (await spawn(program, args, { env, detached: true }).stdout.toArray()).join("");
    for (const text of [launched, (await bash(script)).stdout]) {
      expect(text).not.toContain("s3cret");
      expect(text).toContain("SORT_KEY=name\n");
      expect(text).toContain("TOKENIZERS=on\n");
    }
  });

  it("keeps loader variables from acting on bubblewrap itself", async () => {
    const { workspace } = await sandbox();
    const outside = tempFolder();
    const env = { ...workspace.env, LD_DEBUG: "libs", LD_DEBUG_OUTPUT: join(outside, "log") };
    expect((await workspace.run(["printenv", "LD_DEBUG"], { env })).stdout).toContain("libs\n");
    expect(readdirSync(outside)).toEqual([]);
  });
});

describe("the network", () => {
  it.for([
    [false, "refused\n"],
    [true, "reached"],
  ] as const)("with network %s, a loopback server of the host is %s", async ([network, expected]) => {
    const { port } = await listen({ host: "127.0.0.1", port: 0 });
    const { workspace } = await sandbox({ network });
    expect((await workspace.run(connect({ host: "127.0.0.1", port }))).stdout).toBe(expected);
  });

  it("does not include the host's sockets, even in plain sight", async () => {
    const home = tempFolder();
    await listen({ path: join(home, "early.sock") });
    const { workspace } = await sandbox({ network: true, readable: [home] });
    await listen({ path: join(home, "late.sock") });
    for (const name of ["early.sock", "late.sock"]) {
      expect((await workspace.run(connect({ path: join(home, name) }))).stdout).toBe("refused\n");
    }
  });
});
