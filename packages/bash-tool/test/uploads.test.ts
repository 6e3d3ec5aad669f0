import { readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { createBashTool, experimental_createSkillTool as createSkillTool } from "../src/index.ts";
import { call } from "./support/agent.ts";
import { recordingSandbox } from "./support/sandboxes.ts";

async function uploaded(options) {
  const sandbox = recordingSandbox();
  await createBashTool({ sandbox, ...options });
  return sandbox.writes.flat().map(({ path }) => path.replace("/workspace/", ""));
}

async function stdoutOf(options, command) {
  return (await call((await createBashTool(options)).bash, { command })).stdout;
}

describe("uploadDirectory", () => {
  const project = {
    ".gitignore": "out/\n",
    ".git/HEAD": "",
    "a/node_modules/m.js": "",
    "a/.gitignore": "*.log\n",
    "a/x.log": "",
    "out/y": "",
  };

  test("takes dotfiles and ignored files, but not .git or node_modules", async () => {
    const paths = await uploaded({ uploadDirectory: { source: tempFolder(project) } });
    expect(paths).toEqual([".gitignore", "a/.gitignore", "a/x.log", "out/y"]);
  });

  const secrets = {
    ".env": "s3cret",
    ".env.example": "A=",
    ".git/config": "[remote]\n url = https://ada:s3cret@example.invalid/a",
    "ops/deploy": `-----BEGIN PRIVATE KEY-----\n${"s3cret".repeat(8)}\n-----END PRIVATE KEY-----\n`,
  };

  test("leaves credential files out, unless they are asked for", async () => {
    const source = tempFolder(secrets);
    expect(await uploaded({ uploadDirectory: { source } })).toEqual([".env.example"]);
    const all = await uploaded({ uploadDirectory: { source, showCredentials: true } });
    expect(all).toEqual([".env", ".env.example", "ops/deploy"]);
  });

  test("hides them in the overlay, tells the model, and leaves the real ones alone", async () => {
    const source = tempFolder(secrets);
    const { bash } = await createBashTool({ uploadDirectory: { source } });
    const command = "cat .env .git/config ops/deploy; grep -r s3cret .; cp .env.example .env; cat .env";
    expect((await call(bash, { command })).stdout).toBe("A=");
    expect(bash.description).toContain("Withheld, as they can hold credentials:\n  .env\n  ops/deploy\n");
    expect(sh(source, "grep -rl s3cret . | wc -l").trim()).toBe("3");
    expect(await stdoutOf({ uploadDirectory: { source, showCredentials: true } }, "cat .env")).toBe("s3cret");
  });

  test("honours .gitignore when asked, in the default sandbox too", async () => {
    const uploadDirectory = { source: tempFolder(project), gitignore: true };
    expect(await stdoutOf({ uploadDirectory }, "find . -type f | sort")).toBe("./.gitignore\n./a/.gitignore\n");
  });

  test("takes a glob that starts with ./", async () => {
    const paths = await uploaded({ uploadDirectory: { source: tempFolder(project), include: "./a/**" } });
    expect(paths).toEqual(["a/.gitignore", "a/x.log"]);
  });

  test.for([false, true])("passes over FIFOs, loops and links that lead out (gitignore %s)", async (gitignore) => {
    const root = tempFolder({ "src/a": "", private: "" });
    sh(join(root, "src"), "mkfifo pipe; ln -s . loop; ln -s self self; ln -s ../private out; ln -s a in");
    expect(await uploaded({ uploadDirectory: { source: join(root, "src"), gitignore } })).toEqual(["a", "in"]);
  });

  test("alone, is an overlay whose changes stay in memory", async () => {
    const source = tempFolder({ n: "host" });
    const { bash, sandbox } = await createBashTool({ uploadDirectory: { source } });
    expect((await call(bash, { command: "pwd; echo ' box' >> n; cat n" })).stdout).toBe(
      "/home/user/project\nhost box\n",
    );
    expect([sandbox.mountPoint, readFileSync(join(source, "n"), "utf8")]).toEqual(["/home/user/project", "host"]);
    expect(await stdoutOf({ uploadDirectory: { source }, destination: "/srv" }, "pwd; cat n")).toBe("/srv\nhost");
  });

  test("as an overlay, may be a link, and never opens a FIFO", async () => {
    const root = tempFolder({ "real/n": "hit" });
    sh(root, "mkfifo real/pipe; ln -s real link");
    const { tools } = await createBashTool({ uploadDirectory: { source: join(root, "link") } });
    const command = "ls; cat pipe || echo refused; grep -l hit pipe n; wc -c < pipe || echo again";
    expect((await call(tools.bash, { command })).stdout).toBe("n\npipe\nrefused\nn\nagain\n");
    await expect(call(tools.readFile, { path: "pipe" })).rejects.toThrow("not a regular file");
  });

  test("names a source that is missing, and a file that is too large", async () => {
    const source = tempFolder({ big: "" });
    const missing = { source: join(source, "gone") };
    await expect(uploaded({ uploadDirectory: missing })).rejects.toThrow(/gone for uploadDirectory: no such file/);
    truncateSync(join(source, "big"), 257 * 2 ** 20);
    await expect(uploaded({ uploadDirectory: { source } })).rejects.toThrow("big: it is larger than 256 MiB");
  });
});

describe("files", () => {
  const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, ""]));

  test("win over uploaded files, and count once", async () => {
    const uploadDirectory = { source: tempFolder({ a: "disk", b: "disk" }) };
    expect(await stdoutOf({ uploadDirectory, files: { "./a": "inline" }, maxFiles: 2 }, "cat a b")).toBe("inlinedisk");
    await expect(uploaded({ uploadDirectory, files: { c: "" }, maxFiles: 2 })).rejects.toThrow(/^Too many files/);
  });

  test("go 20 at a time, up to 1000 unless the limit is lifted", async () => {
    await expect(uploaded({ files: many(1001) })).rejects.toThrow(/^Too many files/);
    const sandbox = recordingSandbox();
    await createBashTool({ sandbox, files: many(1001), maxFiles: 0 });
    expect(sandbox.writes.map((batch) => batch.length)).toEqual([...Array(50).fill(20), 1]);
  });

  test.for(["../x", "a/../../x", "/etc/x", "/workspace/../x", "/workspace2/x"])("cannot leave by %s", async (key) => {
    const sandbox = recordingSandbox();
    await expect(createBashTool({ sandbox, files: { ...many(30), [key]: "" } })).rejects.toThrow("outside");
    expect(sandbox.writes).toEqual([]);
  });

  test("may have odd names that stay inside", async () => {
    expect(await uploaded({ files: { "..a": "", "b/../c": "", "/workspace/d": "" } })).toEqual(["..a", "c", "d"]);
  });

  test.for([{ "": "x" }, { "dir/": "x" }, { a: 1 }])("%o is refused", async (files) => {
    await expect(uploaded({ files })).rejects.toThrow("`files`");
  });
});

