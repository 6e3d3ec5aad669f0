import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HostWorkspace } from "@gaia/core";
import { cleanEnvironment, processesMatching, quoted, sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { type PreviewOptions, previewCommand } from "../src/index.ts";
import { needsOverlays } from "./setup.ts";

needsOverlays();

function project() {
  const root = tempFolder({
    "a.txt": "one\ntwo\nthree\n",
    "run.sh": "echo run\n",
    "größe 表.txt": "wide\n",
    "data.bin": Buffer.from([0, 1, 2, 255]),
    "src/main.sh": "main\n",
    "src/lib/util.sh": "util\n",
    "src/lib/other.sh": "other\n",
  });
  sh(root, "chmod 644 run.sh; ln -s a.txt link; mkdir empty; echo old > $'caf\\351'");
  return root;
}

/** Every path's kind, mode and content. */
function snapshot(folder: Buffer, name = ".", into = new Map<string, string>()) {
  const stats = lstatSync(folder);
  const content = stats.isFile() ? readFileSync(folder, "hex") : stats.isSymbolicLink() ? readlinkSync(folder) : "";
  into.set(name, `${stats.mode} ${content}`);
  for (const child of stats.isDirectory() ? readdirSync(folder, "buffer") : []) {
    snapshot(Buffer.concat([folder, Buffer.from("/"), child]), join(name, child.toString()), into);
  }
  return into;
}

const preview = (command: string, options: Partial<PreviewOptions> = {}) =>
  previewCommand({ root: options.root ?? project(), env: cleanEnvironment(), command, ...options });

it.for([
  "cat a.txt; ls src; echo oops >&2; exit 3",
  "echo 'unclosed",
  "sed -i s/two/2/ a.txt; echo more >> link; : > run.sh",
  "sed -i s/absent/x/ a.txt; touch run.sh src/lib/*; : >> data.bin",
  "echo ONE | dd of=a.txt conv=notrunc status=none",
  "rm a.txt link größe*; rmdir empty",
  "rm -rf src; mkdir -p src/lib; echo util > src/lib/util.sh; echo new > src/new.sh",
  "mv src lib; mv a.txt b.txt",
  "mv src away; mv away src",
  "rm -r src a.txt; echo file > src; mkdir a.txt; touch a.txt/inner",
  "rm -r src; ln -s empty src; rm link; cp a.txt link",
  "chmod +x run.sh; chmod 750 src .; ln -sfn run.sh link; ln -s nowhere dangling",
  "echo new >> caf?; touch $'line\\nbreak' ./-rf; mkfifo pipe",
  "touch gone; rm gone; mkdir -p deep/er; rm -r deep",
  "tar cf - src | tar xf - -C empty; find . -name 'o*.sh' -delete",
  "cd src; rm -rf ../*",
])("agrees with real bash on: %s", async (command) => {
  const [root, copy] = [project(), project()];
  const before = snapshot(Buffer.from(root));
  const env = cleanEnvironment();
  const real = await new HostWorkspace({ root: copy, env }).run(["bash", "-c", command]);
  const after = snapshot(Buffer.from(copy));
  const expected = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => `${before.has(path) ? (after.has(path) ? "changed" : "deleted") : "created"} ${path}`);

  const { changes, omittedChanges, ...result } = await preview(command, { root, env });
  expect(changes.map(({ change, path }) => `${change} ${path}`).sort()).toEqual(expected.sort());
  expect(result).toEqual(real);
  expect(snapshot(Buffer.from(root))).toEqual(before);
});

describe("a change", () => {
  it("has a diff for text, and notes for the rest", async () => {
    const { changes } = await preview(
      `sed -i s/two/2/ a.txt; printf x >> data.bin; chmod 755 run.sh; ln -sfn src link; rm src/main.sh
       sed -i 's/$/\\r/' src/lib/util.sh; head -c 2000000 /dev/zero > big; mkdir shut; echo hi > shut/in; chmod 0 shut/in shut`,
    );
    expect(Object.fromEntries(changes.map(({ path, diff, notes }) => [path, diff + notes.join("; ")]))).toEqual({
      "a.txt": "--- a.txt\n+++ a.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n",
      big: "too much to show, 2000000 bytes",
      "data.bin": "binary, 4 to 5 bytes",
      link: "links to src; linked to a.txt",
      "run.sh": "mode 644 to 755",
      shut: "",
      "shut/in": "--- /dev/null\n+++ shut/in\n@@ -0,0 +1,1 @@\n+hi\n",
      "src/lib/util.sh": "only line endings differ, 5 to 6 bytes",
      "src/main.sh": "--- src/main.sh\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-main\n",
    });
  });

  it("is bounded, and says what is left out", async () => {
    const { changes, omittedChanges } = await preview("seq 5000 > 0; for i in {1000..1599}; do seq 300 > $i; done");
    expect([changes.length, omittedChanges]).toEqual([500, 101]);
    expect(changes[0]?.notes).toEqual(["diff cut short, 23893 bytes"]);
    expect(changes.at(-1)?.notes).toEqual(["too much to show, 1092 bytes"]);
    expect(changes.map(({ diff }) => diff).join("").length).toBeLessThanOrEqual(256 * 1024);
  });

  it("to a repository above the root is shown, not made", async () => {
    const top = project();
    sh(top, "git init -q -b main; git add .; git commit -qm first");
    const before = snapshot(Buffer.from(top));
    const command = "echo x > z; git add z; git commit -qm second; git config a.b c; git log --format=%s";
    const { stdout, changes } = await preview(command, { root: join(top, "src") });
    expect(stdout).toBe("second\nfirst\n");
    expect(changes[0]?.path).toBe("z");
    expect(changes.find(({ path }) => path === "../.git/config")?.diff).toContain("+\tb = c");
    expect(snapshot(Buffer.from(top))).toEqual(before);
  });
});

