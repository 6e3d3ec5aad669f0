import { chmodSync } from "node:fs";
import { join } from "node:path";
import { needs, processesMatching, tempFolder } from "@gaia/test-kit";
import { Bash } from "just-bash";
import { describe, expect, test } from "vitest";
import { createBashTool } from "../src/index.ts";
import { call } from "./support/agent.ts";
import { customSandbox, standInVm, testLocalSandbox } from "./support/sandboxes.ts";

// Does not exist yet, and needs quoting.
const FOLDER = "new/it's $HOME `x`";
const LONG_SLEEP = `sleep 600.${process.pid}`;

function vercel(identity) {
  return (context) => {
    needs(context, process.platform === "linux", "a Vercel VM is Linux");
    return { sandbox: standInVm(identity), destination: FOLDER };
  };
}

const kinds = {
  "just-bash, by default": () => ({ destination: FOLDER }),
  "just-bash, as an instance": () => ({ sandbox: new Bash(), destination: FOLDER }),
  "just-bash, from a function": () => ({ sandbox: async () => new Bash(), destination: FOLDER }),
  "@vercel/sandbox 1": vercel({ sandboxId: "sbx_1" }),
  "@vercel/sandbox 2 and later": vercel({ name: "box" }),
  "a local sandbox": (context) => ({ sandbox: testLocalSandbox(context), destination: FOLDER }),
  "an unconfined one": (context) => ({ sandbox: testLocalSandbox(context, { confined: false }), destination: FOLDER }),
  "a custom sandbox": async () => {
    const sandbox = await customSandbox();
    return { sandbox, destination: join(sandbox.root, FOLDER) };
  },
};