describe("skills", () => {
  const skillText = (name) => `\uFEFF---\r\nname: ${name}\r\ndescription: Use when: needed\r\n---\r\nSteps\r\n`;

  test("are listed with their files, and a broken one is named", async () => {
    const skillsDirectory = tempFolder({ "a/SKILL.md": skillText("a"), "a/ref/n.md": "n", "b/SKILL.md": "prose" });
    const toolkit = await createSkillTool({ skillsDirectory, destination: "./kit/" });
    expect(toolkit.skill).toBe(toolkit.loadSkill);
    expect(toolkit.skills).toEqual([
      {
        name: "a",
        description: "Use when: needed",
        localPath: join(skillsDirectory, "a"),
        sandboxPath: "./kit/a",
        files: ["SKILL.md", "ref/n.md"],
      },
    ]);
    expect(toolkit.files).toEqual({ "./kit/a/SKILL.md": skillText("a"), "./kit/a/ref/n.md": "n" });
    expect(toolkit.warnings).toEqual([expect.stringContaining("b/SKILL.md")]);
  });

  test("keep binary files and executable bits through a spread, unless the text is replaced", async () => {
    const bytes = Buffer.from([255, 0, 128]);
    const root = tempFolder({ "a/SKILL.md": skillText("a"), "a/run": "echo ran", "a/x.png": bytes, "a/y.png": bytes });
    sh(root, "chmod +x a/run");
    const files = { ...(await createSkillTool({ skillsDirectory: root })).files, "./skills/a/y.png": "mine" };
    expect(await stdoutOf({ files }, "cd skills/a; ./run; base64 x.png; cat y.png")).toBe("ran\n/wCA\nmine");
  });

  test("keep every byte through JSON", async () => {
    const bytes = Buffer.concat([Buffer.from("é😀"), Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))]);
    const skillsDirectory = tempFolder({ "a/SKILL.md": skillText("a"), "a/x.png": bytes, "a/t": "é😀" });
    const files = JSON.parse(JSON.stringify((await createSkillTool({ skillsDirectory })).files));
    const sandbox = recordingSandbox();
    await createBashTool({ sandbox, files });
    const written = (name) => Buffer.from(sandbox.writes.flat().find(({ path }) => path.endsWith(name)).content);
    expect([written("/a/t").toString(), written("/a/x.png")]).toEqual(["é😀", bytes]);
  });

  test("give an error value for one that is unknown or has gone", async () => {
    const skillsDirectory = tempFolder({ "a/SKILL.md": skillText("a") });
    const { skill } = await createSkillTool({ skillsDirectory });
    const error = 'Skill "z" not found. Known skills: a.';
    expect(await call(skill, { skillName: "z" })).toEqual({ success: false, error });
    rmSync(join(skillsDirectory, "a/SKILL.md"));
    expect(await call(skill, { skillName: "a" })).toEqual({
      success: false,
      error: expect.stringContaining("no such"),
    });
  });

  test("with one name are both uploaded, and the last is loaded", async () => {
    const skillsDirectory = tempFolder({ "a/SKILL.md": skillText("b"), "b/SKILL.md": skillText("b") });
    const { skill, skills, warnings } = await createSkillTool({ skillsDirectory });
    expect(skills.map(({ sandboxPath }) => sandboxPath)).toEqual(["./skills/a", "./skills/b"]);
    expect(await call(skill, { skillName: "b" })).toMatchObject({ skill: { path: "./skills/b" } });
    expect(warnings).toContainEqual(expect.stringMatching(/\/a is shadowed by .*\/b\.$/));
  });

  test("may be none, but their folder must exist", async () => {
    const empty = tempFolder();
    expect(await createSkillTool({ skillsDirectory: empty })).toMatchObject({ skills: [], instructions: "" });
    await expect(createSkillTool({ skillsDirectory: join(empty, "gone") })).rejects.toThrow("gone: no such file");
  });
});
