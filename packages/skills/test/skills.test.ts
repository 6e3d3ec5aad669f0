import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HostWorkspace } from "@gaia/core";
import { cleanEnvironment, sh, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { discoverSkills, loadSkill, skillFolders } from "../src/index.ts";

const skillText = (name, description = "Rotates logs", body = "# Steps\n\nRun it.") =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;

async function discover(files, script = "", folders = ["."]) {
  const root = tempFolder(files);
  if (script) sh(root, script);
  const workspace = await testWorkspace(root);
  const paths = folders.map((folder) => join(root, folder));
  return { root, workspace, ...(await discoverSkills(workspace, paths)) };
}

describe("skillFolders", () => {
  const under = (...bases) =>
    bases.flatMap((base) => [".agents", ".gaia", ".claude"].map((owner) => join(base, owner, "skills")));

  test("goes from the working folder up to the repository root, then to home", async () => {
    const repo = tempFolder({ ".git/HEAD": "", "a/b/x": "" });
    const env = cleanEnvironment();
    const folders = await skillFolders(new HostWorkspace({ root: join(repo, "a/b"), env }));
    expect(folders).toEqual(under(join(repo, "a/b"), join(repo, "a"), repo, env.HOME));
  });

  test("names home once when work starts there", async () => {
    const home = tempFolder();
    expect(await skillFolders(await testWorkspace(home, cleanEnvironment({ HOME: home })))).toEqual(under(home));
  });
});

describe("discoverSkills", () => {
  const text = skillText("logs", "Rotiert größere Logs");
  const utf16 = Buffer.from(`\uFEFF${text}`, "utf16le");
  test.for([
    ["UTF-8", text],
    ["a BOM and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["CR", text.replaceAll("\n", "\r")],
    ["no-break spaces, as pasted from a web page", text.replaceAll(": ", ":\u00a0")],
    ["UTF-16LE", utf16],
    ["UTF-16BE", Buffer.from(utf16).swap16()],
    ["Latin-1", Buffer.from(text, "latin1"), "Rotiert gr\uFFFD\uFFFDere Logs"],
    ["blank lines first and spaces after the fences", `\n\n${text.replaceAll("---", "--- ")}`],
  ])("reads a file saved with %s", async ([, content, description = "Rotiert größere Logs"]) => {
    const { root, workspace, skills, warnings } = await discover({ "logs/SKILL.md": content });
    const folder = join(root, "logs");
    expect(skills).toEqual([{ name: "logs", description, folder, path: join(folder, "SKILL.md") }]);
    expect(warnings).toEqual([]);
    expect((await loadSkill(workspace, skills[0])).body).toBe("# Steps\n\nRun it.");
  });

  test.for([
    ["Use when: logs grow", "Use when: logs grow"],
    ['Use when: "logs" grow\n  or when: disks fill', 'Use when: "logs" grow or when: disks fill'],
    ["`logrotate` helper", "`logrotate` helper"],
    ["[beta] Rotates", "[beta] Rotates"],
    [">\n  Folded: one\n  two\nlicense: MIT: see file", "Folded: one two"],
    ["'It''s: quoted'\nmetadata:\n  version: 1", "It's: quoted"],
    ["404", "404"],
    ['"red \\e[31mtext\\nnext"', "red text next"],
  ])("takes the description %j", async ([written, meant]) => {
    const { skills, warnings } = await discover({ "logs/SKILL.md": skillText("logs", written) });
    expect({ warnings, description: skills[0]?.description }).toEqual({ warnings: [], description: meant });
  });

  test.for([
    ["", "it is empty"],
    ["# Only prose", "does not start with frontmatter"],
    ["---\nname: bad\n", "no closing ---"],
    ["---\nname: bad\n---\n", 'no "description"'],
    ["---\njust words\n---\n", 'no "description"'],
    ["---\nname: bad\nname: twice\ndescription: d\n---\n", "at line 3"],
    [skillText("bad", "[a, b]"), "not text"],
    [skillText("b".repeat(65)), "longer than 64"],
    [skillText("bad", "d".repeat(20_000)), "longer than 16384"],
    [skillText("bad", "d", "x".repeat(300_000)), "larger than 256 KiB"],
    [Buffer.from(skillText("bad"), "utf16le"), "save it as UTF-8"],
  ])("names an unreadable skill and keeps the others (%#)", async ([content, cause]) => {
    const { root, skills, warnings } = await discover({ "bad/SKILL.md": content, "good/SKILL.md": skillText("good") });
    expect(skills.map(({ name }) => name)).toEqual(["good"]);
    expect(warnings).toEqual([expect.stringContaining(cause)]);
    expect(warnings[0]).toContain(join(root, "bad/SKILL.md"));
  });

  test("keeps a skill with a faulty name or a long description, and says so", async () => {
    const { skills, warnings } = await discover({
      "a/SKILL.md": "---\ndescription: d\n---\n",
      "b/SKILL.md": skillText("My Skill"),
      "c/skill.md": skillText("other"),
      "d/SKILL.md": skillText("d", "😀".repeat(1100)),
    });
    expect(skills.map(({ name }) => name)).toEqual(["a", "My Skill", "other", "d"]);
    expect(skills[3].description).toBe("😀".repeat(1024));
    expect(warnings).toEqual(
      ['no "name"', "lowercase", "folder's name", "cut to"].map((part) => expect.stringContaining(part)),
    );
  });

  test("lets the earlier folder win a name, with a warning", async () => {
    const files = { "near/x/SKILL.md": skillText("x", "near"), "far/x/SKILL.md": skillText("x", "far") };
    const { root, skills, shadowed, warnings } = await discover(files, "", ["near", "missing", "far"]);
    expect([skills, shadowed]).toMatchObject([[{ description: "near" }], [{ description: "far" }]]);
    expect(warnings).toEqual([`The skill "x" in ${root}/far/x is shadowed by the one in ${root}/near/x.`]);
  });

  test("sees no conflict in a linked folder, and no skill in other files", async () => {
    const files = { "a/x/SKILL.md": skillText("x"), "a/README.md": "", "a/notes/todo.md": "" };
    const { skills, warnings } = await discover(files, "ln -s a b; ln -s README.md a/link", ["a", "b"]);
    expect({ count: skills.length, warnings }).toEqual({ count: 1, warnings: [] });
  });

  test("warns of a FIFO, link loops, a broken link and a SKILL.md without a folder", async () => {
    const script = "mkdir a c; mkfifo a/SKILL.md; ln -s b b; ln -s SKILL.md c/SKILL.md; ln -s gone d";
    const { skills, warnings } = await discover({ "SKILL.md": skillText("x") }, script, [".", "b"]);
    expect(skills).toEqual([]);
    const causes = ["folder of its own", "not a regular file", "loop", "loop", "no such file", "loop"];
    expect(warnings).toEqual(causes.map((part) => expect.stringContaining(part)));
  });

  test("stops at 500 subfolders", async () => {
    const { warnings } = await discover({}, "mkdir $(seq 501)");
    expect(warnings).toEqual([expect.stringContaining("only the first 500")]);
  });

  test("loads the YAML library only when there is a skill", () => {
    const root = tempFolder({ "some/x/SKILL.md": skillText("x") });
    const script = `
      import { createRequire } from "node:module";
      import { HostWorkspace } from "@gaia/core";
      import { discoverSkills } from "@gaia/skills";
      for (const folder of process.argv.slice(1)) {
        await discoverSkills(new HostWorkspace(), [folder]);
        console.log(String(Object.keys(createRequire(folder).cache).some((path) => path.includes("/yaml/"))));
      }`;
    const flags = ["--import=tsx", "--conditions=@gaia/source", "--input-type=module", "-e", script];
    const cwd = fileURLToPath(new URL("..", import.meta.url));
    const output = execFileSync(process.execPath, [...flags, join(root, "none"), join(root, "some")], { cwd });
    expect(String(output)).toBe("false\ntrue\n");
  });
});

describe("loadSkill", () => {
  test("lists regular files through links, and ends on a loop", async () => {
    const files = { "x/SKILL.md": skillText("x"), "x/scripts/a.sh": "", "x/.git/HEAD": "", "shared/b.sh": "" };
    const script = "cd x; mkfifo pipe; ln -s .. scripts/up; ln -s self self; ln -s ../shared lib";
    const { workspace, skills } = await discover(files, script);
    expect(await loadSkill(workspace, skills[0])).toMatchObject({
      files: ["lib/b.sh", "scripts/a.sh"],
      complete: true,
    });
  });

  test("says when the list of files is cut short", async () => {
    const { workspace, skills } = await discover({ "x/SKILL.md": skillText("x") }, "cd x; touch $(seq 2100)");
    expect((await loadSkill(workspace, skills[0])).complete).toBe(false);
  });

  test("reads the body afresh, and names a file that has gone", async () => {
    const { workspace, skills } = await discover({ "x/SKILL.md": skillText("x") });
    writeFileSync(skills[0].path, skillText("x", "d", "new\n---\nmore"));
    expect((await loadSkill(workspace, skills[0])).body).toBe("new\n---\nmore");
    rmSync(skills[0].path);
    await expect(loadSkill(workspace, skills[0])).rejects.toThrow(`${skills[0].path}: no such file`);
  });
});