describe("the command", () => {
  it("has the given directory and environment, but no secrets, even in a home folder", async () => {
    const root = tempFolder({ ".ssh/id_test": "s3cret", ".netrc": "s3cret", "sub/a": "" });
    const env = cleanEnvironment({ HOME: root, FRUIT: "pear", GH_TOKEN: "s3cret" });
    const command = 'echo "$PWD $FRUIT $GH_TOKEN"; cat ~/.ssh/* ~/.netrc; rm -rf ~/.ssh ~/.netrc ~/sub/a';
    const { stdout, changes } = await preview(command, { root, env, cwd: join(root, "sub") });
    expect(stdout).toBe(`${root}/sub pear \n`);
    expect(changes.map(({ path }) => path)).toEqual(["sub/a"]);
  });

  it("cannot open the project's credentials, under any name, and says which they are", async () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${"s3cret".repeat(10)}\n`;
    const root = tempFolder({ ".env": "s3cret", "deploy/notes": key, ".env.example": "sample\n" });
    sh(root, `ln .env hard; ln -s .env soft; d=$(printf 'caf\\351'); mkdir -p old/$d; echo s3cret > old/$d/.netrc`);
    const result = await preview("grep -Rh . .; rm -f .env deploy/notes 2>/dev/null", { root });
    expect(JSON.stringify(result)).not.toContain("s3cret");
    expect(result).toMatchObject({ stdout: "sample\n", changes: [] });
    expect(result.stderr).toMatch(/a preview cannot: old, .*\.env.*deploy\/notes\.\n$/);
  });

  it("sees the system's public files, but neither the home folder nor other projects, and says so", async () => {
    const env = cleanEnvironment({ HOME: tempFolder({ "notes.txt": "mine" }) });
    const other = fileURLToPath(import.meta.url);
    const { stdout, stderr } = await preview(`cat ~/notes.txt ${quoted(other)} /etc/passwd; rm -f ~/notes.txt`, {
      env,
    });
    expect(stdout).toBe(readFileSync("/etc/passwd", "utf8"));
    expect(stderr).toContain("A preview hides your home folder");
  });

  it("runs in plain bash, with exported functions", async () => {
    const env = cleanEnvironment({ "BASH_FUNC_greet%%": "() { echo hi; }" });
    const { stdout } = await preview("greet; shopt -qo posix || ulimit -f", { env });
    expect(stdout).toBe(`hi\n${1024 * 1024}\n`);
  });

  it("does not get to choose the bubblewrap through its PATH", async () => {
    const bin = tempFolder({ bwrap: "#!/bin/sh\necho impostor" });
    sh(bin, "chmod +x bwrap");
    const env = cleanEnvironment({ PATH: `${bin}:${process.env.PATH}` });
    expect((await preview("echo real", { env })).stdout).toBe("real\n");
  });

  it("cannot rename an old folder with the bare system call", async () => {
    expect((await preview(`${quoted(process.execPath)} -e 'fs.renameSync("src", "lib")'`)).stderr).toContain("EXDEV");
  });

  it("reaches neither the network nor files outside", async () => {
    const server = createServer((socket) => socket.end("reached"));
    onTestFinished(() => void server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const outside = tempFolder();
    const command = `cat < /dev/tcp/127.0.0.1/${(server.address() as { port: number }).port}; touch ${outside}/x`;
    const { stdout, stderr } = await preview(command, { readable: [outside] });
    expect(stdout).toBe("");
    expect(stderr).toMatch(/refused.*Read-only/s);
    expect(readdirSync(outside)).toEqual([]);
  });

  it("is stopped by a timeout, which shows its work so far", async () => {
    const result = await preview("touch early; sleep 9731", { timeoutMs: 2000 });
    expect(result).toMatchObject({ timedOut: true, changes: [{ path: "early", notes: ["empty"] }] });
  });

  it("can be cancelled, and leaves no background job", async () => {
    await preview("setsid sleep 9732 &");
    expect(processesMatching("sleep 9732")).toEqual([]);
    const stop = new AbortController();
    const running = preview("sleep $((9730 + 3))", { signal: stop.signal });
    await expect.poll(() => processesMatching("sleep 9733")).toHaveLength(1);
    stop.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
    await expect.poll(() => processesMatching("sleep 9733")).toEqual([]);
  });

  it("is refused with the cause if it cannot be started", async () => {
    await expect(preview("a\0b")).rejects.toThrow("NUL");
    await expect(preview("true", { cwd: "gone" })).rejects.toThrow(/Cannot preview in .*gone: no such file/);
  });
});
