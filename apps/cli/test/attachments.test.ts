import { machine, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { FRONT_ENDS, said } from "./front-ends.ts";
import { KEY } from "./tui/screen.ts";

const LONG = Array.from({ length: 20_000 }, (_, n) => `entry number ${n}\n`).join("");
const lastSaid = (host) => said(host).at(-1);

it.for(FRONT_ENDS)("%s completes @file, and sends the file with the message", async ([, open]) => {
  const screen = await open({ files: { "my docs/the plan.txt": "step one\n" }, replies: ["Read it."] });
  screen.type(`explain @my${KEY.tab}`);
  await screen.shows("@my\\ docs/");
  screen.type(KEY.tab);
  await screen.shows("@my\\ docs/the\\ plan.txt");
  screen.type(KEY.enter);
  await screen.shows(/Attached 'my docs\/the plan.txt' \(1 line\)[\s\S]*Read it\./);
  expect(lastSaid(screen.host)).toContain("'my docs/the plan.txt' holds:\n```\nstep one\n```");
});

describe("@file", () => {
  it("takes names with spaces or before a full stop, and leaves other uses of @ alone", async () => {
    const files = {
      "a b.txt": "ONE",
      "c d.txt": "TWO",
      "e.txt": "\uFEFFTHREE\r\n",
      host: "NO",
      reboot: "NO",
      "d/f": "",
    };
    const host = await machine({ files, replies: ["Fine."] });
    const query = 'see @"a b.txt", @c d.txt and @d (@e.txt). Then ssh user@host, add @reboot and read @typo.txt';
    const { stderr } = await host.run(["-p", query]);
    expect(lastSaid(host).startsWith(query)).toBe(true);
    expect(lastSaid(host)).toMatch(/ONE.*TWO.*In d: f.*THREE/s);
    expect(lastSaid(host)).not.toContain("NO");
    expect(stderr).toContain("no such file: typo.txt.");
  });

  it("gives no credentials unasked, and no binary data", async () => {
    const host = await machine({ files: { ".env": "TOKEN=hunter2\n" }, replies: ["Fine."] });
    host.sh("head -c 999 /dev/zero > blob");
    const { stderr } = await host.run(["-p", "see @.env and @blob"]);
    expect(JSON.stringify(host.lemonade.chats)).not.toContain("hunter2");
    expect(stderr).toMatch(/\.env is not attached.*blob is not attached.*binary/s);
  });

  it.for([2048, 16_384])("is cut to fit a window of %i tokens, and says so", async (size) => {
    const host = await machine({
      files: { "big.log": LONG },
      env: { GAIA_CONTEXT_SIZE: `${size}` },
      replies: ["Fine."],
    });
    const { code, stderr } = await host.run(["-p", "explain @big.log"]);
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/Only the start of big.log is attached \(lines 1-\d+ of/),
    ]);
    expect(lastSaid(host)).toContain("entry number 3\n");
    expect(lastSaid(host).length).toBeLessThan(size);
  });

  it.for(["explain @notes.md", "write a script that does what @notes.md says"])(
    "reaches a guided model once for %j",
    async (query) => {
      const files = { "notes.md": `${"Some words first.\n".repeat(30)}Print PELICAN.\n` };
      const host = await machine({ flavour: "openai", models: [{ id: "SmolLM3-3B" }], files, replies: () => "No." });
      await host.run(["-p", query]);
      expect(JSON.stringify(host.lemonade.chats[0].messages).match(/PELICAN/g)).toHaveLength(1);
    },
  );

  it("is read from the target", async (context) => {
    const host = await withTarget(context, "ssh", {
      replies: ["Fine."],
      there: { "motd.txt": "THEIRS" },
      files: { "motd.txt": "OURS" },
    });
    await host.run([...host.flag, "-p", "explain @motd.txt"]);
    expect(lastSaid(host)).toContain("holds:\n```\nTHEIRS\n");
  });
});
