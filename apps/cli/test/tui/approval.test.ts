import { calling, needsPrograms } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { gate, KEY, running, tui, turns } from "./screen.ts";

test("allowing ls covers nothing that is joined to it", async () => {
  const commands = ["ls && touch m1", "ls $(touch m2)", "ls > m3", "ls\ntouch m4"];
  const screen = await tui({ args: ["--allow", "ls"], replies: [...commands.map(running), "Gave up."] });
  screen.send("go");
  for (const [index, command] of commands.entries()) {
    await screen.asks(new RegExp(`^│ .*m${index + 1}`, "m"));
    expect(screen.text()).toContain(`│ $ ${command.split("\n")[0]}`);
    screen.type(index % 2 ? KEY.esc : "n");
  }
  await screen.shows("Gave up.");
  expect(screen.host.sh("ls")).toBe("");
});

test("a command that rules cover in every part runs unasked", async () => {
  const screen = await tui({
    args: ["--allow", "mkdir", "--allow", "touch"],
    replies: [running("mkdir a && touch a/b"), running("touch 'a;b'"), "Both ran."],
  });
  screen.send("go");
  await screen.shows("Both ran.");
  expect(screen.text().match(/exit 0/g)).toHaveLength(2);
  expect(screen.raw()).not.toContain("╭");
});

test.each([
  ['bash -c "ls"', 'bash -c "touch m"'],
  ["env ls", "env touch m"],
  ["echo . | xargs ls", "echo m | xargs touch"],
  ["sudo -n ls", "sudo -n touch m"],
  ["find . -execdir ls {} +", "find . -execdir touch m \\;"],
  ["VAR=x ls", "VAR=x touch m"],
])("always allowing %s does not allow %s", async (first, second) => {
  const screen = await tui({
    files: { "bin/sudo": "#!/bin/sh\n" },
    script: 'chmod +x bin/sudo; PATH=$PWD/bin:$PATH exec "$@"',
    replies: [running(first), running(first), running(second), "Done."],
  });
  screen.send("go");
  await screen.asks(`$ ${first}`);
  screen.send("a");
  await screen.asks(`$ ${second}`);
  screen.type("n");
  await screen.shows("Done.");
  expect(screen.host.sh("ls")).toBe("bin\n");
});

test("a and enter save the rule that the dialog names, and /permissions removes it", async () => {
  const screen = await tui({ replies: [running("mkdir a"), "One.", running("mkdir b")] });
  screen.send("go");
  await screen.asks("allows, in this project: `mkdir` commands");
  screen.send("a");
  await screen.shows("One.");
  screen.send("/permissions");
  await screen.offers("`mkdir` commands, in this project");
  screen.type(KEY.enter);
  await screen.shows("No longer allowed");
  screen.send("again");
  await screen.asks("$ mkdir b");
});

test("keys typed before the dialog, or as it appears, go to the input line", async () => {
  const reply = gate();
  const screen = await tui({ replies: [{ ...running("touch m"), gate: reply.opened }, "Fine."] });
  screen.send("go");
  await screen.shows("esc cancels");
  screen.type("ya");
  await screen.shows("› ya");
  // Stopped, the program finds the reply and the key waiting at once.
  await expect.poll(() => turns(screen.host)).toHaveLength(1);
  screen.pty.kill("SIGSTOP");
  reply.open();
  screen.type("y");
  screen.pty.kill("SIGCONT");
  await screen.asks("$ touch m");
  screen.type(KEY.paste("y"));
  await screen.shows("› yayy");
  await screen.asks("$ touch m");
  screen.type("n");
  await screen.shows("Fine.");
  expect(screen.host.sh("ls")).toBe("");
  expect(screen.text()).toContain("› yayy");
});

