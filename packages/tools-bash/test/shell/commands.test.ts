import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { implementations, isRemote, needsInShell, startShell } from "./implementations.ts";

describe.for(implementations)("commands, $name", (kind) => {
  test("the streams come back apart and exact, with the exit code and the directory", async (context) => {
    const { run, root } = await startShell(context, kind);
    const result = await run("printf 'a\\r\\nb'; echo oops >/dev/stderr; (exit 4)");
    expect(result.data).toEqual({ stdout: "a\r\nb", stderr: "oops\n", exit_code: 4, timed_out: false, cwd: root });
    expect(result).toMatchObject({ ok: true, summary: "exit 4", text: "a\nb\n[stderr]\noops\n[exit code 4]" });
    expect((await run("echo $?")).text).toBe("4");
    expect((await run("true")).text).toBe("(no output)");
    expect((await run("mkdir d; cd d")).text).toBe(`[cwd: ${root}/d]`);
    expect((await run("echo 'wow!!' \"$#!x\"; echo late > >(cat)")).data.stdout).toMatch(/^wow!! 0!x\n/);
  });

  test("no pager or editor waits, whatever the user has set", async (context) => {
    needsInShell(context, "git", "less", "vi");
    const env = { EDITOR: "vi", VISUAL: "vi", GIT_EDITOR: "vi", PAGER: "less", GIT_PAGER: "less" };
    const { run, stdout } = await startShell(context, kind, { env });
    await run("git init -q r && cd r && git config core.pager less && git config core.editor vi");
    const history =
      "for i in $(seq 200); do printf 'commit refs/heads/m\\ncommitter t <t@x> 1 +0000\\ndata 2\\nn\\n\\n'; done";
    await run(`${history} | git fast-import --quiet; git checkout -q m`);
    expect((await stdout("git --paginate log --oneline")).split("\n")).toHaveLength(201);
    const commit = await run("touch a; git add a; git commit");
    expect(commit.data).toMatchObject({ exit_code: 1, stderr: expect.stringContaining("empty commit message") });
    expect((await run("git commit -q --amend && git rebase -qi HEAD~2 && seq 500 | less | wc -l")).text).toMatch(
      /500$/,
    );
  });

  test.runIf(kind.pty && !kind.wrapped)(
    "vi run by name gives up, after any commands that it was given",
    async (context) => {
      needsInShell(context, "vi");
      const { run, stdout } = await startShell(context, kind, { files: { f: "a\n" } });
      expect((await run("vi -c s/a/b/ -c w f")).data).toMatchObject({ timed_out: false, exit_code: 1 });
      expect(await stdout("cat f")).toBe("b\n");
    },
  );

  test("a here-document needs no final newline, and a very long line arrives whole", async (context) => {
    const { run, stdout, root } = await startShell(context, kind);
    await run("cat > a.txt <<'Z'\npear\nZ");
    expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("pear\n");
    for (const size of [20_000, 1_000_000, 3]) {
      expect(Number(await stdout(`printf %s '${"x".repeat(size)}' | wc -c`))).toBe(size);
    }
  });

  test("unfinished syntax fails at once and leaves the shell as it was", async (context) => {
    const { run, stdout, workspace } = await startShell(context, kind);
    await run("kept=1");
    const broken = ['echo "open', "echo 'open", "echo $(ls", "echo `ls", "[[ a", "if true; then", "f() {", "ls |", ")"];
    for (const command of [...broken, "eval 'echo $(x'", "echo $((1 +", "echo ${x", "case x in"]) {
      const { data } = await run(command);
      expect(data.exit_code, command).toBeGreaterThan(0);
      expect(data.stderr, command).toMatch(/syntax error|unexpected/);
      expect(data.stderr).not.toContain(await workspace.scratch());
      expect(await stdout("[[ $kept ]] && echo $(echo ok)"), command).toBe("ok\n");
    }
  });

  test("output of background processes is never taken for a later command's", async (context) => {
    const { run } = await startShell(context, kind);
    const first = await run("(until [ -e go ]; do sleep 0.02; done; echo tick; touch done; sleep 600) & echo started");
    expect(first.data).toMatchObject({ stdout: "started\n", stderr: "" });
    const second = await run("touch go; until [ -e done ]; do sleep 0.02; done; sleep 0.1; echo second");
    expect(second.data).toMatchObject({ stdout: "second\n", stderr: "", background_output: "tick\n" });
    expect(second.text).toBe("second\n[from earlier background commands]\ntick");
    await run("yes &");
    expect((await run("echo third")).data.stdout).toBe("third\n");
  });

  test("huge output keeps its start and end, and says how much is missing", async (context) => {
    const { run } = await startShell(context, kind);
    let live = 0;
    const onOutput = (_, text) => (live += text.length);
    const size = isRemote ? 20_000_000 : 200_000_000;
    const { data } = await run(`echo FIRST; yes row | head -c ${size}; echo LAST`, 50_000, { onOutput });
    expect(data.stdout).toMatch(/^FIRST\n[\s\S]*\[\.\.\. 199\d{5,6} bytes left out \.\.\.\][\s\S]*LAST\n$/);
    expect(data.stdout.length).toBeLessThanOrEqual(32_768);
    expect(live).toBeLessThan(size / (isRemote ? 2 : 10));
    const { text } = await run("seq 1 30000; echo the cause >&2; false", undefined, { textLimit: 1000 });
    expect(text).toMatch(/^1\n2\n[\s\S]*30000\n\[stderr\]\nthe cause\n\[exit code 1\]$/);
    expect(text.length).toBeLessThanOrEqual(1000);
  });

  test("a burst that is no flood reaches the screen whole", async (context) => {
    const { run } = await startShell(context, kind);
    let live = "";
    await run("printf 'é%s\\n' $(seq 20000)", undefined, { onOutput: (_, text) => (live += text) });
    expect(live).toBe(Array.from({ length: 20_000 }, (_, index) => `é${index + 1}\n`).join(""));
  });

  test("any bytes come back as valid text", async (context) => {
    const { run, stdout } = await startShell(context, kind);
    expect(await stdout("printf x; printf 'é%.0s' $(seq 30000)")).toMatch(/^xé+\n\[.*\]\né+$/);
    expect(await stdout("printf 'gr\\374n\\n'")).toBe("gr\uFFFDn\n");
    expect(await stdout("head -c 5000 /dev/urandom")).toBe("[binary data, 5000 bytes, not shown]");
    expect((await run("printf '\\033[31mred\\033[0m 1%%\\r100%%'")).text).toBe("100%");
    const pieces = [];
    await run("printf 'a\\303'; sleep 0.2; printf '\\251b'", undefined, { onOutput: (_, text) => pieces.push(text) });
    expect(pieces.join("")).toBe("aéb");
  });

  test("reading stdin or the terminal gets end of file", async (context) => {
    const { run } = await startShell(context, kind);
    const { data } = await run("read x </dev/tty; cat; read y; echo through");
    expect(data).toMatchObject({ stdout: "through\n", exit_code: 0 });
  });

  test.runIf(kind.pty)("a prompt that waits for a key is stopped, but a mere message is not", async (context) => {
    const { run } = await startShell(context, kind);
    const { data, text } = await run("printf 'Sure? ' >/dev/tty; read -n1 </dev/tty; echo on");
    expect(data).toMatchObject({ stopped: "prompt", timed_out: false, stdout: "" });
    expect(text).toMatch(/Sure\?[\s\S]*non-interactive/);
    expect((await run("echo hi >/dev/tty; sleep 1.3; read x </dev/tty; echo on")).data.stdout).toBe("on\n");
  });

  test("calls made at once run in order, and one that is cancelled in the queue never runs", async (context) => {
    const { run, root, workspace } = await startShell(context, kind);
    const stop = new AbortController();
    const first = run("touch waiting; until [ -e go ]; do sleep 0.02; done; n=1");
    const cancelled = run("touch never", undefined, { signal: stop.signal });
    const last = run("echo $n");
    await expect.poll(() => existsSync(join(root, "waiting"))).toBe(true);
    stop.abort();
    expect((await cancelled).data.code).toBe("cancelled");
    await workspace.write(join(root, "go"), Buffer.from(""));
    expect([(await first).text, (await last).text]).toEqual(["(no output)", "1"]);
    expect(existsSync(join(root, "never"))).toBe(false);
  });
});
