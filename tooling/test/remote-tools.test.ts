import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BashAgent, loadConfig } from "@gaia/bash-agent";
import { HostWorkspace, ToolRegistry } from "@gaia/core";
import { containerTarget, openRemote, RemoteError, sshTarget } from "@gaia/remote";
import { discoverSkills } from "@gaia/skills";
import {
  cleanEnvironment,
  countingRoundTrips,
  intercepted,
  needsPrograms,
  SSHD,
  sh,
  startContainer,
  startSshd,
  tempFolder,
} from "@gaia/test-kit";
import { checkWrittenScripts, scriptTools, shellTools } from "@gaia/tools-bash";
import { fsTools } from "@gaia/tools-fs";
import { gitTools } from "@gaia/tools-git";
import { describe, expect, it, onTestFinished, vi } from "vitest";

const SCRIPT = "#!/bin/sh\necho one\n";

async function open({ bin }, target, PATH = process.env.PATH) {
  const workspace = await openRemote(target, { env: cleanEnvironment({ PATH: `${bin}:${PATH}` }) });
  onTestFinished(() => workspace.close());
  return workspace;
}

async function overSsh(context, files, PATH = undefined) {
  needsPrograms(context, "ssh", SSHD, "shellcheck");
  const server = await startSshd();
  onTestFinished(server.stop);
  return open(server, sshTarget(`${server.name}:${tempFolder(files)}`), PATH);
}

/** A container with files of its own. `here` are put at the same paths on this machine, to be left alone. */
async function inContainer(context, files, here = {}) {
  needsPrograms(context, "podman", "runc", "busybox", "shellcheck");
  const box = await startContainer();
  onTestFinished(box.stop);
  const root = tempFolder(here);
  const there = (name) => join(box.rootfs, name.startsWith("/") ? "" : root, name);
  mkdirSync(there("."), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(there(name)), { recursive: true });
    writeFileSync(there(name), content);
  }
  return { box, root, there, workspace: await open(box, containerTarget(`${box.name}:${root}`)) };
}

/** The tools as a model has them, with every approval given. */
function toolsOn(workspace, options = {}) {
  const tools = [...fsTools(), ...gitTools(), ...scriptTools(options), ...shellTools()];
  const approve = async () => ({ allow: true });
  const registry = new ToolRegistry({ tools, workspace, approve, middleware: [checkWrittenScripts()] });
  onTestFinished(() => registry.close());
  return registry;
}

const edit = (path) => ({ path, old_string: "one", new_string: "two" });

