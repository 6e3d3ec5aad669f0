import { machine, needsPrograms, scriptedLemonade, withoutContext } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { gate, isWarmUp, KEY, openScreen, running, tui, tuiMachine, turns } from "./screen.ts";

const lastMessage = (host) => withoutContext(turns(host).at(-1)?.messages.at(-1).content);

test("a paste is one message, sent only by enter", async () => {
  const screen = await tui({ replies: ["Got it."] });
  screen.type(KEY.paste("one\r/exit\rthree"));
  await screen.shows("› one\n  /exit\n  three");
  expect(turns(screen.host)).toEqual([]);
  screen.type(KEY.enter);
  await screen.shows("Got it.");
  expect(turns(screen.host)).toHaveLength(1);
  expect(lastMessage(screen.host)).toBe("one\n/exit\nthree");
});

test("ctrl-j, alt-enter and a backslash before enter start a new line", async () => {
  const screen = await tui();
  for (const [index, line] of ["a\n", "b\x1b\r", "c\\\r"].entries()) {
    screen.type(line);
    await expect.poll(() => /^› a\n(.*?)^─/ms.exec(screen.text())?.[1].split("\n").length).toBe(index + 2);
  }
  screen.send("d");
  await expect.poll(() => lastMessage(screen.host)).toBe("a\nb\nc\nd");
});

test("an answer shows as it streams, with its reasoning folded, and the bar has the figures", async () => {
  const end = gate();
  const usage = { promptTokens: 1200, completionTokens: 300 };
  const screen = await tui({
    replies: [{ reasoning: "Let me see.", text: "Half **way**", finishGate: end.opened, usage }],
  });
  screen.send("go");
  await screen.shows(/▸ Thought[\s\S]*Half way[\s\S]*Answering[\s\S]*\[\.\.\]/);
  expect(screen.cellAt("way").isBold()).toBeTruthy();
  expect(screen.text()).not.toContain("Let me see.");
  end.open();
  await screen.shows(/\[ok\] Gemma-4-E4B-it-GGUF · step 1\/20 · 1\.5k\/16\.4k tokens · [\d.]+ tok\/s/);
  screen.type(KEY.ctrl("o"));
  await screen.shows("Let me see.");
});

test("a retry takes back what the step had streamed", async () => {
  const screen = await tui({ replies: [{ text: "A false start", finish: "dropped" }, "The real answer."] });
  screen.send("go");
  await screen.shows(/Asking\s+again[\s\S]*The real answer\./);
  expect(screen.text()).not.toContain("false start");
});

test("what is typed during a turn is kept, and what is entered is sent after it", async () => {
  const first = gate();
  const screen = await tui({ replies: [{ text: "First.", gate: first.opened }, "Second."] });
  screen.send("one");
  await expect.poll(() => turns(screen.host)).toHaveLength(1);
  screen.send("two");
  await screen.shows("queued: two");
  screen.type("thr");
  first.open();
  await screen.shows(/First\.[\s\S]*› two[\s\S]*Second\.[\s\S]*› thr\n/);
});

test.each([
  ["esc", KEY.esc],
  ["ctrl-c", KEY.ctrl("c")],
])("%s aborts a request and a command at once, and hands queued input back", async (_, key) => {
  const screen = await tui({ replies: [{ text: "Going on", finish: "never" }] });
  screen.send("go");
  await screen.shows("Going on");
  screen.send("next");
  await screen.shows(/Going on[\s\S]*queued: next/);
  screen.type(key);
  await screen.shows(/Cancelled\.[\s\S]*─\n› next\n─/);
  await expect.poll(() => turns(screen.host)[0].hungUp).toBe(true);
  screen.send(`${KEY.ctrl("u")}/run echo "$((6 * 7))"; sleep 600`);
  await screen.shows(/^ {2}42$/m);
  screen.type(key);
  await screen.shows(/cancelled[\s\S]*Ask for something/);
});

test("the model's output is folded to its start and end, the user's own is whole, and both scroll", async () => {
  const screen = await tui({ args: ["--yes"], replies: [running("seq 100; false"), "Counted."] });
  screen.send("go");
  await screen.shows(/seq 100; false {2}exit 1 · \d.*\n {2}│ 1\n[\s\S]*90 more lines.*\n {2}│ 96\n[\s\S]*Counted\./);
  screen.send("/run seq 1000 1100");
  await screen.shows(/1100[\s\S]*\[ok\]/);
  screen.type(KEY.pgup.repeat(5));
  await screen.shows(/^ {2}1000$[\s\S]*pgdn for newer/m);
  screen.type(KEY.pgdn.repeat(5));
  await screen.shows(/^ {2}1100$/m);
  await screen.hides("pgdn for newer");
});

test("the start of a burst of the user's own output is not lost", async () => {
  const screen = await tui();
  screen.send("/run seq 10001 15000");
  await screen.shows(/15000\n.*exit 0/);
  screen.type("\x1b[1;5H");
  await screen.shows(/^ {2}10001\n {2}10002$/m);
});

test("Tab completes commands and paths", async () => {
  const screen = await tui({ files: { "my scripts/alpha.sh": "", "my scripts/also.sh": "" } });
  screen.type("/li");
  await screen.shows("Check scripts");
  screen.type(KEY.tab);
  await screen.shows("› /lint\n");
  screen.type(`my${KEY.tab}`);
  await screen.shows("› /lint my\\ scripts/\n");
  screen.type(KEY.tab);
  await screen.shows(/alpha\.sh\n.*also\.sh\n─+\n› \/lint my\\ scripts\/al\n/);
  screen.type(KEY.tab.repeat(2));
  await screen.shows("› /lint my\\ scripts/also.sh\n");
});

