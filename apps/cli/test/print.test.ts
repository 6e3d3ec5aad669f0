import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { APPS, calling, machine, processesMatching, quoted, withoutContext } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const userText = (chat) => withoutContext(chat.messages.findLast((message) => message.role === "user").content);

describe("--print", () => {
  it("writes the final answer and nothing else", async () => {
    const answer = "  Two\tcolumns, \x1b[1mraw\x1b[0m, größe\n";
    const { run } = await machine({
      replies: [{ reasoning: "Hm.", text: "Looking.", ...calling("env_inspect") }, answer],
    });
    expect(await run(["--print", "look"])).toEqual({ code: 0, stdout: answer, stderr: "" });
  });

  it.for([
    [["-p"], "```bash\necho hi\n```", "echo hi\n"],
    [["-p"], "\n````\ncat <<E\n```\nE\n````\n", "cat <<E\n```\nE\n"],
    [["-p"], "```sh\ncat <<E\n```text\nx\n```\nE\n```", "cat <<E\n```text\nx\n```\nE\n"],
    [["-p"], "Here:\n```\necho hi\n```", "Here:\n```\necho hi\n```\n"],
    [["-p"], "```\na\n```\n```\nb\n```", "```\na\n```\n```\nb\n```\n"],
    [
      ["--code"],
      "1. Save:\n   ```sh\n   #!/bin/sh\n   ls\n   ```\n2. Run:\n```\nchmod +x a.sh && ./a.sh\n```",
      "#!/bin/sh\nls\n",
    ],
    [["--code"], "echo bare", "echo bare\n"],
  ])("with %j turns %j into %j", async ([flags, answer, printed]) => {
    const { run } = await machine({ replies: () => answer });
    expect((await run([...flags, "q"])).stdout).toBe(printed);
    expect((await run([...flags, "q"], { env: { GAIA_STREAMING: "1" } })).stdout).toBe(printed);
  });

  it("gives a BATS file that runs", async () => {
    const { sh, start } = await machine({ replies: ['```bats\n@test "adds" {\n  [ $((1 + 1)) -eq 2 ]\n}\n```'] });
    const { stdout } = await start(["--print", "generate a BATS test"]).ended;
    const bats = join(APPS.cli, "../../node_modules/bats/bin/bats");
    expect(sh(`cat > t.bats <<'END'\n${stdout}END\nbash ${quoted(bats)} t.bats`)).toContain("ok 1 adds");
  });

  it("streams tokens under GAIA_STREAMING=1", async () => {
    const { start } = await machine({
      replies: [{ text: "First words", finish: "never" }],
      env: { GAIA_STREAMING: "1" },
    });
    const { output, child, ended } = start(["-p", "q"]);
    await expect.poll(() => output.stdout).toBe("First words");
    child.kill("SIGINT");
    expect((await ended).code).toBe(130);
  });

  it("stops quietly, and hangs up on the model, when its reader leaves", async () => {
    const { start, lemonade } = await machine({
      replies: [{ repeat: { text: "more " } }, { finish: "never" }],
      env: { GAIA_STREAMING: "1" },
    });
    const { child, ended } = start(["-p", "q"]);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 141, stderr: expect.not.stringMatching(/EPIPE|Error/) });
    await expect.poll(() => lemonade.chats[0].hungUp).toBe(true);
  });

  it("prints a cut-off answer but fails", async () => {
    const { run } = await machine({ replies: [{ text: "Half", finish: "length" }] });
    expect(await run(["-p", "q"])).toMatchObject({
      code: 1,
      stdout: "Half\n",
      stderr: expect.stringContaining("GAIA_MAX_TOKENS"),
    });
  });
});

