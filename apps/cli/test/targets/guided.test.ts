import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { needsPrograms, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const block = (code) => `\`\`\`bash\n${code}\n\`\`\``;
const script = (body) => block(`#!/usr/bin/env bash\n# Usage: count.sh DIR\ndir=$1\n${body}`);
const said = ({ lemonade }) =>
  lemonade.chats.flatMap(({ messages }) => messages.map(({ content }) => content)).join("\n");
const LOG = "INFO up\nERROR disk\nERROR net\nERROR disk\n";

/** A small model, whose last reply is repeated, and a container. This machine has other files of the same names. */
async function small(context, replies, options = {}) {
  const host = await withTarget(context, "container", {
    flavour: "openai",
    models: [{ id: "SmolLM3-3B" }],
    replies: (_, index) => replies[Math.min(index, replies.length - 1)],
    there: { "app.log": LOG, "notes.txt": "keep\n", ".env": "KEY=hunter2\n" },
    files: { "app.log": "ERROR LOCAL\n" },
    ...options,
  });
  return { ...host, ask: (args, more) => host.run([...host.flag, "-p", ...args], more) };
}

describe("a small model's question about a target", () => {
  it.for([
    ["how many errors are in app.log?", "grep -c ERROR app.log", "3\n"],
    ["how many lines are in app.log?", "wc -l < app.log", "4\n"],
    ["how many errors are in /app/app.log?", "awk '/ERROR/ {n++} END {print n}' /app/app.log", "3\n"],
    ["what is the name in /etc/os-release?", "cut -d= -f2 /etc/os-release", '"Test Box 1"\n'],
  ])("is answered from its files, with nobody asked: %s", async ([question, command, stdout], context) => {
    const host = await small(context, [block(command)]);
    expect(await host.ask([question])).toMatchObject({ code: 0, stdout });
    expect(said(host)).toMatch(/Machine: test-box \(container\).*BusyBox tools/);
    expect(said(host)).not.toContain("LOCAL");
  });

  it("about piped input is answered from that", async (context) => {
    const { ask } = await small(context, [block("grep -c x input.txt")]);
    expect(await ask(["how many lines have an x?"], { stdin: "x\ny\nx\n" })).toMatchObject({ code: 0, stdout: "2\n" });
  });

  it.for(["grep -r KEY .", "cat .e*", "cat /root/diary", "cat link", "env", "sed -n '1w made' app.log"])(
    "needs approval for `%s`",
    async (command, context) => {
      const host = await small(context, [block(command)]);
      host.sh(`echo hunter2 > ${host.at("/root/diary")}; ln -s /root/diary ${host.at("/app/link")}`);
      const { code, stdout, stderr } = await host.ask(["show what is set here"]);
      expect([code, stdout, existsSync(host.at("/app/made"))]).toEqual([3, "", false]);
      expect(stderr + said(host)).not.toContain("hunter2");
    },
  );

  it("keeps an approved secret from the model and the session", async (context) => {
    const host = await small(context, [block("grep -rh KEY .")]);
    expect((await host.ask(["--yes", "check whether KEY is set"])).stdout).toBe("KEY=hunter2\n");
    expect(said(host) + host.sh("cat ~/.gaia/sessions/*.jsonl")).not.toContain("hunter2");
  });

  it("changes nothing, even with --yes", async (context) => {
    const { ask, at } = await small(
      context,
      ["rm app.log; ls | wc -l", "touch made; ls | wc -l", "ls | wc -l"].map(block),
    );
    expect(await ask(["--yes", "how many files are here?"])).toMatchObject({ code: 0, stdout: "2\n" });
    expect(readdirSync(at("/app"))).toEqual([".env", "app.log", "notes.txt"]);
  });
});

describe("a small model's chore on a target", () => {
  it("is tried on a copy here, where a harmful draft is caught, and runs there only with approval", async (context) => {
    needsPrograms(context, "bwrap");
    const drafts = [block("rm ./*"), block("rm ./*.log")];
    const host = await small(context, [...drafts, drafts[1], ...drafts]);
    const { ask, at, root, env } = host;
    expect((await ask(["delete the .log files"])).code).toBe(3);
    expect(readdirSync(at("/app"))).toEqual([".env", "app.log", "notes.txt"]);
    expect(said(host)).toMatch(/That is wrong: .*notes\.txt/);

    const { code, stdout } = await ask(["--yes", "delete the .log files"]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("it deleted app.log")]);
    expect([readdirSync(at("/app")), readdirSync(root), readdirSync(env.TMPDIR)]).toEqual([
      [".env", "notes.txt"],
      ["app.log"],
      [],
    ]);
  });

  it("with an absolute path, or in a folder too large to fetch, is not said to have been tried", async (context) => {
    const { ask, at } = await small(context, [block("mv /app/app.log /app/old.log"), block("mv old.log app.log")]);
    expect((await ask(["--yes", "rename app.log to old.log"])).stdout).toContain("What it did was not checked");
    writeFileSync(at("/app/big"), Buffer.alloc(9 * 2 ** 20));
    const { stdout, stderr } = await ask(["--yes", "rename old.log to app.log"]);
    expect([stdout, stderr]).toEqual([
      expect.stringContaining("was not checked"),
      expect.stringContaining("over 8 MiB"),
    ]);
    expect(readFileSync(at("/app/app.log"), "utf8")).toBe(LOG);
  });
});

describe("a small model's script for a target", () => {
  const COUNT = script('find "$dir" -type f | wc -l');
  const REQUEST = "write count.sh, a script that counts the files in a folder";

  it("is tried here, and saved there", async (context) => {
    needsPrograms(context, "bwrap");
    const { ask, at, root } = await small(context, [COUNT]);
    const { code, stderr } = await ask(["--allow", "write:.", REQUEST]);
    expect([code, stderr]).toEqual([0, expect.stringContaining("in a sandbox here, not on test-box")]);
    expect([existsSync(at("/app/count.sh")), readdirSync(root)]).toEqual([true, ["app.log"]]);
  });

  it("is sent back for a program that only this machine has", async (context) => {
    const host = await small(context, [script('find "$dir" -type f | wc -l | numfmt'), COUNT]);
    expect((await host.ask([REQUEST])).stdout).not.toContain("numfmt");
    expect(said(host)).toContain("numfmt, which is not installed on test-box");
  });

  it("is tried there only with approval, where this machine has no sandbox", async (context) => {
    const { ask, bin } = await small(context, [COUNT]);
    const env = { PATH: bin };
    expect((await ask([REQUEST], { env })).stderr).toContain("trying it was not approved");
    expect((await ask(["--yes", REQUEST], { env })).stderr).toContain(
      "it ran without errors, but with no sandbox here",
    );
  });

  it("is edited from the target's version", async (context) => {
    const old = "#!/usr/bin/env bash\necho hello\n";
    const host = await small(context, [block(old.replace("hello", "goodbye"))], {
      there: { "hi.sh": old },
      files: { "hi.sh": "echo LOCAL\n" },
    });
    expect((await host.ask(["--yes", "change hi.sh to say goodbye"])).code).toBe(0);
    expect([readFileSync(host.at("/app/hi.sh"), "utf8"), host.sh("cat hi.sh")]).toEqual([
      expect.stringContaining("goodbye"),
      "echo LOCAL\n",
    ]);
    expect(said(host)).not.toContain("LOCAL");
  });
});
