import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { calling, machine, processesMatching, quoted, tempFolder, withoutContext } from "@gaia/test-kit";
import { expect, it } from "vitest";

const folderOf = (home) => join(home, ".gaia/sessions");
const idsIn = (home) => readdirSync(folderOf(home)).flatMap((name) => /^(.*)\.jsonl$/.exec(name)?.[1] ?? []);
const said = (chat) => chat.messages.slice(1).map((message) => withoutContext(message.content));

it("closes a call that kill -9 left open, and does not run it again", async () => {
  const { start, run, home, lemonade, sh } = await machine({
    replies: [calling("bash_execute", { command: "echo x >> runs; sleep 7120" }), "Hello."],
  });
  const { child, ended } = start(["-y", "go"]);
  await expect.poll(() => processesMatching("sleep 7120")).not.toEqual([]);
  child.kill("SIGKILL");
  await ended;
  expect(await run(["--resume", idsIn(home)[0], "-p", "hi"])).toMatchObject({ code: 0, stdout: "Hello.\n" });
  expect(lemonade.chats[1].messages.at(-3)).toMatchObject({
    role: "tool",
    content: expect.stringContaining("interrupted"),
  });
  expect(sh("cat runs")).toBe("x\n");
});

it.for([
  ["the model's", "go\n", [calling("bash_execute", { command: "dir=build" }), "Set."], 1],
  ["the user's", "go\n/run dir=build\n", ["Hello."], 1],
  ["no", "go\n", ["Hello."], 0],
])("tells the model once that variables are gone after %s command", async ([, stdin, replies, times]) => {
  const { run, lemonade } = await machine({ replies: [...replies, "One.", "Two."] });
  await run(["-y"], { stdin });
  for (const query of ["first", "second"]) await run(["-cp", query]);
  expect(JSON.stringify(lemonade.chats.at(-1).messages).split("shell variables, functions")).toHaveLength(times + 1);
});

it("brings whole turns back from a torn file, and keeps the next one", async () => {
  const { run, home, lemonade } = await machine({ replies: (_, index) => `answer ${index}` });
  await run([], { stdin: "1\n2\n3\n4\n5\n" });
  const [id] = idsIn(home);
  const file = join(folderOf(home), `${id}.jsonl`);
  truncateSync(file, statSync(file).size - 15);
  expect((await run(["--resume", id], { stdin: "added\n" })).stderr).toContain("cut short");
  expect((await run(["--resume", id], { stdin: "last\n" })).stderr).not.toContain("cut short");
  expect(said(lemonade.chats.at(-1)).slice(6)).toEqual(["4", "answer 3", "5\n\nadded", "answer 5", "last"]);
});

it("lists and resumes beside an emptied file, which gets one line and stays", async () => {
  const { run, home } = await machine({ replies: () => "ok" });
  await run(["one"]);
  await run(["two"]);
  const [bad, good] = idsIn(home);
  truncateSync(join(folderOf(home), `${bad}.jsonl`), 0);
  const listing = (await run(["--list-sessions"])).stdout;
  expect(listing).toMatch(new RegExp(`^${good} .*2 messages`, "m"));
  expect(listing).toMatch(new RegExp(`^${bad} .*damaged`, "m"));
  expect((await run(["--resume", good, "more"])).code).toBe(0);
  expect(await run(["--resume", bad, "more"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^[^\n]*is empty[^\n]*\n$/),
  });
  expect(idsIn(home)).toContain(bad);
});

it("gives parallel runs their own sessions, and refuses a second writer", async () => {
  const { run, start, home, lemonade } = await machine({
    replies: (_, index) => (index < 4 ? "ok" : { finish: "never" }),
  });
  await Promise.all(["a", "b", "c", "d"].map((query) => run(["-p", query])));
  expect(idsIn(home)).toHaveLength(4);
  const [id] = idsIn(home);
  start(["--resume", id, "first"]);
  await expect.poll(() => lemonade.chats.length).toBe(5);
  expect(await run(["--resume", id, "second"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is open in process"),
  });
  expect(readFileSync(join(folderOf(home), `${id}.jsonl`), "utf8")).not.toContain("second");
});

it("continues this folder's latest session, in its directory and with its read hashes", async () => {
  const { run, lemonade, sh, root } = await machine({
    files: { "sub/a.txt": "one\n" },
    replies: [
      {
        calls: [
          ...calling("bash_execute", { command: "cd sub; export TOKEN=$((6 * 1111))" }).calls,
          ...calling("file_read", { path: "a.txt" }).calls,
        ],
      },
      "Read.",
      "Elsewhere.",
      calling("file_write", { path: "a.txt", content: "three\n" }),
      "Refused.",
    ],
  });
  await run(["-y", "read it"]);
  const elsewhere = tempFolder();
  expect((await run(["-c", "q"], { cwd: elsewhere })).stderr).toContain("No session was started in");
  await run(["other"], { cwd: elsewhere });
  sh("echo two > sub/a.txt");
  await run(["-cy", "now write"]);
  expect(said(lemonade.chats.at(-1))[0]).toBe("read it");
  expect(said(lemonade.chats.at(-1)).at(-1)).toMatch(/changed/);
  expect(readFileSync(join(root, "sub/a.txt"), "utf8")).toBe("two\n");
  expect(sh("cat ~/.gaia/sessions/*.jsonl")).not.toContain("6666");
});

it("lists and resumes a session of the C++ agent", async () => {
  const { run, sh, lemonade } = await machine({ replies: ["Still 41%."] });
  const fixture = fileURLToPath(new URL("../../../packages/core/test/fixtures/cpp-session.json", import.meta.url));
  sh(`mkdir -p ~/.gaia/sessions; cp ${quoted(fixture)} ~/.gaia/sessions/session-20260506-143045.json`);
  expect((await run(["--list-sessions"])).stdout).toMatch(/^session-20260506-143045 .*How full is the disk\?/);
  expect((await run(["-p", "--resume", "session-20260506-143045", "and now?"])).stdout).toBe("Still 41%.\n");
  expect(said(lemonade.chats[0])).toContain("It is 41% full.");
});

it("names an unknown id, and still answers when sessions cannot be saved", async () => {
  const { run, sh } = await machine({ replies: ["ok"] });
  expect(await run(["--resume", "nope", "q"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no session nope"),
  });
  sh("rm -rf ~/.gaia; touch ~/.gaia");
  expect(await run(["-p", "q"])).toMatchObject({
    code: 0,
    stdout: "ok\n",
    stderr: expect.stringContaining("will not be saved"),
  });
});
