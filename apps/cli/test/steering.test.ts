import { describe, expect, it } from "vitest";
import { confirm, FRONT_ENDS, said, typeAhead } from "./front-ends.ts";
import { gate, running, tui, turns } from "./tui/screen.ts";

const calls = (...commands) => ({ calls: commands.flatMap((command) => running(command).calls) });
const WAIT = "touch begun; until [ -e go ]; do sleep 0.05; done";

describe.for(FRONT_ENDS)("text typed during a turn in %s", ([, open]) => {
  it("keeps the rest of the reply from running, reaches a strict model next, and is saved", async () => {
    const screen = await open({
      args: ["--yes"],
      files: { "hosts.txt": "db-2 is the one\n" },
      models: [{ id: "Gemma-4-E4B-it-GGUF", strictRoles: true }],
      replies: [calls(WAIT, "touch second", "touch third"), "Understood."],
    });
    const { host } = screen;
    screen.send("clean up");
    await expect.poll(() => host.sh("ls")).toContain("begun");
    await typeAhead(screen, "!touch later");
    await typeAhead(screen, "stop, wrong host: see @hosts.txt");
    host.sh("touch go");
    await screen.shows(/[›>] stop, wrong host[\s\S]*Understood\./);
    await expect.poll(() => host.sh("ls")).toBe("begun\ngo\nhosts.txt\nlater\n");

    expect(turns(host)).toHaveLength(2);
    const results = turns(host)[1].messages.filter(({ role }) => role === "tool");
    expect(results.map(({ content }) => content.includes("not run"))).toEqual([false, true, true]);
    expect(said(host)).toEqual(["clean up", expect.stringMatching(/^stop, wrong host.*db-2 is the one/s)]);
    expect(host.sh("cat ~/.gaia/sessions/*.jsonl")).toContain("stop, wrong host");
  });

  it("stops a guided model's change, and is not taken for an order", async () => {
    const { opened, open: reply } = gate();
    const screen = await open(guided([{ text: block("rm a.log b.log"), gate: opened }]));
    screen.send("delete the log files");
    await expect.poll(() => turns(screen.host)).toHaveLength(1);
    await typeAhead(screen, "stop, wrong host");
    reply();
    await screen.shows("Stopped. Nothing more was run or changed.");
    expect([screen.host.sh("ls"), turns(screen.host).length]).toEqual(["a.log\nb.log\n", 1]);
  });
});

const block = (code) => `\`\`\`bash\n${code}\n\`\`\``;
const guided = (replies) => ({
  args: ["--yes"],
  flavour: "openai",
  models: [{ id: "SmolLM3-3B" }],
  files: { "a.log": "a\n", "b.log": "b\n" },
  replies,
});

it("a script in a native model's answer is not saved past a stop", async () => {
  const { opened, open } = gate();
  const script = block("#!/usr/bin/env bash\necho hello");
  const screen = await tui({ args: ["--yes"], replies: [{ text: script, gate: opened }, "Understood."] });
  screen.send("write a script that prints hello");
  await expect.poll(() => turns(screen.host)).toHaveLength(1);
  await typeAhead(screen, "stop, wrong host");
  open();
  await screen.shows(/echo hello[\s\S]*› stop, wrong host[\s\S]*Understood\./);
  expect(screen.host.sh("ls")).toBe("");
});

describe("a guided turn", () => {
  it("starts again with a correction, and asks before the change even under --yes", async () => {
    const { opened, open } = gate();
    const screen = await tui(
      guided([{ text: block("rm ./*.log"), gate: opened }, ...Array(6).fill(block("rm a.log"))]),
    );
    screen.send("delete the log files");
    await expect.poll(() => turns(screen.host)).toHaveLength(1);
    await typeAhead(screen, "wait, only a.log");
    open();
    await confirm(screen, "Run `rm a.log`?", "y");
    await screen.shows("Ran:");
    expect(screen.host.sh("ls")).toBe("b.log\n");
    expect(said(screen.host).at(-1)).toContain("delete the log files. only a.log");
  });

  it("holds its change for a question, which then gets a turn of its own", async () => {
    const { opened, open } = gate();
    const screen = await tui(guided([{ text: block("rm a.log"), gate: opened }, ...Array(6).fill(block("rm a.log"))]));
    screen.send("delete a.log");
    await expect.poll(() => turns(screen.host)).toHaveLength(1);
    await typeAhead(screen, "what is an inode?");
    open();
    await confirm(screen, "Run `rm a.log`?", "n");
    await expect.poll(() => said(screen.host).at(-1)).toBe("what is an inode?");
    expect(screen.host.sh("ls")).toBe("a.log\nb.log\n");
  });

  it("does not run a halt that comes too late as a command", async () => {
    const screen = await tui(guided([]));
    screen.send("stop, wrong host");
    await screen.shows("Nothing is running now.");
    expect(turns(screen.host)).toEqual([]);
  });
});
