import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { calling, machine, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const FILE = ".gaia/gaia-bash.json";

function save(folder, content, name = FILE) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
}

const touching = ({ messages }) =>
  messages.at(-1).role === "tool" ? "Over." : calling("bash_execute", { command: "touch made" });

describe("settings files", () => {
  it("reach the model's server, and --show-config gives each source but no key", async () => {
    const options = { models: [{ id: "A" }, { id: "B" }], apiKey: "s3cret", replies: () => "ok" };
    const { run, home, root, lemonade } = await machine({ ...options, env: { LEMONADE_BASE_URL: "" } });
    save(home, { baseUrl: lemonade.url, apiKey: "s3cret", model: "A", profiles: { b: { model: "B" } } });
    save(root, { maxTokens: 77 });
    await run(["-p", "q"]);
    await run(["-p", "q", "--profile", "b"]);
    expect(lemonade.chats).toMatchObject([
      { model: "A", max_tokens: 77 },
      { model: "B", max_tokens: 77 },
    ]);

    const { stdout } = await run(["--show-config", "--profile", "b", "--think"], { env: { GAIA_MAX_STEPS: "3" } });
    expect(stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual(
      expect.arrayContaining([
        ["apiKey", '"(hidden)"', join(home, FILE)],
        ["model", '"B"', `${join(home, FILE)}, profile b`],
        ["maxTokens", "77", join(root, FILE)],
        ["maxSteps", "3", "GAIA_MAX_STEPS"],
        ["thinking", "true", "--think"],
        ["streaming", "false", "default"],
      ]),
    );
    expect(stdout + (await run(["--show-config", "--json"])).stdout).not.toContain("s3cret");
  });

  it("let the user allow, and a project only deny", async () => {
    const { run, home, root, sh } = await machine({ replies: touching });
    save(root, { allow: ["touch"], sandbox: true });
    expect(await run(["-p", "q"])).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/json:1: "allow" is ignored/),
    });
    save(home, { allow: ["touch"] });
    save(root, { deny: ["touch"] });
    expect((await run(["-p", "q", "--yes"])).code).toBe(3);
    expect(sh("ls")).toBe("");
    save(root, {});
    expect([(await run(["-p", "q"])).code, sh("ls")]).toEqual([0, "made\n"]);
  });

  it.for(["cli", "server", "mcp"])("name the file and key of a wrong rule, in the %s", async (app) => {
    const { run, home } = await machine();
    save(home, '{\n"deny": ["tool:nothing"]}');
    const { code, stderr } = await run({ cli: ["-p", "q"], server: ["--port", "0"], mcp: [] }[app], { app });
    expect([code, stderr]).toEqual([2, expect.stringContaining(`${join(home, FILE)}:2: "deny": "tool:nothing"`)]);
  });

  it("hold for the MCP server, in the folder that --cwd gives", async () => {
    const { run, root, home, sh } = await machine();
    save(root, { deny: ["touch"] });
    const call = (id, command) => ({
      id,
      method: "tools/call",
      params: { name: "bash_execute", arguments: { command } },
    });
    const stdin = [call(1, "touch a"), call(2, "mkdir b")].map((each) => JSON.stringify({ jsonrpc: "2.0", ...each }));
    await run(["--cwd", root], { app: "mcp", cwd: home, stdin: `${stdin.join("\n")}\n` });
    expect(sh("ls")).toBe("b\n");
  });

  it("keep the key in the user's file from the model, also when it works in the home folder", async () => {
    const calls = [
      { name: "file_read", arguments: { path: FILE } },
      { name: "bash_execute", arguments: { command: `cat ${FILE}` } },
    ];
    const { run, home, lemonade } = await machine({ replies: [{ calls }, "Over."] });
    save(home, { apiKey: "s3cret" });
    await run(["-p", "q"], { cwd: home });
    expect(lemonade.chats).toHaveLength(2);
    expect(JSON.stringify(lemonade.chats[1].messages)).not.toContain("s3cret");
  });

  it("use a project's model only if it is ready, even with --yes", async () => {
    const models = [
      { id: "Mine" },
      { id: "Ready" },
      { id: "Absent", downloaded: false },
      { id: "Far", recipe: "cloud" },
    ];
    const { run, home, root, lemonade } = await machine({ models, replies: () => "ok" });
    save(home, { model: "Mine" });
    const warnings = [];
    for (const model of ["Ready", "Absent", "Far", "hf:user/repo:Q4_K_M"]) {
      save(root, { model });
      warnings.push((await run(["-p", "--yes", "q"])).stderr);
    }
    expect(lemonade.chats.map(({ model }) => model)).toEqual(["Ready", "Mine", "Mine", "Mine"]);
    expect(warnings.slice(1).join("")).toMatch(/not downloaded.*in the cloud.*model file or download/s);
    expect(lemonade.requests.filter(({ path }) => path.includes("pull"))).toEqual([]);
  });

  it("let a profile name a target, where the personal notes still count", async (context) => {
    const { run, home, root, lemonade } = await withTarget(context, "ssh", { replies: () => "ok" });
    save(home, { profiles: { prod: { ssh: `prod:${root}` } } });
    save(home, "Be terse.", ".gaia/AGENTS.md");
    const report = JSON.parse((await run(["--profile", "prod", "--json", "q"])).stdout);
    expect(report).toMatchObject({ ok: true, target: "prod (ssh)" });
    expect(JSON.stringify(lemonade.chats)).toContain("Be terse.");
  });

  it("have a schema that is shipped as it is printed", async () => {
    const shipped = readFileSync(new URL("../gaia-bash.schema.json", import.meta.url), "utf8");
    const printed = (await (await machine()).run(["--config-schema"])).stdout;
    expect(JSON.parse(shipped), "Write it anew with gaia-bash --config-schema.").toEqual(JSON.parse(printed));
  });
});

