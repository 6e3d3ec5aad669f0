import { readFileSync } from "node:fs";
import { join } from "node:path";
import { APPS, calling, quoted, withTarget } from "@gaia/test-kit";
import { expect, it } from "vitest";

// The test server answers to every host name and shares this machine's files, so only the target tells these apart.
const on = (host, folder) => ["--ssh", `${host}:${folder}`];

it("holds a saved rule to the target that it was saved on", async (context) => {
  const replies = ({ messages }) =>
    messages.at(-1).role === "tool" ? "Over." : calling("bash_execute", { command: "mkdir -p made" });
  const { run, root, sh } = await withTarget(context, "ssh", { replies });
  const codes = async () => {
    const places = [on("one", root), on("two", root), []];
    return (await Promise.all(places.map((flag) => run([...flag, "-p", "go"])))).map(({ code }) => code);
  };
  expect((await run(on("one", root), { stdin: "go\na\n" })).stderr).toContain("[one (ssh)] Run a command");
  expect(await codes()).toEqual([0, 3, 3]);

  const local = { version: 1, allowed_tools: ["bash_execute"], project_rules: { [root]: ["run:mkdir"] } };
  sh(`echo '${JSON.stringify(local)}' > ~/.gaia/security/allowed_tools.json`);
  expect(await codes()).toEqual([3, 3, 0]);
});

it("lists, continues and resumes only the target's own sessions", async (context) => {
  const { run, root, home, lemonade, sh } = await withTarget(context, "ssh", { replies: () => "Noted." });
  const places = { first: on("one", root), second: on("two", root), third: [] };
  const ids = {};
  for (const [word, flag] of Object.entries(places)) await run([...flag, "-p", word]);
  for (const [word, flag] of Object.entries(places)) {
    const { stdout } = await run([...flag, "--list-sessions"]);
    expect(stdout).toMatch(new RegExp(`^session-[^\\n]* ${word}\\n$`));
    [ids[word]] = stdout.split(" ");
    await run([...flag, "-c", "-p", "more"]);
    expect(lemonade.chats.at(-1).messages[1].content).toMatch(new RegExp(`${word}$`));
  }

  const completed =
    sh(`gaia-bash() { ${quoted(process.execPath, APPS.cli)} "$@"; }; eval "$(gaia-bash --completion bash)"
    COMP_LINE='gaia-bash --ssh two --resume ' COMP_WORDS=(gaia-bash --ssh two --resume '') COMP_CWORD=4
    _gaia_bash; echo "\${COMPREPLY[@]}"`);
  expect(completed).toBe(`${ids.second}\n`);

  const refused = (advice) => ({ code: 1, stdout: "", stderr: expect.stringContaining(advice) });
  expect(await run(["--resume", ids.first, "-p", "q"])).toEqual(refused(`start with --ssh one:${root}.`));
  expect(await run([...places.second, `/history ${ids.first}`])).toEqual(refused(`start with --ssh one:${root}.`));
  expect(await run([...places.first, "--resume", ids.third, "-p", "q"])).toEqual(refused("start without --ssh"));
  expect(lemonade.chats).toHaveLength(6);

  // Releases that know no targets open only version 1.
  const version = (id) =>
    JSON.parse(readFileSync(join(home, `.gaia/sessions/${id}.jsonl`), "utf8").split("\n")[0]).version;
  expect([version(ids.first), version(ids.third)]).toEqual([2, 1]);
});
