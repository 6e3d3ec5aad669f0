import { machine, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const GREET = `#!/bin/sh
if [ "$1" = -q ]; then
  exit 2
fi
echo "hello $1"
`;
const test = (name: string, args: string, check: string): string =>
  `@test "${name}" {\n  run sh "$SCRIPT" ${args}\n  ${check}\n}\n`;
const GREETS = test("greets", "you", '[ "$status" -eq 0 ]');
const QUIET = test("greets", "-q", "assert_failure 2");
const SAVED = '@test "greets" {\n  run sh greet.sh you\n  [ "$output" = "hello you" ]\n}\n';

describe("--test", () => {
  it("aims further tests at the lines not reached, keeps those that add some, and tries faults", async (context) => {
    needsPrograms(context, "bwrap");
    const further = test("again", "me", '[ "$status" -eq 0 ]') + test("wrong", "-q", '[ "$status" -eq 9 ]') + QUIET;
    const replies = [GREETS.replace('sh "$SCRIPT"', "./greet.sh"), further];
    const { run, sh, lemonade } = await machine({ files: { "greet.sh": GREET }, replies });
    const { code, stdout, stderr } = await run(["--test", "--allow", "write:.", "greet.sh"]);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/^2\/2 tests passed.*greet\.sh: 3 of 3 lines.*caught 2 of 3/s),
    ]);
    expect(stdout).toContain('survived: greet.sh:5 `echo "hello $1"`: dropped its output');
    expect(lemonade.chats[1].messages.at(-1).content).toMatch(/these lines of it yet:\n```bash\nexit 2\n```/);
    expect(stderr.match(/Warning: .*|lint: .*/g)).toEqual([
      expect.stringContaining('"wrong" reached new lines but failed'),
    ]);
    expect(sh("grep @test test_greet.bats; cat greet.sh")).toBe(`@test "greets" {\n@test "greets 2" {\n${GREET}`);
  });

  it("runs a folder's saved tests once, with coverage and no model, and fails if one does", async () => {
    const files = {
      "greet.sh": GREET,
      "test/g.bats": SAVED,
      "test/helper.sh": ":\n",
      "test/x.bats": '@test "x" { false; }\n',
    };
    const { run, lemonade } = await machine({ files });
    const { code, stdout, stderr } = await run(["--test"]);
    expect([code, lemonade.chats, stdout.match(/^\d\/.*/gm)]).toEqual([
      1,
      [],
      ["1/1 tests passed in test/g.bats", "0/1 tests passed in test/x.bats"],
    ]);
    expect(stdout).toContain("2 of 3 lines (66%). Not reached: 3.\n\n```\n3| exit 2\n```");
    expect(stderr).toContain("not passed: test/x.bats");
  });

  it("passes on saved tests when no model can add to them", async () => {
    const { run, lemonade } = await machine({ files: { "greet.sh": GREET, "g.bats": SAVED } });
    await lemonade.close();
    expect(await run(["--test", "--yes", "greet.sh"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("2 of 3 lines"),
      stderr: expect.stringContaining("No further tests"),
    });
  });
});

describe("--review and --posix", () => {
  const files = { "good.sh": '#!/bin/sh\necho "$1"\n', "bad.sh": "#!/bin/bash\ncd /tmp\n[[ -n $1 ]]\n" };

  it("fail on what a tool found, and not on the model's word", async (context) => {
    needsPrograms(context, "shellcheck");
    const { run } = await machine({ files, replies: () => "Line 2 (high): Dubious." });
    expect(await run(["--review", "good.sh"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Dubious") });
    expect(await run(["--review", "*.sh"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not passed: bad.sh."),
    });
    expect((await run(["--review", "none.sh"])).code).toBe(2);
  });

  it("list what the tools found when there is no model", async (context) => {
    needsPrograms(context, "shellcheck");
    const { run, lemonade } = await machine({ files });
    await lemonade.close();
    expect(await run(["--review", "bad.sh"])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/1\. high, line 2: .*confirmed by ShellCheck SC2164/),
      stderr: expect.stringContaining("The model gave no review of bad.sh"),
    });
    expect(await run(["--posix"])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/line 3: .*SC3010.*good\.sh.*No findings/s),
      stderr: expect.stringContaining("not passed: bad.sh."),
    });
  });
});
