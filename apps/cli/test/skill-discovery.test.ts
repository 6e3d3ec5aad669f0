import { join } from "node:path";
import { calling, machine } from "@gaia/test-kit";
import { expect, it } from "vitest";

const skill = (name, description, body = "BODY") => `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;
const at = (name) => `.agents/skills/${name}/SKILL.md`;
const prompt = (chat) => chat.messages.map(({ content }) => content).join("\n");
const listed = (lemonade) => prompt(lemonade.chats[0]).split("skill_load:\n")[1].match(/^- .*/gm);

it("finds skills in the three folders, from the working folder up and at home, the nearest winning", async () => {
  const files = {
    ".git/HEAD": "",
    "sub/.claude/skills/a/SKILL.md": skill("a", "near"),
    ".agents/skills/a/SKILL.md": skill("a", "far"),
    ".gaia/skills/b/skill.md": skill("b", "top"),
  };
  const { run, sh, root, lemonade } = await machine({ files, replies: ["ok"] });
  sh(`mkdir -p ~/.agents/skills/c; printf %s '${skill("c", "home")}' > ~/${at("c")}`);
  expect((await run(["-p", "hi"], { cwd: join(root, "sub") })).stderr).toMatch(/"a" in .* is shadowed by .*\/sub\//);
  expect(listed(lemonade)).toEqual(["- a: near", "- b: top", "- c: home"]);
  expect(prompt(lemonade.chats[0])).not.toContain("BODY");
});

it("takes skills however they were saved, and names each that it must skip", async () => {
  const files = {
    [at("a")]: `\uFEFF${skill("a", "Use when: logs grow").replaceAll("\n", "\r\n")}`,
    [at("b")]: Buffer.from(`\uFEFF${skill("b", "grün")}`, "utf16le"),
    [at("c")]: "---\ndescription: nameless\n---\n",
    [at("mute")]: "---\nname: mute\n---\n",
    [at("plain")]: "Just text.",
    [at("vast")]: skill("vast", "large", "x".repeat(256 * 1024)),
  };
  const { run, lemonade } = await machine({ files, replies: ["ok"] });
  const { code, stderr } = await run(["-p", "hi"]);
  expect([code, listed(lemonade)]).toEqual([0, ["- a: Use when: logs grow", "- b: grün", "- c: nameless"]]);
  expect(stderr).toMatch(
    /mute\/SKILL\.md: .*description.*plain\/SKILL\.md: .*frontmatter.*vast\/SKILL\.md: .*256 KiB/s,
  );
});

it("offers 40 skills in 4,000 characters, and the user can invoke the others", async () => {
  const names = Array.from({ length: 41 }, (_, index) => `s${10 + index}`);
  const files = Object.fromEntries(names.map((name) => [at(name), skill(name, "word ".repeat(50), `BODY ${name}`)]));
  const { run, lemonade } = await machine({ files, replies: ["ok"] });
  expect((await run(["-p", "/s50"])).stderr).toContain("first 40 of 41 skills");
  expect([listed(lemonade).length, listed(lemonade).join("").length <= 4000]).toEqual([40, true]);
  expect(prompt(lemonade.chats[0])).toContain("BODY s50");
});

it("grants nothing for allowed-tools", async () => {
  const files = {
    [at("a")]: "---\nname: a\ndescription: d\nallowed-tools: Bash(touch:*) bash_execute\n---\nTouch it.",
  };
  const replies = [calling("skill_load", { name: "a" }), calling("bash_execute", { command: "touch made" }), "ok"];
  const { run, sh, lemonade } = await machine({ files, replies });
  await run(["-p", "go"]);
  expect(prompt(lemonade.chats.at(-1))).toMatch(/Touch it\..*was denied/s);
  expect(sh("ls")).toBe("");
});

it("warns when a guided model gets only a part of a skill", async () => {
  const files = { [at("style")]: skill("style", "House style", `FIRST\n${"a rule\n".repeat(1000)}LAST`) };
  const { run, lemonade } = await machine({ files, replies: ["Neat."], env: { GAIA_ACTING: "guided" } });
  expect((await run(["-p", "explain the house style"])).stderr).toContain("start and end of the skill style");
  expect(prompt(lemonade.chats[0])).toMatch(/FIRST.{3000,4100}LAST/s);
});