describe.for(Object.keys(kinds))("on %s", (kind) => {
  async function open(context, options = {}) {
    const { tools } = await createBashTool({ ...(await kinds[kind](context)), editFile: true, ...options });
    return {
      bash: (command, signal) => call(tools.bash, { command }, signal),
      read: (path, offset) => call(tools.readFile, { path, offset }),
      write: (path, content) => call(tools.writeFile, { path, content }),
      edit: (path, old_string, new_string) => call(tools.editFile, { path, old_string, new_string }),
    };
  }

  test("a command gives its streams and exit code, and a syntax error is a result", async (context) => {
    const { bash } = await open(context);
    expect(await bash("echo größe; echo no >&2; exit 3")).toEqual({ stdout: "größe\n", stderr: "no\n", exitCode: 3 });
    expect(await bash("echo 'open")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("EOF") });
    expect(await bash("")).toEqual({ stdout: "", stderr: "", exitCode: 0 });
    expect((await bash("cat <<'Z'\n  a $b\nZ\n# done")).stdout).toBe("  a $b\n");
  });

  test("every statement runs in the destination, which is made if need be", async (context) => {
    const { bash } = await open(context);
    const lines = (await bash("true & wait; pwd; false || pwd\npwd")).stdout.trimEnd().split("\n");
    expect(lines.map((line) => line.slice(-FOLDER.length))).toEqual([FOLDER, FOLDER, FOLDER]);
  });

  test("the three tools see the same files", async (context) => {
    const { bash, read, write } = await open(context, { files: { "a/in.txt": "表 ✅\n" } });
    expect(await write("b/c/out.txt", "made")).toEqual({ success: true });
    expect((await bash("cat a/in.txt b/c/out.txt | tee both")).stdout).toBe("表 ✅\nmade");
    expect(await read("a/../both")).toEqual({ content: "表 ✅\nmade" });
    expect(await read(`${(await bash("pwd")).stdout.trim()}/both`)).toEqual({ content: "表 ✅\nmade" });
    await expect(read("missing.txt")).rejects.toThrow(/missing\.txt/);
  });

  test.skipIf(kind === "a custom sandbox")(
    "a UTF-16 file is read as text, and never edited as UTF-8",
    async (context) => {
      const { read, edit } = await open(context, { files: { wide: Buffer.from("\uFEFFgröße\n", "utf16le") } });
      expect(await read("wide")).toEqual({ content: "größe\n" });
      await expect(edit("wide", "g", "G")).rejects.toThrow("not UTF-8");
    },
  );

  test("taking a directory for a file, or a file for a directory, fails and loses nothing", async (context) => {
    const { read, write } = await open(context, { files: { "a/in.txt": "kept" } });
    await expect(write("a", "x")).rejects.toThrow(/directory/);
    await expect(write("a/in.txt/b/c", "x")).rejects.toThrow(/directory/);
    await expect(read("a")).rejects.toThrow(/directory/);
    expect(await read("a/in.txt")).toEqual({ content: "kept" });
  });

  test("an upload keeps bytes and executable bits, and holds only what is included", async (context) => {
    const source = tempFolder({ "x.bin": Buffer.from([0, 255, 128, 10]), "r un.sh": "echo ran", "no.txt": "" });
    chmodSync(join(source, "r un.sh"), 0o755);
    const { bash } = await open(context, { uploadDirectory: { source, include: "*.{bin,sh}" } });
    const { stdout } = await bash("ls; base64 < x.bin; './r un.sh'; test -x x.bin || echo plain");
    expect(stdout).toBe("r un.sh\nx.bin\nAP+ACg==\nran\nplain\n");
  });

  test("long output keeps its start and its end", async (context) => {
    const { bash } = await open(context, { maxOutputLength: 100 });
    const { stdout } = await bash("echo FIRST; seq 9000; echo LAST");
    expect(stdout).toMatch(/^FIRST\n.{44}\n\n\[stdout truncated: 43804 characters removed\]\n\n.{45}LAST\n$/s);
  });

  test("a command that runs too long is ended, and the next one works", async (context) => {
    const { bash } = await open(context, { timeoutMs: 400, promptOptions: { toolPrompt: "" } });
    const result = await bash(`${LONG_SLEEP}; touch late`);
    expect(result).toMatchObject({ exitCode: 124, stderr: expect.stringContaining("timed out after 400 ms") });
    await expect.poll(() => processesMatching(LONG_SLEEP)).toEqual([]);
    await expect.poll(() => bash("ls")).toMatchObject({ stdout: "", exitCode: 0 });
  });

  test("an abort rejects with its reason, and ends the command", async (context) => {
    const { bash, read } = await open(context);
    const stop = new AbortController();
    const running = bash(`touch started; ${LONG_SLEEP} | cat; touch late`, stop.signal);
    await expect.poll(() => read("started")).toEqual({ content: "" });
    stop.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
    await expect.poll(() => processesMatching(LONG_SLEEP)).toEqual([]);
    expect(await bash("ls")).toMatchObject({ stdout: "started\n", exitCode: 0 });
  });

  test("tee saves each stage and changes no exit code", async (context) => {
    const { bash, read } = await open(context, { experimentalTeeTransform: true });
    const result = await bash(`cat <<Z | grep é | grep z || echo "\${PIPESTATUS[@]}"\né\nb\nZ`);
    expect(result).toMatchObject({ stdout: "0 0 1\n", stderr: "", exitCode: 0 });
    expect(result.teeFiles.map(({ command }) => command)).toEqual(["cat <<Z", "grep é", "grep z"]);
    const paths = result.teeFiles.map(({ stdoutFile }) => stdoutFile);
    expect(await Promise.all(paths.map((path) => read(path)))).toEqual(
      ["é\nb\n", "é\n", ""].map((content) => ({ content })),
    );
    expect(await bash(`rm ${paths.join(" ")}`)).toMatchObject({ exitCode: 0, teeFiles: [] });
    expect(await bash("a | b 'open")).toMatchObject({ exitCode: 2, teeFiles: [] });
  });

  test("an edit changes only the text asked for", async (context) => {
    const files = { "x.sh": "#!/bin/sh\necho one\n", "b.ini": "\uFEFFa=1\r\nb=2\r\n" };
    const { bash, edit } = await open(context, { files });
    expect(await edit("x.sh", "one", "'$& two'")).toEqual({ success: true, replacements: 1 });
    await Promise.all([edit("b.ini", "a=1", "a=8\nc=3"), edit("./b.ini", "b=2", "b=9")]);
    const saved = Buffer.from("\uFEFFa=8\r\nc=3\r\nb=9\r\n").toString("base64");
    expect((await bash("./x.sh; base64 < b.ini")).stdout).toBe(`$& two\n${saved}\n`);
  });

  test("a file that changed since it was read is neither edited nor overwritten", async (context) => {
    const { bash, read, write, edit } = await open(context, { files: { n: "a\n" } });
    await read("n");
    await bash("echo b >> n");
    await expect(edit("n", "a", "c")).rejects.toThrow("has changed since");
    await expect(write("n", "c")).rejects.toThrow("has changed since");
    expect(await read("n")).toEqual({ content: "a\nb\n" });
    await edit("n", "a", "c");
    await bash("rm n");
    expect(await write("n", "anew")).toEqual({ success: true });
  });

  test("an ambiguous edit, and one of a file that is not UTF-8, are refused", async (context) => {
    const files = { twice: "x=1\nmax=10\n", latin: Buffer.from("grün=1", "latin1") };
    const { bash, edit } = await open(context, { files });
    await expect(edit("twice", "x=1", "x=2")).rejects.toThrow("lines 1, 2");
    await expect(edit("latin", "=1", "=2")).rejects.toThrow("not UTF-8");
    expect((await bash("cat twice; base64 < latin")).stdout).toBe(`${files.twice}${files.latin.toString("base64")}\n`);
  });
});
