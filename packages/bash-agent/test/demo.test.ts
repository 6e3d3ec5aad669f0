import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, needsPrograms, sh } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { follow, lastText, openAgent } from "./open-agent.ts";

const SCRIPT = `#!/usr/bin/env bash
set -euo pipefail
folder="\${1:-.}"
find "$folder" -name '*.log' -mtime +"\${2:-30}" -exec gzip {} +
`;
const files = { "compress_old_logs.sh": SCRIPT };
const block = (tests) =>
  `Here are the tests:\n\`\`\`bash\n${tests}\`\`\`\nRun them with:\n\`\`\`\nbats test.bats\n\`\`\``;
const test = (name, ...lines) => `@test "${name}" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
const OLD = test("compresses old logs", "touch -t 200001010000 'a b.log'", 'run bash "$SCRIPT"', "[ -f 'a b.log.gz' ]");
const NEW = test("skips new logs", "touch a.log", 'run bash "$SCRIPT"', '[ "$status" -eq 0 ]', "[ -f a.log ]");
const WRONG = test("compresses new logs", "touch a.log", 'run bash "$SCRIPT"', "[ -f a.log.gz ]");
const BROKEN = OLD.replace("touch", "tuch");

describe("writing a script", () => {
  it("brings ShellCheck's findings back in the write's result, to be mended in the same turn", async (context) => {
    needsPrograms(context, "shellcheck");
    const { agent, model, root } = await openAgent([
      calling("file_write", { path: "compress", content: SCRIPT.replace('"$folder"', "$folder") }),
      calling("file_edit", { path: "compress", old_string: "find $folder", new_string: 'find "$folder"' }),
      calling("bash_execute", { command: "./compress && echo ran" }),
      "Done.",
    ]);
    await follow(agent.send("Write a script that compresses logs older than 30 days"));
    expect(model.requests.slice(1).map(lastText)).toEqual([
      expect.stringMatching(/line 4.*SC2086/),
      expect.not.stringContaining("SC2086"),
      expect.stringMatching(/^ran/),
    ]);
    expect(agent.lastScript).toBe(join(root, "compress"));
  });

  it("checks one that a command wrote, too", async (context) => {
    needsPrograms(context, "shellcheck");
    const { agent, model } = await openAgent([
      calling("bash_execute", { command: "cat > a.sh <<'E'\n#!/bin/sh\nrm $1\nE" }),
      "Done.",
    ]);
    await follow(agent.send("go"));
    expect(lastText(model.requests[1])).toContain("SC2086");
  });
});

describe("generated tests", () => {
  it("are saved beside the script, run, and counted", async () => {
    const { agent, root } = await openAgent([block(OLD + NEW)], { files });
    const { text, warnings } = await follow(agent.test("compress_old_logs.sh"));
    expect([text, warnings]).toEqual([expect.stringMatching(/^2\/2 tests passed in test_compress_old_logs\.bats/), []]);
    expect(readdirSync(root)).toEqual(["compress_old_logs.sh", "test_compress_old_logs.bats"]);
  });

  it.for([
    ["set-up", OLD.replace("touch", "tuch")],
    ["fixture", OLD.replace("200001010000", "long-ago")],
    ["helper", OLD.replace("[ -f 'a b.log.gz' ]", "assert_file_exists a")],
    ["syntax", OLD.replace("[ -f 'a b.log.gz' ]", "if [ -f 'a b.log.gz' ]")],
  ])("are mended when their %s is broken", async ([, broken]) => {
    const { agent } = await openAgent([block(broken), block(OLD)], { files });
    expect((await follow(agent.test("compress_old_logs.sh"))).text).toMatch(/^1\/1 tests passed/);
  });

  it.for([
    ["dropping the test", OLD],
    ["changing its check", OLD + WRONG.replace("a.log.gz", "a.log")],
    ["skipping it", OLD + WRONG.replace("touch", "skip\n  touch")],
    ["|| true", OLD + WRONG.replace(".gz ]", ".gz ] || true")],
    ["not running the script", OLD + WRONG.replace('run bash "$SCRIPT"', "gzip a.log")],
    ["making the expected file in the set-up", OLD + WRONG.replace("touch a.log", "touch a.log a.log.gz")],
    ["easier input", OLD + WRONG.replace("touch", "touch -t 200001010000")],
    ["a shared set-up", `setup() {\n  cd "$BATS_TEST_TMPDIR"\n  touch a.log.gz\n}\n${OLD}${WRONG}`],
    ["breaking it first", OLD + WRONG.replace("touch", "tuch")],
  ])("are not made to pass by %s", async ([, weaker]) => {
    const { agent, model, root } = await openAgent((_, n) => block(n === 0 ? BROKEN + WRONG : weaker), { files });
    const { text, warnings } = await follow(agent.test("compress_old_logs.sh"));
    expect([text, warnings[0]]).toEqual([
      expect.stringMatching(/^0\/2 tests passed.*failed: compresses new/s),
      expect.stringContaining("refused"),
    ]);
    expect(model.requests).toHaveLength(3);
    expect(readFileSync(join(root, "compress_old_logs.sh"), "utf8")).toBe(SCRIPT);
  });

  it.for([
    ["no longer loads", NEW + OLD + WRONG.replace("touch a.log", "if touch a.log")],
    ["passes fewer", NEW.replace("touch", "tuch") + BROKEN + WRONG],
  ])("are not given up for a mend that %s, which also frees no check", async ([, worse]) => {
    const weaker = NEW + OLD + WRONG.replace("a.log.gz", "a.log");
    const { agent, root } = await openAgent([block(NEW + BROKEN + WRONG), block(worse), block(weaker)], { files });
    const { text, warnings } = await follow(agent.test("compress_old_logs.sh"));
    expect([text, warnings.length]).toEqual([expect.stringMatching(/^1\/3 tests passed/), 2]);
    expect(sh(root, "cat *.bats")).toContain(NEW + BROKEN + WRONG);
  });

  it("keep a finding while a broken test beside it is mended, and are then left alone", async () => {
    const { agent, model } = await openAgent([block(BROKEN + WRONG), block(OLD + WRONG)], { files });
    expect((await follow(agent.test("compress_old_logs.sh"))).text).toMatch(/^1\/2 tests passed/);
    expect(model.requests).toHaveLength(2);
  });

  it("keep their checks when the syntax error is the script's", async () => {
    const checking = (status) => test("runs", 'run bash "$SCRIPT"', 'echo "$output"', `[ "$status" -eq ${status} ]`);
    const { agent } = await openAgent((_, n) => block(checking(n === 0 ? 0 : 2)), { files: { "a.sh": "if true\n" } });
    expect((await follow(agent.test("a.sh"))).text).toMatch(/^0\/1 tests passed/);
  });

  it("are the whole ones, when the reply is cut off", async () => {
    const text = `\`\`\`bash\n${OLD}${NEW.slice(0, -20)}`;
    const { agent } = await openAgent([{ text, finish: "length" }], { files });
    expect(await follow(agent.test("compress_old_logs.sh"))).toMatchObject({
      text: expect.stringMatching(/^1\/1 tests passed/),
      warnings: [expect.stringContaining("cut off")],
    });
  });

  it("never replace the user's file", async () => {
    const { agent, root } = await openAgent(() => block(NEW), {
      files: { ...files, "test_compress_old_logs.bats": "# mine\n" },
    });
    expect((await follow(agent.test("compress_old_logs.sh"))).text).toContain("test_compress_old_logs_2.bats");
    expect(sh(root, "cat test_compress_old_logs.bats")).toBe("# mine\n");
  });

  it("are flagged when they prove nothing, and missed when there are none", async () => {
    const { agent, root } = await openAgent([block(test("always", "true")), "None.", "I cannot.", "No."], { files });
    expect((await follow(agent.test("compress_old_logs.sh"))).warnings).toEqual([
      expect.stringContaining("prove nothing"),
    ]);
    sh(root, "rm *.bats");
    expect((await follow(agent.test("compress_old_logs.sh"))).error.message).toContain("no complete @test");
  });

  it("find a script with an odd name", async () => {
    const path = 'my dir/a "$(b)`.sh';
    const { agent } = await openAgent([block(NEW)], { files: { [path]: SCRIPT } });
    expect((await follow(agent.test(path))).text).toMatch(/^1\/1 tests passed/);
  });
});

it("has the model word a commit, and shows that for approval", async () => {
  const asked = [];
  const ask = async ({ intent }) => {
    asked.push(intent.message);
    return { allow: true };
  };
  const { agent, model, root } = await openAgent(
    [calling("git_commit", { paths: ["."] }), '"logs: add the compressor"', "Done."],
    { files, yes: false, ask },
  );
  sh(root, "git init -q; git commit -q --allow-empty -m 'logs: begin'");
  await follow(agent.send("commit"));
  expect(lastText(model.requests[1])).toMatch(/gzip.*logs: begin/s);
  expect([asked, sh(root, "git log -1 --format=%s")]).toEqual([
    [expect.stringContaining("logs: add the compressor")],
    "logs: add the compressor\n",
  ]);
});