test("a denial carries the user's sentence to the model", async () => {
  const screen = await tui({ replies: [running("rm -rf build"), "Understood."] });
  screen.send("go");
  await screen.asks(/^│ ! .*rm/m);
  screen.type("r");
  await screen.shows("Why?");
  screen.send("any file there may be needed");
  await screen.shows("Understood.");
  expect(turns(screen.host)[1].messages.at(-1).content).toContain("any file there may be needed");
});

test("a long command can be read to its end, with hidden characters spelled out", async () => {
  const lines = Array.from({ length: 60 }, (_, index) => `echo line${index}`);
  const screen = await tui({
    replies: [running(`echo a\u200bb\x1b[2K\r\u202e\n${lines.join("\n")}\ntouch last`), "Ran."],
  });
  screen.send("go");
  await screen.asks("echo a<U+200B>b^[[2K^M<U+202E>");
  expect(screen.text()).toMatch(/↓ \d+ more below/);
  screen.type(KEY.end);
  await screen.shows(/^│ {3}touch last/m);
  screen.type("y");
  await screen.shows("Ran.");
  expect(screen.host.sh("ls")).toBe("last\n");
});

test("an edit is shown as a diff before and after", async () => {
  const screen = await tui({
    files: { "a.txt": "one\n-- two\nthree\n" },
    replies: [calling("file_edit", { path: "a.txt", old_string: "-- two", new_string: "2" }), "Edited."],
  });
  screen.send("go");
  await screen.asks(/2 - -- two.*\n.*2 \+ 2/);
  screen.type("y");
  await screen.shows(/● file_edit a.txt[\s\S]*2 - -- two\n.*2 \+ 2[\s\S]*Edited\./);
  expect(screen.host.sh("cat a.txt")).toBe("one\n2\nthree\n");
});

test("a window too small to show the command cannot allow it", async () => {
  const screen = await tui({ replies: [running("touch m"), "Denied."] });
  screen.send("go");
  await screen.asks("$ touch m");
  screen.resize(60, 3);
  await screen.shows("Enlarge the window");
  screen.type("y");
  screen.resize(80, 24);
  await screen.asks("› y");
  expect(screen.host.sh("ls")).toBe("");
});

test("p previews the command in the dialog and changes nothing", async (context) => {
  needsPrograms(context, "bwrap");
  const screen = await tui({ files: { "a.txt": "old\n" }, replies: [running("echo new > a.txt"), "Left."] });
  screen.send("go");
  await screen.asks("p preview");
  screen.type("p");
  await screen.shows(/would change 1 path[\s\S]*\+ new/);
  screen.type("n");
  await screen.shows("Left.");
  expect(screen.host.sh("cat a.txt")).toBe("old\n");
});

test("the danger comes first, and s allows for the session without saving", async () => {
  const screen = await tui({ replies: [running("rm -rf build"), running("rm -rf build"), "Twice."] });
  screen.send("go");
  await screen.asks(/Run a command ─+╮\n│ ! rm -r deletes.*\n│ \$ rm -rf build/);
  screen.send("s");
  await screen.shows("Twice.");
  expect(screen.host.sh("ls ~/.gaia")).not.toContain("security");
});

test("a commit lists its files, flags a credential and takes an edited message", async () => {
  const screen = await tui({
    rows: 40,
    files: { "a.sh": "echo a\n", "db.conf": "password = 'hunter22'\n" },
    replies: [calling("git_commit", { message: "Add things", paths: ["."] }), "Committed it."],
  });
  screen.host.sh("git init -q");
  screen.send("go");
  await screen.asks(/! Commits what looks like a password.*db\.conf, line 1[\s\S]*Add things[\s\S]*\+1 -0 {2}a\.sh/);
  screen.type("m");
  await screen.shows("Message: Add things");
  screen.send(`${KEY.ctrl("w")}the settings`);
  await screen.asks(/^│ Add the settings/m);
  screen.type("y");
  await screen.shows("Committed it.");
  expect(screen.host.sh("git log --format=%B")).toBe("Add the settings\n\n");
});
