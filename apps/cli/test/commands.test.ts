import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { inShell } from "./shell.ts";

const lines = (...each) => ({ stdin: each.map((line) => `${line}\n`).join("") });
const SCRIPT = { "a.sh": "#!/bin/sh\necho hi\n" };
const bats = (body) => `\`\`\`bash\n@test "greets" {\n  run sh "$SCRIPT"\n${body}\n}\n\`\`\``;
const PASSING = bats('  [ "$output" = hi ]');

it("/test saves and runs tests, and replaces no file", async () => {
  const { run, sh } = await machine({ files: SCRIPT, replies: () => PASSING });
  expect(await run(["-y", "/test a.sh"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1/1 tests passed"),
  });
  sh("echo '# mine' > test_a.bats");
  await run(["-y", "/test a.sh"]);
  expect(sh("cat test_a.bats; ls")).toBe("# mine\na.sh\ntest_a.bats\ntest_a_2.bats\n");
});

it("/test refuses a mend that changes a check, and leaves the script alone", async () => {
  const { run, sh } = await machine({
    files: SCRIPT,
    replies: (_, index) => (index === 0 ? bats('  nosuch\n  [ "$output" = bye ]') : PASSING),
  });
  expect(await run(["-y", "/test a.sh"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("repair was refused"),
  });
  expect(sh("grep -c bye test_a.bats; cat a.sh")).toBe(`1\n${SCRIPT["a.sh"]}`);
});

it("/test does not let a mend hide a fault by making the input easier", async () => {
  const tests = (name) =>
    `@test "shows" {\n  echo hi > "${name}"\n  run sh "$SCRIPT" "${name}"\n  [ "$output" = hi ]\n}`;
  const { run } = await machine({
    files: { "a.sh": "#!/bin/sh\ncat $1\n" },
    replies: (_, index) => tests(index === 0 ? "a file" : "file"),
  });
  expect(await run(["-y", "/test a.sh"])).toMatchObject({ code: 1, stdout: expect.stringContaining("0/1 tests") });
});

it("/posix finds bashisms, and /review takes a long script in parts, up to a limit", async (context) => {
  needsPrograms(context, "shellcheck");
  const echoes = (count) => `#!/bin/sh\n${Array.from({ length: count }, (_, n) => `# note number ${n}\n`).join("")}`;
  const { run } = await machine({
    files: { "b.sh": "#!/bin/bash\n[[ -n $1 ]]\n", "long.sh": echoes(1000), "huge.sh": echoes(40_000) },
    replies: () => "Fine.",
  });
  expect((await run(["/posix b.sh"])).stdout).toMatch(/POSIX check of b\.sh.*SC3010/s);
  expect((await run(["/review long.sh"])).stdout).toMatch(/^## Review of long\.sh.*No findings\.\n$/s);
  expect(await run(["/review huge.sh"])).toMatchObject({ code: 1, stderr: expect.stringContaining("512 KiB") });
});

it("/think switches thinking, /diff shows the last turn, and the model hears of /run", async () => {
  const { run, lemonade } = await machine({
    replies: ["On.", calling("file_write", { path: "n.txt", content: "new\n" }), "Auto."],
  });
  const { stdout } = await run(
    ["-y"],
    lines("/run echo $((6 * 7))", "/think on", "one", "/think auto", "two", "/diff"),
  );
  expect(lemonade.chats.map((chat) => chat.chat_template_kwargs?.enable_thinking)).toEqual([true, false, false]);
  expect([lemonade.chats[0].messages.at(-1).content, stdout]).toEqual([
    expect.stringMatching(/I ran.*42/s),
    expect.stringContaining("+new"),
  ]);
});

it("--print saves a script only where that is allowed, and --code never", async (context) => {
  needsPrograms(context, "bwrap");
  const script = "#!/bin/sh\necho hello\n";
  const { run, sh } = await machine({ replies: () => `\`\`\`sh\n${script}\`\`\`` });
  const query = "write a script hello.sh that prints hello";
  for (const flags of [["-p"], ["--code", "--yes"]])
    expect([await run([...flags, query]), sh("ls")]).toMatchObject([{ code: 0, stdout: script }, ""]);
  expect([(await run(["-py", query])).stdout, sh("cat hello.sh")]).toEqual([script, script]);
});

it("completes session ids in bash, and registers with zsh", async (context) => {
  needsPrograms(context, "zsh");
  const host = await machine({ replies: ["ok"] });
  await host.run(["-p", "q"]);
  const { stdout } = await inShell(
    host,
    `cli=("$@"); gaia-bash() { "\${cli[@]}" "$@"; }
    eval "$(gaia-bash --completion bash)"; COMP_WORDS=(gaia-bash --resume ''); COMP_CWORD=2; _gaia_bash; echo "\${COMPREPLY[@]}"
    gaia-bash --completion zsh > completion
    zsh -fc 'autoload compinit; compinit -uD; . ./completion; echo $_comps[gaia-bash]'`,
  );
  expect(stdout).toMatch(/^session-[\d-]+\n_gaia_bash\n$/);
});