describe("round trips", () => {
  /** As the agent does when it starts, this first asks which tools can work. */
  async function counted(remote) {
    const { workspace, take } = countingRoundTrips(remote);
    const tools = toolsOn(workspace);
    await tools.available();
    return async (name, args, expected) => {
      take();
      expect((await tools.call(name, args)).text).toMatch(expected);
      return take();
    };
  }

  it("are counted one by one for calls that wait for each other, and once for calls made together", async (context) => {
    const { workspace, take } = countingRoundTrips(await overSsh(context, {}));
    await Promise.all([workspace.stat("/"), workspace.run(["sleep", "0.2"]), workspace.list("/")]);
    expect(take()).toBe(1);
    await Promise.all([workspace.stat("/").then(() => workspace.stat("/")), workspace.run(["sleep", "0.2"])]);
    expect(take()).toBe(2);
  });

  it("are at most three for an edit, with the read policy, the approval and the lint", async (context) => {
    const files = {
      "a.conf": "one",
      "a.sh": SCRIPT,
      "rc/.shellcheckrc": "disable=SC2086",
      "rc/b.sh": SCRIPT,
      ".env": "one",
    };
    const remote = await overSsh(context, files);
    const outside = tempFolder({ "c.sh": SCRIPT });
    symlinkSync(join(outside, "c.sh"), join(remote.root, "link"));
    const trips = await counted(remote);
    expect(await trips("file_edit", edit("a.conf"), /^Edited/)).toBe(2);
    expect(await trips("file_edit", edit(".env"), /^Edited/)).toBe(2);
    expect(await trips("file_edit", edit("a.sh"), /ShellCheck found no/)).toBe(2);
    expect(await trips("file_edit", edit("link"), /ShellCheck found no/)).toBe(2);
    expect(await trips("file_edit", edit("rc/b.sh"), /ShellCheck found no/)).toBe(3);
  });

  it("are four for each of an agent's edits, from the first, with its approval, undo and lint", async (context) => {
    const files = { "rc/.shellcheckrc": "disable=SC2086", "rc/b.sh": `${SCRIPT}echo $1\n`, "a.conf": "one" };
    const { workspace, take } = countingRoundTrips(await overSsh(context, files));
    const env = cleanEnvironment({ HOME: tempFolder() });
    const ask = vi.fn(async () => ({ allow: true }));
    const agent = await BashAgent.open({ config: loadConfig(env), workspace, env, ask });
    onTestFinished(() => agent.close());
    await agent.tools.available();
    for (const [path, expected] of [
      ["rc/b.sh", /ShellCheck found no/],
      ["a.conf", /^Edited/],
    ]) {
      take();
      expect((await agent.tools.call("file_edit", edit(path))).text).toMatch(expected);
      expect(take(), path).toBe(4);
      expect((await agent.undo.takeBack()).report.restored).toEqual([path]);
    }
    expect(ask).toHaveBeenCalledTimes(2);
  });

  it("are at most three for an edit deep in /etc", async (context) => {
    const { workspace, there } = await inContainer(context, {
      "/etc/a/b/c/site.conf": "one",
      "/etc/a/b/run.sh": SCRIPT,
      "/etc/d/other.conf": "one",
    });
    symlinkSync("../d/other.conf", there("/etc/a/link.conf"));
    const trips = await counted(workspace);
    expect(await trips("file_edit", edit("/etc/a/b/c/site.conf"), /^Edited/)).toBe(2);
    expect(await trips("file_edit", edit("/etc/a/b/run.sh"), /ShellCheck found no/)).toBe(2);
    expect(await trips("file_edit", edit("/etc/a/link.conf"), /^Edited/)).toBe(3);
  });

  it("are three for an edit that only the target's shell can check, once that has been found", async (context) => {
    const trips = await counted(await overSsh(context, { "a.sh": SCRIPT, "b.sh": `${SCRIPT}fi\n` }, "/nonexistent"));
    await trips("file_edit", edit("a.sh"), /ShellCheck is not installed on the machine that runs gaia-bash/);
    expect(await trips("file_edit", edit("b.sh"), /syntax check found problems.*\nline 3/)).toBe(3);
  });

  it("are far fewer than the files in a search, a diff or a test run", async (context) => {
    const names = Array.from({ length: 300 }, (_, index) => `a/b${index % 30}/f${index}`);
    const files = { ...Object.fromEntries(names.map((name) => [name, "old\n"])), "t.bats": '@test "t" { true; }\n' };
    const remote = await overSsh(context, files);
    sh(remote.root, "git init -q; git add .; git commit -qm first; for file in a/*/*; do echo new >$file; done");
    const trips = await counted(remote);
    expect(await trips("file_read", { path: "t.bats" }, "@test")).toBeLessThanOrEqual(4);
    expect(await trips("git_status", {}, "Not staged (300)")).toBeLessThanOrEqual(4);
    expect(await trips("git_diff", {}, "+new")).toBeLessThanOrEqual(8);
    // These include finding their programs, which is done once.
    expect(await trips("file_search", { pattern: "*", content_pattern: "new" }, "of 300.")).toBeLessThan(18);
    expect(await trips("script_test", { path: "t.bats" }, "1 passed")).toBeLessThan(45);
  });
});

describe("a link that drops for one call", () => {
  const key = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC one\n";
  it.for([
    ["file_read", { path: "notes" }],
    ["file_read", { path: "lib.sh" }],
    ["file_edit", edit("lib.sh")],
    ["file_write", { path: "new.sh", content: SCRIPT }],
    ["file_search", { pattern: "*", content_pattern: "one" }],
    ["git_diff", {}],
    ["script_lint", { path: "a.sh" }],
  ])("is reported by %s %j, or changes nothing in its result", async ([name, args], context) => {
    const files = {
      notes: key,
      "a.sh": "#!/bin/sh\n. ./lib.sh\n",
      "lib.sh": SCRIPT,
      ".gitignore": "*.log",
      "a.log": "one",
    };
    const remote = await overSsh(context, { ...files, ".shellcheckrc": "external-sources=true" });
    sh(remote.root, "git init -q; echo >old; git add .; git commit -qm first; cp notes old; ln -s lib.sh link");
    let [calls, failing] = [0, 0];
    const drop = () => Promise.reject(new RemoteError("dropped", "The link dropped."));
    const workspace = intercepted(remote, (send) => (++calls === failing ? drop() : send()));
    const attempt = (call) => {
      sh(remote.root, "rm -f new.sh; git checkout -q lib.sh");
      [calls, failing] = [0, call];
      const approve = async ({ intent }) => ({ allow: !intent.summary.includes("] Read ") });
      const tools = [...fsTools(), ...gitTools(), ...scriptTools()];
      return new ToolRegistry({ tools, workspace, approve, middleware: [checkWrittenScripts()] }).call(name, args);
    };
    await attempt(0);
    const { text: sound } = await attempt(0);
    expect(sound).not.toContain("MIIE");
    let reported = 0;
    for (let call = calls; call > 0; call--) {
      const { text } = await attempt(call);
      if (text.includes("The link dropped")) reported++;
      else expect(text, `call ${call}`).toBe(sound);
      expect(text).not.toMatch(/is unchanged|No file was created|MIIE/);
    }
    expect(reported).toBeGreaterThan(2);
  });
});

