import { machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { KEY } from "../tui/screen.ts";
import { LOAD, SHELLS, shellMachine } from "./shells.ts";

const files = { "fail.sh": 'echo ran >> runs; seq "${2:-0}"; printf "no luck with %s" "$1" >&2; exit 7\n' };
const replies = () => "It had no luck.";
const IGNORE_SPACE = { bash: "HISTCONTROL=ignoreboth", zsh: "setopt hist_ignore_space", fish: "" };
const outputIn = (request: string) => /Its output:\n```text\n(.*)\n```/s.exec(request)?.[1];

describe.for(SHELLS)("gaia-why in %s", (shell) => {
  it("explains the last failure after other commands, though the history ignores it, and runs nothing", async (context) => {
    const host = await shellMachine(context, shell, {
      files,
      replies,
      rc: `${IGNORE_SPACE[shell]}\n${LOAD[shell]}\n${LOAD[shell]}`,
    });
    const screen = await host.open();
    await screen.run("gaia-why");
    expect(screen.text()).toContain("No command has failed");
    await screen.run("false");
    await screen.run(" sh fail.sh '$(touch typed)'");
    await screen.run("echo fine");
    screen.send("sh -c 'echo waiting; exec sleep 99'");
    await screen.shows(/^waiting/m);
    screen.type(KEY.ctrl("c"));
    await screen.shows(/:130\]$/m);
    await screen.run("gaia-why --no-such-flag");
    await screen.run("gaia-why");
    expect(screen.text()).toMatch(/\(exit status 7, no output seen\)\nIt had no luck\./);
    expect(host.lastRequest()).toMatch(
      /exit status 7:\n```\w+\nsh fail.sh '\$\(touch typed\)'\n```\nIts output is not known/,
    );
    expect(host.lemonade.chats.map(({ tools }) => tools)).toEqual([undefined]);
    expect(host.sh("cat runs; ls")).toBe("ran\nfail.sh\nruns\n");
  });

  it("in tmux gives that command's output and no other, also once the scrollback is full", async (context) => {
    const host = await shellMachine(context, shell, { files, replies, tmux: "set -g history-limit 100" });
    const screen = await host.open();
    await screen.run("echo earlier");
    const long = "ab".repeat(70);
    await screen.run(`sh fail.sh ${long} 2`);
    await screen.run("echo later; clear");
    await screen.run("gaia-why");
    expect(outputIn(host.lastRequest())).toMatch(new RegExp(`^1\\n2\\nno luck with ${long}[%#]?$`));

    await screen.run("seq 1000 1300");
    await screen.run("sh fail.sh again 35");
    await screen.run("gaia-why");
    expect(outputIn(host.lastRequest())).toMatch(/^(\d\d?\n)+no luck with again[%#]?$/);
    await screen.run("false");
    await screen.run("gaia-why");
    expect(host.lastRequest()).toContain("false\n```\nIts output is not known");
  });
});

it("in bash knows a repeated line and a syntax error, and says when it knows only a part", async (context) => {
  const rc = `HISTCONTROL=ignoreboth; HISTIGNORE='gaia-why:ls*'\n${LOAD.bash}`;
  const host = await shellMachine(context, "bash", { replies, rc });
  const screen = await host.open();
  const explained = async () => {
    await screen.run("gaia-why");
    return /```bash\n(.*)\n```/.exec(host.lastRequest())?.[1];
  };
  await screen.run("echo a | grep b");
  await screen.run("echo a | grep b");
  expect(await explained()).toBe("echo a | grep b");
  screen.send("echo (");
  await screen.shows(/:2\]$/m);
  expect(await explained()).toBe("echo (");
  expect(screen.text()).not.toContain("only the last");
  await screen.run("ls nowhere && echo found");
  expect(await explained()).toBe("ls nowhere");
  expect(screen.text()).toContain("only the last simple command");
});

it("in bash takes no line of another terminal's for the failed one, where they share a history", async (context) => {
  const rc = `HISTFILE=~/history HISTCONTROL=ignorespace PROMPT_COMMAND='history -a; history -c; history -r'\n${LOAD.bash}`;
  const host = await shellMachine(context, "bash", { replies, rc });
  const screen = await host.open();
  host.sh("echo 'make elsewhere' >> ~/history");
  await screen.run("true");
  await screen.run(" ls nowhere");
  await screen.run("gaia-why");
  expect(host.lastRequest()).toMatch(/```bash\nls nowhere\n/);
});

describe("--why", () => {
  it("keeps the ends of a long output, and shows the answer as plain text", async () => {
    const { run, lemonade } = await machine({ replies: ["Bad\x1b[2J."] });
    const stdin = `first\n${"\x1b[31mnoise\x1b[0m\n".repeat(50_000)}last\n`;
    expect(await run(["--why", "137", "make all"], { stdin })).toMatchObject({ code: 0, stdout: "Bad^[[2J.\n" });
    expect(lemonade.chats[0].prompt).toMatch(/SIGKILL.*make all.*first.*left out.*last/s);
    expect(lemonade.chats[0].promptTokens).toBeLessThan(1000);
  });

  it.for([
    ["cat .env missing", "TOKEN=hunter2"],
    ["deploy", "-----BEGIN RSA PRIVATE KEY-----\nhunter2"],
  ])("keeps the output of %s from the model", async ([command, stdin]) => {
    const { run, lemonade } = await machine({ replies });
    expect((await run(["--why", "1", command], { stdin })).stderr).toContain("may hold credentials");
    expect(lemonade.chats[0].prompt).not.toContain("hunter2");
  });

  it("says how it is used", async () => {
    const { run } = await machine();
    expect(await run(["--why", "make"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("an exit status and a command"),
    });
  });
});
