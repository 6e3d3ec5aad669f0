import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, cleanEnvironment, needsPrograms, sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { follow, lastText, openAgent } from "./open-agent.ts";

const block = (code) => `\`\`\`bash\n${code}\n\`\`\``;
const SCRIPT = block("#!/bin/sh\n# Usage: hi.sh\necho hello there");
const files = { "a.sh": "#!/bin/sh\necho a\n", "b.tmp": "" };

async function guided(reply, { path = process.env.PATH, ...options } = {}) {
  const env = cleanEnvironment({ GAIA_ACTING: "guided", PATH: path });
  const opened = await openAgent(() => reply, { files, env, yes: false, ...options });
  sh(opened.root, "echo dear > ~/diary", { ...env, PATH: process.env.PATH });
  return opened;
}

describe("a guided turn with nobody to ask", () => {
  it.for([
    ["delete b.tmp", block("rm b.tmp"), "bash_execute"],
    ["which user am I?", block("printenv USER"), "bash_execute"],
    ["write a script that says hello", SCRIPT, "file_write"],
    ["make a.sh say hello", SCRIPT, "file_write"],
    ["write a Dockerfile", block("FROM scratch"), "file_write"],
    ["write a BATS test for a.sh", block('@test "a" {\n  run sh "$SCRIPT"\n  [ "$status" -eq 0 ]\n}'), "file_write"],
    ["explain ~/diary", "", "file_read"],
  ])("lists what was denied for %j", async ([request, reply, tool]) => {
    const { agent } = await guided(reply);
    expect(await follow(agent.send(request))).toMatchObject({ error: { code: "denied" }, denied: [{ tool }] });
  });

  it("lists nothing for a script that is only printed, with or without a sandbox for its trial", async () => {
    const [bin, path] = [tempFolder(), process.env.PATH];
    sh(bin, 'for p in bash sh env mkfifo cat; do ln -s "$(type -P $p)" .; done');
    for (const each of [path, bin]) {
      const { agent } = await guided(SCRIPT, { delivery: "answer", path: each });
      // Trials look for bubblewrap on the process's PATH.
      process.env.PATH = each;
      const end = await follow(agent.send("write a script that says hello")).finally(() => {
        process.env.PATH = path;
      });
      expect([end.outcome, end.denied]).toEqual(["answered", undefined]);
      expect(end.toolsUsed.includes("bash_execute")).toBe(each === bin);
    }
  });
});

it("asks about a private file like file_read, and keeps the rule for always", async () => {
  const asked = [];
  const ask = async ({ tool, savableRules }) => {
    asked.push([tool, ...savableRules]);
    return asked.length === 1 ? { allow: false } : { allow: true, always: true };
  };
  const { agent, model } = await guided("A diary.", { ask });
  const refused = await follow(agent.send("explain ~/diary"));
  expect([refused.error.code, refused.denied, model.requests]).toEqual(["denied", undefined, []]);
  for (const _ of [1, 2]) expect((await follow(agent.send("explain ~/diary"))).answer).toBe("A diary.");
  expect(asked).toEqual(Array(2).fill(["file_read", "read:~/diary"]));
  expect(lastText(model.requests[0])).toContain("dear");
});

it("does not name the files of a private folder to a command that missed one", async () => {
  const env = cleanEnvironment();
  const replies = [calling("bash_execute", { command: "cat up/nothing" }), "Done."];
  const { agent, model, root } = await openAgent(replies, { env, yes: false, ask: async () => ({ allow: true }) });
  sh(root, "touch ~/diary; ln -s ~ up", env);
  await follow(agent.send("go"));
  expect(lastText(model.requests[1])).toContain("The files in up/ are: not shown, as it is in your home folder");
});

describe("generated tests", () => {
  const script = { "a.sh": '#!/bin/sh\n[ "$1" ] ||\n  exit 2\n' };
  const test = (name, args, status, setup = ":") =>
    block(`@test "${name}" {\n  ${setup}\n  run sh "$SCRIPT" ${args}\n  [ "$status" -eq ${status} ]\n}`);

  /** An agent that records its questions. Without `sandbox`, its PATH has every program but bubblewrap. */
  async function asking(replies, { sandbox, allow = true }) {
    const folder = tempFolder();
    if (!sandbox) sh(folder, "ln -s /bin/* .; ln -sf /usr/bin/* .; rm -f bwrap");
    const asked = [];
    const ask = async ({ intent }) => {
      asked.push(intent.summary);
      return { allow };
    };
    const env = cleanEnvironment({ PATH: sandbox ? process.env.PATH : folder });
    return { ...(await openAgent(replies, { files: script, env, yes: false, ask })), asked };
  }

  it("take one approval in a sandbox, however many drafts run", async (context) => {
    needsPrograms(context, "bwrap");
    const replies = [test("ok", "x", 0, "nosuch"), test("ok", "x", 0), test("empty", "", 2)];
    const { agent, root, asked } = await asking(replies, { sandbox: true });
    expect((await follow(agent.test("a.sh"))).text).toMatch(/^2\/2 tests passed.*Saved test_a\.bats/s);
    expect(asked).toEqual([expect.stringMatching(/^Create .*test_a\.bats/)]);
    expect(agent.tools.state.seen.has(join(root, "test_a.bats"))).toBe(false);
  });

  it("take one approval without a sandbox, and only what it showed is run; a later run adds to them", async () => {
    const { agent, model, root, asked } = await asking([test("ok", "x", 0), test("empty", "", 2)], { sandbox: false });
    await follow(agent.test("a.sh"));
    expect([asked, model.requests.length]).toEqual([
      ["Run these tests with no sandbox, and save them as test_a.bats"],
      1,
    ]);
    expect((await follow(agent.test("a.sh"))).text).toMatch(/1 of 2 lines.*2 of 2 lines.*caught 1 of 1/s);
    expect([asked.length, sh(root, "grep -c @test *.bats")]).toEqual([2, "2\n"]);
  });

  it("do not run without a sandbox if they are declined", async () => {
    const outside = tempFolder();
    const { agent, root } = await asking([test("ok", "x", 0, `touch ${outside}/ran`)], {
      sandbox: false,
      allow: false,
    });
    expect((await follow(agent.test("a.sh"))).error.code).toBe("denied");
    expect([sh(outside, "ls"), sh(root, "ls")]).toEqual(["", "a.sh\n"]);
  });

  it("do not replace what was saved there while the model worked, and are shown instead", async () => {
    const { agent, root } = await openAgent(
      () => {
        writeFileSync(join(root, "test_a.bats"), "# mine\n");
        return test("new", "", 0);
      },
      { files },
    );
    const { text, error } = await follow(agent.test("a.sh"));
    expect([text, error.message]).toEqual([expect.stringContaining('@test "new"'), expect.stringContaining("changed")]);
    expect(readFileSync(join(root, "test_a.bats"), "utf8")).toBe("# mine\n");
  });
});