it("gives a folder one name, however it is typed, in a container that starts in /", async (context) => {
  const { box } = await inContainer(context, {});
  for (const folder of ["etc", "./etc/", "//etc"]) {
    expect((await open(box, containerTarget(`${box.name}:${folder}`))).root, folder).toBe("/etc");
  }
  expect((await open(box, containerTarget(box.name))).root).toBe("/");
});

it("fails the search for skills when the link drops, and leaves none out", async (context) => {
  const remote = await overSsh(context, {
    ".agents/skills/logs/SKILL.md": "---\nname: logs\ndescription: Logs\n---\n",
  });
  let [calls, failing] = [0, 0];
  const drop = () => Promise.reject(new RemoteError("dropped", "The link dropped."));
  const workspace = intercepted(remote, (send) => (++calls === failing ? drop() : send()));
  const attempt = (call) => {
    [calls, failing] = [0, call];
    return discoverSkills(workspace, [join(remote.root, ".agents/skills")]).then(
      ({ skills, warnings }) => [...skills.map(({ name }) => name), ...warnings].join(),
      (error) => error.message,
    );
  };
  expect(await attempt(0)).toBe("logs");
  const outcomes = new Set();
  for (let call = calls; call > 0; call--) outcomes.add(await attempt(call));
  outcomes.delete("logs");
  expect([...outcomes]).toEqual(["The link dropped."]);
});

describe("a search over ssh", () => {
  it("gives what it gives here, and fetches only the files that grep cannot judge", async (context) => {
    const latin1 = (text) => Buffer.from(text, "latin1");
    const plain = Array.from({ length: 80 }, (_, index) => [
      `d${index % 5}/f${index}`,
      `${index}\n${index % 9 ? "miss" : "a hit é"}\n`,
    ]);
    const remote = await overSsh(context, {
      ...Object.fromEntries(plain),
      "d1/.gitignore": "f1*\n",
      "node_modules/m/index.js": "hit",
      "d2/deep/er": "hit",
      "d3/.env": "hit",
      "large.log": `${"filler\n".repeat(200_000)}\0 hit\n`,
      "image.png": Buffer.alloc(300_000, "hit\0\x01\x02\x03"),
      zeros: Buffer.alloc(100),
      bom: "\uFEFFhit é\r\n",
      long: `${"x".repeat(500)}hit é${"y".repeat(500)}`,
      "odd\nname": "hit",
      latin: latin1("hit \xe9"),
      surrogate: latin1("\xed\xa0\x80"),
      wide: Buffer.from("\uFEFF表", "utf16le"),
      key: "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC hit\n",
    });
    sh(
      remote.root,
      "mkfifo pipe; mkdir empty $'\\377'; echo hit >$'\\377/\\376'; ln -s ../bom d4/link; ln -s d1 folder",
    );
    const [here, there] = [new HostWorkspace({ root: remote.root, env: remote.env }), remote].map((each) =>
      toolsOn(each),
    );
    const [read, readMany] = [vi.spyOn(remote, "read"), vi.spyOn(remote, "readMany")];
    for (const content_pattern of ["hit", "é", "表", "\uFFFD", "nowhere", undefined]) {
      const args = { pattern: "*", content_pattern, max_results: 200 };
      expect(await there.call("file_search", args)).toEqual(await here.call("file_search", args));
    }
    const fetched = [...read.mock.calls, ...readMany.mock.calls].flatMap(([paths]) => paths);
    const names = new Set(fetched.map((path) => path.slice(remote.root.length + 1)));
    // The read policy looks into "bom", because a link leads there.
    expect([...names].sort()).toEqual(["bom", "d1/.gitignore", "key", "latin", "surrogate", "wide"]);
  });
});

