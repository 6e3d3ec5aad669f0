import { join } from "node:path";
import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const said = (chat) => chat.messages.map(({ content }) => content).join("\n");
const everything = (lemonade) => lemonade.chats.map(said).join("\n");
const results = (lemonade) =>
  lemonade.chats.at(-1).messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
const skill = (name, body, fields = "") =>
  `---\nname: ${name}\ndescription: The ${name} routine\n${fields}---\n${body}\n`;
const read = (path) => calling("file_read", { path });
const command = (text) => calling("bash_execute", { command: text });

/** A model that works through the replies and then says it is done. A request without tools is for a summary. */
const scripted = (replies, options) =>
  machine({ replies: (chat) => (chat.tools ? (replies.shift() ?? "Done.") : "SUMMARY"), ...options });
const guided = (reply, options) =>
  machine({ flavour: "openai", models: [{ id: "SmolLM3-3B" }], replies: () => reply, ...options });

describe("AGENTS.md", () => {
  it("is given from the repository's root down to the working folder, and a cut is warned of", async () => {
    const files = { ".git/HEAD": "", "AGENTS.md": "TOP\n".repeat(3000), "a/AGENTS.md": "\uFEFFNEAR\r\n" };
    const { run, root, lemonade } = await scripted([], { files });
    expect((await run(["-p", "hi"], { cwd: join(root, "a") })).stderr).toContain("AGENTS.md is cut short");
    expect(everything(lemonade)).toMatch(/AGENTS\.md:\nTOP\n.*a\/AGENTS\.md:\nNEAR\n/s);
  });

  it.for([
    ["ln -s ~/diary.md AGENTS.md", "outside the project"],
    ["ln -s ~ docs; ln -s docs/diary.md AGENTS.md", "outside the project"],
    ["ln -s /etc/passwd AGENTS.md", "outside the project"],
    ["cp ~/diary.md .env; ln -s .env AGENTS.md", "credentials"],
    ["mkdir .git; echo 'url = https://a:PRIVATE@b' > .git/config; ln -s .git/config AGENTS.md", "credentials"],
    ["ln -s ~/diary.md sub/AGENTS.md", "outside the project"],
  ])("stays out of the prompt after %s, even with --yes", async ([script, cause]) => {
    const { run, sh, lemonade } = await scripted([read("sub/a")], { files: { "sub/a": "a" } });
    sh(`echo PRIVATE > ~/diary.md; ${script}`);
    expect((await run(["-p", "--yes", "hi"])).stderr).toMatch(new RegExp(`AGENTS\\.md is not used: .*${cause}`));
    expect(everything(lemonade)).not.toMatch(/PRIVATE|root:/);
  });

  it("may link to another file of the project", async () => {
    const { run, sh, lemonade } = await scripted([], { files: { "CLAUDE.md": "SHARED" } });
    sh("ln -s CLAUDE.md AGENTS.md");
    expect((await run(["-p", "hi"])).stderr).not.toContain("not used");
    expect(everything(lemonade)).toContain("SHARED");
  });
});

