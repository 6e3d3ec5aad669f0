// The main job, with nothing in the tests that assumes Linux. The workflow runs these on Windows and macOS too.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine } from "@gaia/test-kit";
import { expect, it } from "vitest";

const command = (text) => calling("bash_execute", { command: text });
const results = ({ chats }) => chats.at(-1).messages.flatMap(({ role, content }) => (role === "tool" ? content : []));

it("keeps the shell's state, past a failure and a timeout", async () => {
  const replies = [
    command("cd 'sub é'; name=$(echo world | tr a-z A-Z)"),
    command("set -eu; echo $NOPE"),
    calling("bash_execute", { command: "sleep 600", timeout_ms: 2000 }),
    command('echo "hello $name"; ls'),
    "Done.",
  ];
  const { run, lemonade } = await machine({ files: { "sub é/a.txt": "" }, replies });
  expect(await run(["--yes", "--print", "go"])).toMatchObject({ code: 0, stdout: "Done.\n" });
  expect(results(lemonade).slice(1)).toEqual([
    expect.stringMatching(/unbound variable.*exit code [1-9]/is),
    expect.stringContaining("Timed out"),
    expect.stringContaining("hello WORLD\na.txt"),
  ]);
});

it("writes a script, runs its tests, shows it in git, and takes it back", async () => {
  const tests = '@test "greets" {\n  run bash "$BATS_TEST_DIRNAME/greet.sh"\n  [ "$output" = hello ]\n}\n';
  const replies = [
    command("git init -q"),
    calling("file_write", { path: "notes.txt", content: "greet.sh says hello\n" }),
    command("echo 'echo hello' >greet.sh"),
    calling("script_test", { path: "greet.bats" }),
    calling("git_status"),
    "Done.",
  ];
  const { run, lemonade, root } = await machine({ files: { "greet.bats": tests }, replies });
  expect(await run(["--yes", "--print", "go"])).toMatchObject({ code: 0 });
  expect(results(lemonade).slice(-2)).toEqual([
    expect.stringContaining("1 passed"),
    expect.stringContaining("greet.sh"),
  ]);
  expect(readFileSync(join(root, "notes.txt"), "utf8")).toBe("greet.sh says hello\n");
  expect(await run(["--undo"])).toMatchObject({ code: 0 });
  expect(["notes.txt", "greet.sh", "greet.bats"].filter((name) => existsSync(join(root, name)))).toEqual([
    "greet.bats",
  ]);
});

it("reads without approval, changes nothing without it, and continues the session", async () => {
  const replies = [command("cat a.txt"), command("rm a.txt"), "I may not.", "It held one word."];
  const { run, lemonade, root } = await machine({ files: { "a.txt": "precious\n" }, replies });
  expect(await run(["--print", "go"])).toMatchObject({ code: 3 });
  expect(existsSync(join(root, "a.txt"))).toBe(true);
  expect(await run(["--continue", "--print", "and?"])).toMatchObject({ code: 0 });
  expect(results(lemonade)[0]).toContain("precious");
});
