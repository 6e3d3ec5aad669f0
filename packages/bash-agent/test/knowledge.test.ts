import { join } from "node:path";
import { calling, cleanEnvironment, needsPrograms, sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { follow, lastText, openAgent } from "./open-agent.ts";

async function firstRequest(options) {
  const { agent, model, warnings } = await openAgent(["ok"], options);
  await follow(agent.send("hi"));
  const [{ messages, tools }] = model.requests;
  return { context: messages[1].content.split("\n</context>")[0], tools: tools.map((tool) => tool.name), warnings };
}

describe("AGENTS.md", () => {
  it("is read from the repository's root down, however it was saved", async () => {
    const top = tempFolder({
      "AGENTS.md": "ABOVE",
      "repo/AGENTS.md": "\uFEFFroot rule\r\nsecond\r\n",
      "repo/a/AGENTS.md": Buffer.from("\uFEFFgrün", "utf16le"),
      "repo/a/b/AGENTS.md": Buffer.from("größe", "latin1"),
      "repo/a/b/c/AGENTS.md": "BELOW",
    });
    sh(top, "git init -q repo");
    const { context, warnings } = await firstRequest({ root: join(top, "repo/a/b") });
    expect(context).toMatch(/:\nroot rule\nsecond\n.*:\ngrün\n.*:\ngr\uFFFD\uFFFDe$/s);
    expect([context, warnings]).toEqual([expect.not.stringMatching(/ABOVE|BELOW/), []]);
  });

  it("keeps to its size, nearest first, with a warning", async () => {
    const top = tempFolder({ ".git/HEAD": "", "AGENTS.md": "general rule\n".repeat(5000), "a/AGENTS.md": "near rule" });
    const { context, warnings } = await firstRequest({ root: join(top, "a") });
    expect([context.length < 10_000, context.endsWith("near rule"), warnings]).toEqual([
      true,
      true,
      [expect.stringContaining("cut short")],
    ]);
  });

  it.for(["mkfifo AGENTS.md", "ln -s AGENTS.md AGENTS.md", "ln -s ~/key AGENTS.md"])(
    "is passed over with a warning after %s",
    async (setUp) => {
      const [root, env] = [tempFolder(), cleanEnvironment()];
      sh(root, `echo SECRET > ~/key; ${setUp}`, env);
      const { context, warnings } = await firstRequest({ root, env });
      expect([context.includes("SECRET"), warnings]).toEqual([
        false,
        [expect.stringContaining("AGENTS.md is not used")],
      ]);
    },
  );
});

describe("skills", () => {
  const files = {
    ".agents/skills/logs/SKILL.md":
      "\uFEFF---\r\nname: logs\r\ndescription: Use when: logs grow\r\n---\r\nTHE BODY\r\n",
    ".agents/skills/logs/rotate.sh": "",
    ".agents/skills/broken/SKILL.md": "no frontmatter",
  };

  it("put only names and descriptions into the prompt, and name what cannot be read", async () => {
    const { context, tools, warnings } = await firstRequest({ files });
    expect([context.includes("- logs: Use when: logs grow"), context.includes("THE BODY"), tools.at(-1)]).toEqual([
      true,
      false,
      "skill_load",
    ]);
    expect(warnings).toEqual([expect.stringContaining("broken/SKILL.md")]);
  });

  it("are loaded by a tool", async () => {
    const { agent, model } = await openAgent(
      [calling("skill_load", { name: "nope" }), calling("skill_load", { name: "Logs" }), "ok"],
      { files },
    );
    await follow(agent.send("hi"));
    expect(model.requests.slice(1).map(lastText)).toEqual([
      expect.stringContaining("one of: logs"),
      expect.stringMatching(/^THE BODY.*rotate\.sh/s),
    ]);
  });
});

it("offers only the tools that can work here", async () => {
  const { tools } = await firstRequest({ env: cleanEnvironment({ PATH: tempFolder() }) });
  expect(tools).toContain("file_read");
  expect(tools.filter((name) => /^git_|clipboard|skill/.test(name))).toEqual([]);
});

it("reaches the terminal's clipboard, but not from a sandbox", async (context) => {
  needsPrograms(context, "bwrap");
  const sent = [];
  for (const sandbox of [undefined, { network: false }]) {
    const { agent } = await openAgent([], { sandbox, terminal: (sequence) => sent.push(sequence) });
    await follow(agent.runTool("clipboard_copy", { text: sandbox ? "inside" : "outside" }));
  }
  expect(sent).toEqual([expect.stringContaining(btoa("outside"))]);
});

it("keeps the servers' keys from commands", async () => {
  const { agent } = await openAgent([], {
    env: cleanEnvironment({ LEMONADE_API_KEY: "k1", GAIA_API_KEY: "k2", OTHER: "kept" }),
  });
  const { answer } = await follow(
    agent.runTool("bash_execute", { command: 'echo "$LEMONADE_API_KEY$GAIA_API_KEY$OTHER"' }),
  );
  expect(answer.trim()).toBe("kept");
});