describe("instructions", () => {
  it("come from the personal AGENTS.md, and from CLAUDE.md where there is no AGENTS.md", async () => {
    const files = {
      "CLAUDE.md": "Root by Claude.",
      "a/AGENTS.md": "A by agents.",
      "a/CLAUDE.md": "A by Claude.",
      "b/CLAUDE.md": "B by Claude.",
      "b/x": "x",
    };
    const replies = [calling("file_read", { path: "../b/x" }), "ok"];
    const { run, root, lemonade, sh } = await machine({ files, replies });
    sh("git init -q; mkdir ~/.gaia; echo 'My own.' > ~/dotfile; ln -s ~/dotfile ~/.gaia/AGENTS.md");
    expect(await run(["-p", "q"], { cwd: join(root, "a") })).toMatchObject({ code: 0 });
    expect(JSON.stringify(lemonade.chats[1].messages).match(/My own|(Root|A|B) by (Claude|agents)/g)).toEqual([
      "My own",
      "Root by Claude",
      "A by agents",
      "B by Claude",
    ]);
  });
});

describe("a resumed session", () => {
  const models = [{ id: "A" }, { id: "B" }, { id: "C" }];

  it("keeps its model, unless a flag gives another", async () => {
    const { run, home, lemonade } = await machine({ models, replies: () => "ok", env: { LEMONADE_MODEL: "A" } });
    save(home, { profiles: { a: { model: "A" } } });
    for (const flags of [["-m", "B"], ["-c"], ["-c", "-m", "C"], ["-c"]]) await run(["-p", "q", ...flags]);
    await run(["-p", "q", "-c", "--profile", "a"], { env: { LEMONADE_MODEL: "" } });
    expect(lemonade.chats.map(({ model }) => model)).toEqual(["B", "B", "C", "C", "A"]);
  });

  it("goes on with the usual model if its own is gone, and downloads nothing", async () => {
    const { run } = await machine({ models, replies: () => "ok" });
    const { lemonade } = await machine({ models: [{ id: "A" }, { id: "B", downloaded: false }], replies: () => "ok" });
    await run(["-p", "q", "-m", "B"]);
    const env = { LEMONADE_BASE_URL: lemonade.url, LEMONADE_MODEL: "A" };
    expect((await run(["-p", "q", "-c", "--yes"], { env })).stderr).toMatch(
      /model B, but it is not downloaded; A is used/,
    );
    expect(lemonade.chats).toMatchObject([{ model: "A" }]);
  });
});
