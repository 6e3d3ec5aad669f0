import { spawnSync } from "node:child_process";
import { machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

describe("the command line", () => {
  it.for([
    [["--prnt", "q"], /"--prnt".*--print/],
    [["explain", "ls", "-la"], /"-la".*put --/],
    [["--model"], /--model needs a value/],
    [["--model", "--print"], /--model needs a value/],
    [["--print=1"], /takes no value/],
    [["--serve", "--mcp"], /--serve cannot be used with --mcp/],
    [["--port", "1", "q"], /only works with --serve/],
    [["--serve", "--port", "http"], /"http"/],
    [["--resume", "../x", "q"], /"..\/x" is not a session id/],
    [["--allow", "ls | wc", "q"], /exact:ls \| wc/],
    [["--completion", "fish"], /bash or zsh/],
    [[""], /empty/],
  ])("refuses %j", async ([args, message]) => {
    const { run, lemonade } = await machine();
    expect(await run(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(lemonade.requests).toEqual([]);
  });

  it.for(["GAIA_CONTEXT_SIZE=16k", "GAIA_MAX_STEPS=0", "LEMONADE_BASE_URL=htp://x", "GAIA_STREAMING=maybe"])(
    "names the bad setting %s",
    async (setting) => {
      const [name, value] = setting.split("=");
      const { stderr, code } = await (await machine({ env: { [name]: value } })).run(["-p", "q"]);
      expect([code, stderr.includes(name), stderr.includes(value)]).toEqual([2, true, true]);
    },
  );

  it("uses the variables of the manual and the C++ agent, with flags above them", async () => {
    const models = ["A", "B", "C"].map((id) => ({ id }));
    const { run, lemonade } = await machine({
      replies: () => "ok",
      models,
      apiKey: "k",
      env: { LEMONADE_MODEL: "A", LEMONADE_API_KEY: "k" },
    });
    await run(["-p", "q"], { env: { GAIA_CPP_CTX_SIZE: "8192", GAIA_MAX_TOKENS: "99" } });
    await run(["-p", "q", "--no-think"], {
      env: { GAIA_MODEL_ID: "B", GAIA_CPP_BASE_URL: lemonade.url, LEMONADE_BASE_URL: "http://127.0.0.1:1" },
    });
    await run(["-p", "q", "--model", "C"], {
      env: { GAIA_MODEL_ID: "B", GAIA_CONTEXT_SIZE: "20000", GAIA_CPP_CTX_SIZE: "8192" },
    });
    expect(lemonade.chats).toMatchObject([
      { model: "A", ctx_size: 8192, max_tokens: 99 },
      { model: "B", ctx_size: 16384, max_tokens: 4096, chat_template_kwargs: { enable_thinking: false } },
      { model: "C", ctx_size: 20000 },
    ]);
  });

  it("takes a GGUF name for the server's model, unless it is a path or a file here", async () => {
    const { run } = await machine({ flavour: "llama-server", models: [{ id: "small.gguf" }], replies: ["ok"] });
    expect((await run(["-p", "q", "--model", "small.gguf"])).stdout).toBe("ok\n");
    expect(await run(["-p", "q", "--model", "./small.gguf"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("small.gguf"),
    });
  });

  it("prints its version and a help that fits a terminal", async () => {
    const { run } = await machine();
    expect((await run(["--version"])).stdout).toMatch(/^gaia-bash \d+\.\d+\.\d+\n$/);
    const lines = (await run(["--help"])).stdout.split("\n");
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
  });

  it("completes flags in bash", async () => {
    const { stdout } = await (await machine()).run(["--completion", "bash"]);
    const script = `${stdout}\nCOMP_WORDS=(gaia-bash --sa); COMP_CWORD=1; _gaia_bash; echo "\${COMPREPLY[@]}"`;
    expect(spawnSync("bash", ["-c", script], { encoding: "utf8" }).stdout).toBe("--sandbox --sandbox-network\n");
  });

  it("logs requests to stderr under --debug", async () => {
    const { stdout, stderr } = await (await machine({ replies: ["ok"] })).run(["-p", "--debug", "marker"]);
    expect([stdout, stderr]).toEqual(["ok\n", expect.stringMatching(/\[debug.*marker.*\n.*request/)]);
  });

  it("says in one message what to do when no server answers", async () => {
    const { run, lemonade } = await machine();
    await lemonade.close();
    const { code, stdout, stderr } = await run(["q"]);
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^Error: [^\n]*127\.0\.0\.1[^\n]*lemond[^\n]*\n$/);
  });
});
