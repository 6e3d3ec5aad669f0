import { calling, machine, processesMatching, tempFolder, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { confirm, FRONT_ENDS, lineConsole, said } from "./front-ends.ts";
import { KEY, openScreen, running, tui, tuiMachine, turns } from "./tui/screen.ts";

const ANSWER = "Use this:\n\n```bash\ndf -h /\n```\n\nThat is all.";
const copied = (screen) =>
  [...screen.raw().matchAll(/\x1b\]52;c;(.*?)\x07/g)].map(([, text]) => Buffer.from(text, "base64").toString());

describe.for(FRONT_ENDS)("%s", ([name, open]) => {
  /** Enters a line, and waits for what it shows and for the next prompt. */
  const ask = async (screen, line, shown) => {
    screen.send(line);
    await screen.shows(shown);
    await screen.idle();
  };

  it("runs !command, copies the last answer, and exports without overwriting", async () => {
    const screen = await open({
      args: ["--yes"],
      files: { "old.md": "mine" },
      replies: [running("seq 71 72"), ANSWER],
    });
    const { host } = screen;
    await ask(screen, "/copy", "no answer to copy");
    await ask(screen, "is it full?", "That is all.");
    await ask(screen, "!echo $((6 * 7))", /^ *42$/m);
    await ask(screen, "/copy", `copy ${ANSWER.length} bytes`);
    await ask(screen, "/copy code", "copy 7 bytes");
    expect([copied(screen), turns(host).length]).toEqual([[ANSWER, "df -h /"], 2]);

    await ask(screen, "/export", "Exported to");
    const markdown = host.sh("cat gaia-bash-*.md");
    expect(markdown).toMatch(/## You\n\nis it full\?\n\n## gaia-bash\n\n```console\n\$ seq 71 72\n71\n72/);
    expect(markdown).toContain(`${ANSWER}\n\n## You\n\n\`\`\`console\n$ echo $((6 * 7))\n42`);
    screen.send("/export old.md");
    await confirm(screen, "Replace it?", "n");
    await screen.shows("left as it is");
    expect(host.sh("cat old.md")).toBe("mine");
  });

  it("lists, shows and stops jobs, and asks before quitting stops one", async () => {
    const sleep = name === "the TUI" ? "sleep 861" : "sleep 862";
    const start = (command) => calling("bash_background", { command });
    const screen = await open({
      args: ["--yes"],
      replies: [start(`echo up$((1 + 1)); ${sleep}1`), start(`${sleep}2`), "Both run."],
    });
    await ask(screen, "serve", "Both run.");
    await ask(screen, "/jobs", /^ *\d+ +running +echo/m);
    const pid = /^ *(\d+) +running +echo/m.exec(screen.text())[1];
    await ask(screen, `/jobs ${pid}`, /running +echo.*\n *up2/);
    await ask(screen, `/jobs stop ${pid}`, `Stopped the job ${pid}`);
    expect(processesMatching(`${sleep}1`)).toEqual([]);

    screen.type(KEY.ctrl("d"));
    await confirm(screen, `Quitting stops 1 running job (${sleep}2)`, "n");
    await screen.idle();
    expect(processesMatching(`${sleep}2`)).not.toEqual([]);
    screen.send("/exit");
    await confirm(screen, "Quitting stops", "y");
    expect([await screen.ended, processesMatching(`${sleep}2`)]).toEqual([0, []]);
    expect(screen.text()).toMatch(/Both run\.[\s\S]*Stopping 1 running job.*\nTo go on later: gaia-bash --resume/);
  });

  it("folds a long paste, opens it whole on ctrl-x ctrl-e, and sends it whole", async () => {
    const pasted = Array.from({ length: 40 }, (_, n) => `row ${n}.`).join("\n");
    const screen = await open({ env: { VISUAL: "sed -i -e s/why/WHY/" }, replies: ["One.", "Two."] });
    screen.type(`what is ${KEY.paste(pasted)}?`);
    await screen.shows("what is [Pasted text #1, 40 lines]?");
    await ask(screen, "", "One.");
    expect(screen.text()).not.toContain("row 20.");
    screen.type("why ");
    screen.type(KEY.paste(pasted));
    await screen.shows("why [Pasted text #2");
    screen.type(KEY.ctrl("x") + KEY.ctrl("e"));
    await screen.shows(name === "the TUI" ? /row 38\.\n *row 39\.\n─/ : "[Pasted text #3");
    await ask(screen, "", "Two.");
    expect(said(screen.host)).toEqual([`what is ${pasted}?`, `WHY ${pasted}`]);
  });

  it("keeps the start and the end of long output", async () => {
    const screen = await open({ args: ["--yes"], replies: [running("seq 100 -1 1 | sed s/^/n/"), "Done."] });
    await ask(screen, "go", "Done.");
    expect(screen.text()).toMatch(/n100\n.*n99\n[\s\S]*….*\n.*n5\n[\s\S]*n1\n/);
    expect(screen.text()).not.toContain("n50");
  });

  it("offers this project's sessions for a bare --resume", async () => {
    const host = await tuiMachine({ replies: ["Old answer.", "New answer.", "Far answer.", "Going on."] });
    await host.run(["-p", "the older one"]);
    await host.run(["-p", "the newer one"]);
    await host.run(["-p", "somewhere else"], { cwd: tempFolder() });
    const screen = openScreen(host, {
      args: name === "the TUI" ? ["--resume"] : ["--no-tui", "--resume"],
    });
    await (name === "the TUI" ? screen.offers("the older one") : screen.shows("Number, or enter"));
    expect(screen.text()).not.toContain("somewhere else");
    screen.send(name === "the TUI" ? "older" : /(\d) .*the older one/.exec(screen.text())[1]);
    await screen.shows("Old answer.");
    screen.send("and then?");
    await screen.shows("Going on.");
    expect(said(host)).toEqual(["the older one", "and then?"]);
  });
});

it("a command that ends in & is a job too, and looking for it leaves $? alone", async () => {
  const screen = await tui();
  screen.send("!sleep 8631 | cat & false");
  await screen.shows(/^\[ok\] 1 job/m);
  screen.send("!echo status $?");
  await screen.shows(/status 1[\s\S]*\[ok\]/);
  screen.send("/jobs stop");
  await screen.shows(/Stopped the job \d+ \(sleep 8631 \| cat &\)[\s\S]*\[ok\] Gemma/);
  expect(processesMatching("sleep 8631")).toEqual([]);
});

it("--read-only shows in the status bar, and leaves /copy working", async () => {
  const screen = await tui({ args: ["--read-only"], replies: ["Only this."] });
  screen.send("go");
  await screen.shows(/Only this\.[\s\S]*^\[ok\] --read-only · /m);
  screen.send("/copy");
  await expect.poll(() => copied(screen)).toEqual(["Only this."]);
});

it("on a target, a narrow bar keeps its name, jobs are stopped there, and an export is saved here", async (context) => {
  const host = await withTarget(context, "ssh", { replies: () => "Fine." });
  const screen = openScreen(host, { args: [...host.flag, "--yes"], columns: 30 });
  await screen.idle();
  screen.send("!sleep 8641 &");
  await screen.shows(/^\[ok\] test-host.* --yes 1 job/m);
  screen.send("/jobs stop all");
  await screen.shows(/Stopped the job[\s\S]*\[ok\]/);
  expect(processesMatching("sleep 8641")).toEqual([]);
  screen.send("hello");
  await screen.shows(/Fine\.[\s\S]*\[ok\]/);
  screen.send("/export log.md");
  await screen.shows("Exported");
  expect(host.sh("cat log.md")).toContain("- Target: test-host (ssh)");
});

it("a piped line that starts with ! is never run", async () => {
  const host = await machine({ replies: () => "Text." });
  for (const args of [[], ["-p"], ["--tui"]]) await host.run(args, { stdin: "!touch m\n" });
  expect([host.sh("ls"), turns(host).length]).toEqual(["", 3]);
});

it("the console and the TUI recall each other's input", async () => {
  const first = await lineConsole({ replies: ["Noted."] });
  first.send("from the console");
  await first.shows("Noted.");
  const second = openScreen(first.host);
  await second.idle();
  second.type(KEY.up);
  await second.shows("› from the console");
  second.send(" and the TUI");
  await second.shows("No reply was scripted.");
  const third = openScreen(first.host, { args: ["--no-tui"] });
  await third.shows(/^>/m);
  third.type(KEY.up);
  await third.shows("> from the console and the TUI");
});

it("the status bar keeps the modes and the jobs on a narrow screen, and drops a job that ends", async () => {
  const job = calling("bash_background", { command: "until [ -e go ]; do sleep 0.05; done" });
  const screen = await tui({ args: ["--yes"], columns: 24, replies: [job, "Begun."] });
  screen.send("go");
  await screen.shows(/^\[ok\] --yes · 1 job/m);
  screen.host.sh("touch go");
  await screen.shows(/^\[ok\] --yes · Gemma/m);
});

it("ctrl-c leaves the picker of --resume, and gives the terminal back", async () => {
  const host = await tuiMachine({ replies: ["Answer."] });
  await host.run(["-p", "earlier"]);
  const screen = openScreen(host, { args: ["--resume"] });
  await screen.offers("earlier");
  screen.type(KEY.ctrl("c"));
  expect([await screen.ended, screen.terminal.buffer.active.type]).toEqual([130, "normal"]);
});