describe("in a container that shares no file with this machine", () => {
  it("reads, searches and changes only its files", async (context) => {
    const { workspace, root, there } = await inContainer(context, { f: "one there\n" }, { f: "one here\n", g: "one" });
    const tools = toolsOn(workspace);
    expect((await tools.call("file_search", { pattern: "*", content_pattern: "one" })).text).toBe("f:1:one there");
    expect((await tools.call("file_read", { path: "g" })).text).toContain("no such file");
    expect((await tools.call("file_read", { path: "/proc/self/status" })).text).toMatch(/^Name:\s+bash/);
    await tools.call("file_edit", edit("f"));
    expect((await tools.call("file_write", { path: "new", content: SCRIPT })).data.executable).toBe(true);
    expect([there("f"), join(root, "f")].map((path) => readFileSync(path, "utf8"))).toEqual([
      "two there\n",
      "one here\n",
    ]);
    expect([there("new"), join(root, "new")].map(existsSync)).toEqual([true, false]);
  });

  it("lints with our ShellCheck, by its settings and sourced files", async (context) => {
    const script = '#!/bin/bash\n. ../lib.sh\n. /opt/other.sh\necho $1 "$near" "$far" "$decoy"\n';
    const files = { "bin/a.sh": script, "lib.sh": "near=1\n", "/opt/other.sh": "far=1\n" };
    const { workspace } = await inContainer(
      context,
      { ...files, ".shellcheckrc": "external-sources=true\ndisable=SC2086\n" },
      { "lib.sh": "decoy=1\n", ".shellcheckrc": "disable=all\n" },
    );
    const { data } = await toolsOn(workspace).call("script_lint", { path: "bin/a.sh" });
    expect(data).toMatchObject({ checker: "shellcheck", notes: [] });
    expect(data.diagnostics.map(({ message }) => message)).toEqual(["decoy is referenced but not assigned."]);
  });

  it("runs BATS there, asks for no sandbox here, and says that there was none", async (context) => {
    const test = '@test "box" { grep "Test Box" /etc/os-release; [ "$(./a.sh)" = one ]; }\n@test "no" { false; }\n';
    const { workspace, there } = await inContainer(context, { "a.bats": test, "a.sh": SCRIPT });
    chmodSync(there("a.sh"), 0o755);
    const isolate = vi.fn();
    const { data, text } = await toolsOn(workspace, { isolate }).call("script_test", { path: "a.bats" });
    expect(data, text).toMatchObject({ passed: 1, failed: 1, confined: false, notes: [] });
    expect(text).toContain("not sandboxed");
    expect(isolate).not.toHaveBeenCalled();
    expect(await workspace.list(await workspace.scratch())).toEqual([]);
  });

  it("describes its system, manuals and processes, and says that it has no git", async (context) => {
    const { workspace, box } = await inContainer(context, {});
    execFileSync(join(box.bin, "podman"), [
      "exec",
      "--detach",
      box.name,
      "sh",
      "-c",
      "sleep 600; :",
      "--password=hunter2",
    ]);
    const tools = toolsOn(workspace);
    expect((await tools.call("env_inspect", {})).data.tools).toMatchObject({ git: false, shellcheck: false });
    expect((await tools.call("man_lookup", { command: "sed" })).text).toContain("BusyBox");
    const { processes } = (await tools.call("process_list", {})).data;
    expect(processes.map(({ command }) => command.split(" ")[0])).toEqual(["sleep", "sh", "sleep", "/bin/sh"]);
    expect(JSON.stringify(processes)).not.toContain("hunter2");
    expect((await tools.call("git_status", {})).text).toContain("git is not installed on test-box (container).");
    expect((await tools.available()).map(({ name }) => name)).not.toContain("git_status");
  });

  it("copies to the clipboard of this machine", async (context) => {
    const { workspace, box, there } = await inContainer(context, { "/bin/pbcopy": "#!/bin/sh\ncat >/copied\n" });
    chmodSync(there("/bin/pbcopy"), 0o755);
    writeFileSync(join(box.bin, "pbcopy"), `#!/bin/sh\ncat >'${box.bin}/copied'\n`, { mode: 0o755 });
    await toolsOn(workspace).call("clipboard_copy", { text: "mine" });
    expect([readFileSync(join(box.bin, "copied"), "utf8"), existsSync(there("/copied"))]).toEqual(["mine", false]);
  });
});