describe("piped input", () => {
  it("joins the query, or is the query", async () => {
    const { run, lemonade } = await machine({ replies: () => "ok" });
    await run(["-p", "review", "this"], { stdin: "echo $1\n" });
    await run(["-p"], { stdin: Buffer.from("\uFEFFgrüße\n", "utf16le") });
    await run(["--query", "and this"], { stdin: "two" });
    expect(lemonade.chats.map(userText)).toEqual([
      "review this\n\n<stdin>\necho $1\n</stdin>",
      "grüße",
      "and this\n\n<stdin>\ntwo\n</stdin>",
    ]);
  });

  it("is saved to a file when it is too large for the real window", async () => {
    const log = Array.from({ length: 900 }, (_, n) => `line ${n}\n`).join("");
    const { run, lemonade } = await machine({ replies: ["ok"], flavour: "llama-server", contextSize: 4096 });
    expect((await run(["-p", "why?"], { stdin: log })).code).toBe(0);
    const text = userText(lemonade.chats[0]);
    expect(text).toMatch(/^why\?.*900 lines.*line 0\n.*line 899\n/s);
    expect(readFileSync(/saved in (\S+):/.exec(text)[1], "utf8")).toBe(log);
  });

  it("is waited for on a shell's pipe, but not on a socket that a parent left open", async () => {
    const { run, lemonade, start, sh } = await machine({ replies: () => "ok" });
    expect((await run(["-p", "q"], { stdin: null })).code).toBe(0);
    sh(`(sleep 2.5; echo late) 2>/dev/null | ${quoted(process.execPath, APPS.cli)} -p q >/dev/null 2>&1 &`);
    await expect.poll(() => lemonade.chats.map(userText)).toEqual(["q", "q\n\n<stdin>\nlate\n</stdin>"]);
    expect((await start(["-p"]).ended).code).toBe(2);
  });
});

describe("with nobody to ask", () => {
  const touching = {
    replies: (chat) =>
      chat.messages.at(-1).role === "tool" ? "Done." : calling("bash_execute", { command: "touch m" }),
  };

  it("denies, tells the model, and names the flags", async () => {
    const { run, root, lemonade } = await machine(touching);
    const { stderr, code } = await run(["-p", "q"]);
    expect([code, existsSync(join(root, "m"))]).toEqual([3, false]);
    expect(stderr).toMatch(/--yes.*--sandbox.*--allow/);
    expect(lemonade.chats[1].messages.at(-1).content).toContain("denied");
  });

  it.for([["--yes"], ["--allow", "touch"], ["--allow", "bash_execute"], ["--allow=exact:touch m"]])(
    "runs under %s",
    async (flags) => {
      const { run, root } = await machine(touching);
      await run(["-p", "q", ...flags]);
      expect(existsSync(join(root, "m"))).toBe(true);
    },
  );

  it("honours the C++ agent's tool-wide grant", async () => {
    const { run, root, sh } = await machine(touching);
    sh(
      `mkdir -p ~/.gaia/security; echo '{"allowed_tools":["bash_execute"],"version":1}' > ~/.gaia/security/allowed_tools.json`,
    );
    await run(["-p", "q"]);
    expect(existsSync(join(root, "m"))).toBe(true);
  });

  it("downloads a model only under --yes", async () => {
    const { run, lemonade } = await machine({ replies: () => "ok" });
    expect(await run(["-p", "q", "-m", "Qwen3-0.6B-GGUF"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--yes"),
    });
    expect(lemonade.downloads).toEqual([]);
    expect(await run(["-py", "q", "-m", "Qwen3-0.6B-GGUF"])).toMatchObject({
      code: 0,
      stdout: "ok\n",
      stderr: expect.stringContaining("Download"),
    });
  });
});

describe("signals", () => {
  it.for([
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGHUP", 129],
    ["SIGKILL", null],
  ])("%s leaves no command running", async ([signal, code]) => {
    const marker = `sleep 70${code ?? 999}`;
    const { start } = await machine({ replies: [calling("bash_execute", { command: `nohup ${marker} & ${marker}` })] });
    const { child, ended } = start(["-py", "q"]);
    await expect.poll(() => processesMatching(marker).length).toBeGreaterThanOrEqual(2);
    child.kill(signal);
    expect((await ended).code).toBe(code);
    await expect.poll(() => processesMatching(marker)).toEqual([]);
  });
});