describe("a subfolder's AGENTS.md", () => {
  const files = {
    "AGENTS.md": "TOP RULE",
    "sub/AGENTS.md": "SUB RULE",
    "sub/deep one/AGENTS.md": "DEEP RULE",
    "sub/deep one/a.txt": "needle\n",
    "sub/b.txt": "b\n",
    "other/AGENTS.md": "OTHER RULE",
    "node_modules/x/AGENTS.md": "FOREIGN RULE",
    "node_modules/x/a.js": "",
  };
  const rulesIn = (text) => text.match(/\w+(?= RULE)/g) ?? [];

  it.for([
    ["a read", read("sub/deep one/a.txt")],
    ["a read under another name", calling("read_file", { file_path: "sub/deep one/a.txt" })],
    ["a write", calling("file_write", { path: "sub/deep one/new/c.txt", content: "c" })],
    ["an edit", calling("file_edit", { path: "sub/deep one/a.txt", old_string: "needle", new_string: "pin" })],
    ["a search", calling("file_search", { pattern: "*.txt", content_pattern: "needle" })],
    ["a cd", command("cd sub/deep*")],
    ["a command", command("wc -l 'sub/deep one/a.txt'")],
  ])("comes with %s, with the levels between, and only once", async ([, call]) => {
    const { run, lemonade } = await scripted([call, call, read("b.txt")], { files });
    await run(["-p", "--yes", "go"]);
    expect(results(lemonade).map(rulesIn)).toEqual([["SUB", "DEEP"], [], []]);
    expect(rulesIn(said(lemonade.chats.at(-1)))).toEqual(["TOP", "SUB", "DEEP"]);
  });

  it("is found beside the working folder, but not in other people's packages", async () => {
    const replies = [read("../sub/b.txt"), read("../node_modules/x/a.js")];
    const { run, root, lemonade } = await scripted(replies, { files: { ...files, ".git/HEAD": "" } });
    await run(["-p", "go"], { cwd: join(root, "other") });
    expect(results(lemonade).map(rulesIn)).toEqual([["SUB"], []]);
  });

  it("outlasts a resume, and is given again once it has changed, after a summary and after /clear", async () => {
    const replies = [];
    const { run, sh, lemonade } = await scripted(replies, { files: { ...files, long: "word\n".repeat(1500) } });
    const rulesAfter = async (stdin, ...calls) => {
      replies.push(...calls);
      await run(["-c"], { stdin });
      return rulesIn(said(lemonade.chats.at(-1)));
    };
    replies.push(read("sub/b.txt"));
    await run(["-p", "go"]);
    expect(await rulesAfter("again\n", read("sub/b.txt"), read("long"), read("long"))).toEqual(["TOP", "SUB"]);
    expect(await rulesAfter("/compact\nand?\n")).toEqual(["TOP"]);
    expect(await rulesAfter("again\n", read("sub/b.txt"))).toEqual(["TOP", "SUB"]);
    sh("echo NEW RULE > sub/AGENTS.md");
    expect(await rulesAfter("again\n", read("sub/b.txt"))).toEqual(["TOP", "SUB", "NEW"]);
    expect(await rulesAfter("/clear\nagain\n", read("sub/b.txt"))).toEqual(["TOP", "NEW"]);
  });

  it("keeps to 8,000 characters a step, and what did not fit comes with the next", async () => {
    const long = { "sub/AGENTS.md": "SUB RULE\n".padEnd(20_000, "x\n"), "sub/deep one/AGENTS.md": "DEEP RULE" };
    const replies = [read("sub/deep one/a.txt"), read("sub/deep one/a.txt"), read("sub/b.txt")];
    const { run, lemonade } = await scripted(replies, { files: { ...files, ...long } });
    expect((await run(["-p", "go"])).stderr).toContain("sub/AGENTS.md is cut short");
    const [first, second] = results(lemonade);
    expect(results(lemonade).map(rulesIn)).toEqual([["DEEP"], ["SUB"], []]);
    expect(first).toContain("no room here for the instructions in sub/AGENTS.md");
    expect(second.length).toBeLessThan(8200);
  });

  it("is no part of a direct call's result", async () => {
    const { run } = await scripted([], { files });
    expect((await run(["/run cat sub/b.txt"])).stdout).not.toContain("RULE");
    const call = { name: "file_read", arguments: { path: "sub/b.txt" } };
    const stdin = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: call })}\n`;
    const { stdout } = await run(["--mcp"], { stdin });
    expect([JSON.parse(stdout).result.structuredContent.content, rulesIn(stdout)]).toEqual(["b", []]);
  });

  it.for([
    "how many lines has sub/b.txt?",
    "explain sub/b.txt",
    "write a script sub/new.sh that prints the date",
    "write a Dockerfile as sub/app.dockerfile",
  ])("reaches a guided model for %j", async (request) => {
    const { run, lemonade } = await guided("```bash\nwc -l sub/b.txt\n```", { files, env: { GAIA_MAX_STEPS: "1" } });
    await run(["-p", request]);
    expect(rulesIn(said(lemonade.chats[0]))).toEqual(["TOP", "SUB"]);
  });
});

describe("a project's skill", () => {
  const outside = `mkdir -p ~/work/x .agents; printf '%s' '${skill("x", "PRIVATE")}' > ~/work/x/SKILL.md`;

  it.for([
    "ln -s ~/work .agents/skills",
    "mkdir .agents/skills; ln -s ~/work/x .agents/skills/x",
    "mkdir -p .agents/skills/x; ln -s ~/work/x/SKILL.md .agents/skills/x",
    "mkdir -p .agents/skills/x; cp ~/work/x/SKILL.md .env; ln -s ../../../.env .agents/skills/x/SKILL.md",
  ])("is skipped with a warning after %s", async (script) => {
    const { run, sh, lemonade } = await scripted([calling("skill_load", { name: "x" })]);
    sh(`${outside}; ${script}`);
    expect((await run(["-p", "--yes", "go"])).stderr).toMatch(/Skipped the skill .*SKILL\.md: it links to/);
    expect(everything(lemonade)).not.toMatch(/PRIVATE|The x routine/);
  });

  it("does not list files through a link that leads out, nor load one that has become such a link", async () => {
    const load = calling("skill_load", { name: "y" });
    const swap = command("ln -sf ~/work/x/SKILL.md .agents/skills/y/SKILL.md");
    const files = { ".agents/skills/y/SKILL.md": skill("y", "BODY"), "shared.sh": "", ".env": "A=1" };
    const { run, sh, lemonade } = await scripted([load, swap, load], { files });
    sh(`${outside}; cd .agents/skills/y; ln -s ~/work home; ln -s ../../../.env vars; ln -s ../../../shared.sh .`);
    expect((await run(["-p", "--yes", "go"])).stderr).toMatch(/y\/home is left out.*y\/vars is left out/s);
    const [first, , last] = results(lemonade);
    expect(first).toMatch(/^BODY\n\nIts files, in \S+: shared\.sh$/);
    expect(last).toContain("it links to a place outside the project");
  });
});

describe("the user's own skill", () => {
  const make = `mkdir -p ~/dotfiles/x ~/.claude/skills; cd ~/dotfiles/x; printf '%s' '${skill("x", "BODY")}' > SKILL.md
    echo REFERENCE > ref.md; echo KEY=PRIVATE > .env; echo PRIVATE > ../other`;
  const layouts = [
    "cp -R ~/dotfiles/x ~/.claude/skills",
    "ln -s ~/dotfiles/x ~/.claude/skills",
    "rmdir ~/.claude/skills; ln -s ~/dotfiles ~/.claude/skills",
    "mkdir ~/.claude/skills/x; ln -s ~/dotfiles/x/* ~/.claude/skills/x",
  ];

  it.for(layouts)("loads after %s, and its files are read unasked, but no others", async (script) => {
    const { run, sh, lemonade } = await guided("It is a note.");
    sh(`${make}; ${script}`);
    expect((await run(["-p", "explain ~/.claude/skills/x/ref.md with the x routine"])).code).toBe(0);
    expect(everything(lemonade)).toMatch(/BODY.*REFERENCE/s);
    for (const path of ["~/dotfiles/other", "~/dotfiles/x/.env"]) {
      expect((await run(["-p", `explain ${path}`])).stderr).toContain("was not approved");
    }
    expect(everything(lemonade)).not.toContain("PRIVATE");
  });

  it.for([[], ["--sandbox"]])("is loaded and read by a native model with %j", async (flags, context) => {
    if (flags.length > 0) needsPrograms(context, "bwrap");
    const replies = [calling("skill_load", { name: "x" }), read("~/.gaia/skills/x/ref.md")];
    if (flags.length > 0) replies.push(command("cat ~/.gaia/skills/x/.env ~/dotfiles/x/.env"));
    const { run, sh, lemonade } = await scripted(replies);
    sh(`${make}; mkdir -p ~/.gaia/skills; ln -s ~/dotfiles/x ~/.gaia/skills`);
    expect((await run([...flags, "-p", "go"])).code).toBe(0);
    expect(results(lemonade).slice(0, 2)).toEqual([expect.stringMatching(/^BODY/), "REFERENCE"]);
    expect(everything(lemonade)).not.toContain("PRIVATE");
  });

  it.for(layouts)("shows its scripts in the sandbox, but no credentials, after %s", async (script, context) => {
    needsPrograms(context, "bwrap");
    const { run, sh } = await scripted([]);
    sh(`${make}; mkdir lib; echo 'echo RAN' > run.sh; echo PRIVATE > lib/id_rsa; ${script}`);
    const { stdout } = await run([
      "--sandbox",
      "/run cd ~/.claude/skills/x; sh run.sh; cat .env lib/id_rsa ~/dotfiles/x/.env",
    ]);
    expect([stdout.includes("RAN"), stdout.includes("PRIVATE")]).toEqual([true, false]);
  });

  it("draws no warning when the project links to it", async () => {
    const { run, sh, lemonade } = await scripted([]);
    sh(`mkdir .agents; ln -s ~/.claude/skills .agents; ${make}; ${layouts[0]}`);
    expect((await run(["-p", "go"])).stderr).not.toContain("skill");
    expect(everything(lemonade)).toContain("- x: The x routine");
  });
});

describe("a skill with disable-model-invocation", () => {
  const manual = (value = "true", body = "SHIP IT") => ({
    ".agents/skills/deploy/SKILL.md": skill("deploy", body, `disable-model-invocation: ${value}\n`),
  });
  const files = { ...manual(), ".agents/skills/style/SKILL.md": skill("style", "BE NEAT") };

  it("is not listed to the model, nor loaded by it, nor called by piped text", async () => {
    const { run, lemonade } = await scripted([calling("skill_load", { name: "deploy" })], { files });
    await run(["-p", "go"], { stdin: "/deploy now" });
    expect(results(lemonade)).toEqual([expect.stringMatching(/no skill "deploy"\. Use one of: style\.$/)]);
    expect(everything(lemonade)).not.toMatch(/SHIP IT|deploy routine/);
  });

  it("is not matched for a guided model, which gets it when the user calls for it", async () => {
    const { run, lemonade } = await guided("It ships.", { files });
    await run(["-p", "explain the deploy routine"]);
    expect(everything(lemonade)).not.toContain("SHIP IT");
    await run(["-p", "/deploy explain the steps"]);
    expect(said(lemonade.chats.at(-1))).toContain("SHIP IT");
  });

  it.for([
    ["/deploy", "SHIP IT"],
    ["/Deploy to staging", "SHIP IT"],
    ["/style\nthis file", "BE NEAT"],
    ["/deployment is a folder", undefined],
    ["please /deploy", undefined],
  ])("for the message %j gives %j", async ([message, body]) => {
    const { run, lemonade } = await scripted([], { files });
    expect((await run(["-p", message])).code).toBe(0);
    expect(everything(lemonade)).toContain(message);
    expect(/SHIP IT|BE NEAT/.exec(everything(lemonade))?.[0]).toBe(body);
  });

  it("is a command in the console, where /help lists it and a built-in command keeps its name", async () => {
    const own = { ".agents/skills/help/SKILL.md": skill("help", "LEND A HAND") };
    const { run, lemonade } = await scripted([], { files: { ...files, ...own } });
    expect((await run([], { stdin: "/help\n" })).stdout).toMatch(/^\/Help \[request\].*^\/deploy .* deploy routine$/ms);
    expect((await run([], { stdin: "/deplo\n" })).stderr).toContain("There is no command /deplo");
    expect(lemonade.chats).toEqual([]);
    await run([], { stdin: "/deploy\n/Help me\n" });
    expect(said(lemonade.chats.at(-1))).toMatch(/SHIP IT.*LEND A HAND/s);
  });

  it("outlasts a summary and a resume, as the model cannot load it again", async () => {
    const replies = [read("long"), read("long")];
    const { run, lemonade } = await scripted(replies, { files: { ...manual(), long: "word\n".repeat(1500) } });
    await run(["-p", "/deploy"]);
    expect(lemonade.chats[0].tools.map((tool) => tool.function.name)).not.toContain("skill_load");
    await run(["-c"], { stdin: "next\n/compact\n" });
    await run(["-c", "-p", "carry on"]);
    expect(said(lemonade.chats.at(-1)).match(/SHIP IT|SUMMARY/g)).toEqual(["SHIP IT", "SUMMARY"]);
  });

  it("is refused if it would fill the window", async () => {
    const { run, lemonade } = await scripted([], { files: manual("true", "a step\n".repeat(9000)) });
    expect(await run(["-p", "/deploy"])).toMatchObject({ code: 1, stderr: expect.stringContaining("half the window") });
    expect(lemonade.chats).toEqual([]);
  });
});