test("input history outlasts the run, from two TUIs at once, and can be searched", async () => {
  const host = await tuiMachine();
  const pair = [openScreen(host), openScreen(host)];
  for (const screen of pair) await screen.idle();
  for (const [index, screen] of pair.entries()) {
    for (const [count, line] of [`from ${index}`, " secret"].entries()) {
      screen.send(line);
      await expect.poll(() => screen.text().match(/No reply was scripted/g)).toHaveLength(count + 1);
    }
    screen.send(" /exit");
    await screen.ended;
  }
  expect(host.sh("ls -l ~/.gaia/input-history.jsonl")).toMatch(/^-rw-------/);
  const screen = openScreen(host);
  await screen.idle();
  screen.type(`draft${KEY.up}`);
  await screen.shows("› from 1");
  screen.type(KEY.down);
  await screen.shows("› draft");
  screen.type(KEY.ctrl("r"));
  await screen.offers("Earlier input");
  screen.send("0");
  await screen.shows("─\n› from 0\n─");
});

test("/history resumes a session with its calls, and /clear and /history warm the cache again", async () => {
  const screen = await tui({ args: ["--yes"], replies: [running("echo pear"), "It said pear."] });
  const warmUps = () => screen.host.lemonade.chats.filter(isWarmUp);
  screen.send("which fruit");
  await screen.shows("It said pear.");
  screen.send("/clear");
  await screen.hides("pear");
  await expect.poll(warmUps).toHaveLength(2);
  screen.send("/history");
  await screen.offers("which fruit");
  screen.send("fruit");
  await screen.shows(/› which fruit[\s\S]*echo pear {2}exit 0[\s\S]*It said pear\.[\s\S]*Resumed/);
  await expect.poll(() => JSON.stringify(warmUps()[2]?.messages)).toContain("It said pear.");
});

test("/model offers the server's models, asks before a download and shows its progress", async () => {
  const pull = gate();
  const models = [
    { id: "Gemma-4-E4B-it-GGUF" },
    { id: "Tiny-GGUF", downloaded: false, size: 0.4, pullGate: pull.opened },
  ];
  const screen = await tui({ models });
  screen.send("/model");
  await screen.offers("Tiny-GGUF (to download");
  screen.type(KEY.down + KEY.enter);
  await screen.asks("Download it", "y yes");
  screen.type("y");
  await screen.shows(/█+░+ Downloading.*\d+%/);
  pull.open();
  await screen.shows("[ok] Tiny-GGUF");
  await expect.poll(() => screen.host.lemonade.chats.filter(isWarmUp).at(-1).model).toBe("Tiny-GGUF");
});

test("the warm-up sends the real request's start before any key, and gives way to it", async () => {
  const host = await machine({ replies: (chat) => (isWarmUp(chat) ? { finish: "never" } : "At once.") });
  const screen = openScreen(host);
  await expect.poll(() => host.lemonade.chats).toHaveLength(1);
  await screen.shows("[..]");
  screen.send("hi");
  await screen.shows("At once.");
  const [warm, real] = host.lemonade.chats;
  expect([warm.messages[0], warm.tools]).toEqual([real.messages[0], real.tools]);
  await expect.poll(() => warm.hungUp).toBe(true);
});

test("the warm-up never downloads", async () => {
  const screen = await tui({ args: ["--yes"], models: [{ id: "Gemma-4-E4B-it-GGUF", downloaded: false }] });
  await screen.shows(/is not downloaded[\s\S]*offer\s+the\s+download/);
  expect(screen.host.lemonade.downloads).toEqual([]);
});

test("with no server it says what to do, runs /run and /lint, and notices when one starts", async (context) => {
  needsPrograms(context, "shellcheck");
  const host = await tuiMachine({ files: { "a.sh": "#!/bin/sh\necho $1\n" } });
  await host.lemonade.close();
  const screen = openScreen(host, { rows: 40 });
  await screen.shows(/Start Lemonade[\s\S]*\[!\]/);
  screen.send("/run echo $((6 * 7))");
  await screen.shows(/^ {2}42$/m);
  screen.send("/lint a.sh");
  await screen.shows(/^ {2}42$[\s\S]*SC2086/m);
  await scriptedLemonade({ port: host.lemonade.port, replies: ["."] });
  await screen.shows(/The model is ready now[\s\S]*\[ok\]/);
});

test("skills are suggested as their names are typed, and Tab completes them", async () => {
  const skill = (name, more = "") => ({
    [`.agents/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: About ${name}\n${more}---\nBODY of ${name}`,
  });
  const files = { ...skill("s3-sync", "disable-model-invocation: true\n"), ...skill("review") };
  const screen = await tui({ files, replies: ["Synced."] });
  screen.type("/R");
  await screen.shows(/\/Review \[request\] +Skill: About review/);
  screen.type(`${KEY.ctrl("u")}/s3`);
  await screen.shows(/\/s3-sync \[request\] +Skill: About s3-sync/);
  screen.type(KEY.tab);
  await screen.shows("› /s3-sync");
  screen.send("now");
  await screen.shows("Synced.");
  expect(JSON.stringify(turns(screen.host))).toContain("BODY of s3-sync");
});
