import { describe, expect, it } from "vitest";
import { FRONT_ENDS, lineConsole, said, typeAhead } from "../front-ends.ts";
import { KEY, running, tui } from "../tui/screen.ts";
import { placesWith } from "./kit.ts";

const WAIT = "touch began; until [ -e go ]; do sleep 0.05; done";
const ASK = `read -sp 'Password: ' p; echo "got \${#p}"`;

const began = ({ host }) => expect.poll(() => host.sh("ls")).toContain("began");

async function answer(screen, password: string): Promise<void> {
  if (screen.terminal.buffer.active.type === "alternate") await screen.asks("│ Password:", "enter send");
  else await screen.shows("│ Password:");
  screen.send(password);
}

describe.for(FRONT_ENDS)("a mistimed password in %s", ([_, open]) => {
  it("goes nowhere if it is entered before the question, or again after it, while messages get through", async () => {
    const screen = await open({ args: ["--yes"], replies: [running(`${WAIT}; ${ASK}`), "Over."] });
    screen.send("go");
    await began(screen);
    await typeAhead(screen, "then check the disk");
    await typeAhead(screen, "mistyped");
    await typeAhead(screen, "correct horse battery staple");
    screen.host.sh("touch go");
    await screen.shows("may be a password");
    await answer(screen, "correct horse battery staple");
    await screen.shows("Over.");
    await screen.idle();
    expect(said(screen.host)).toEqual(["go", "then check the disk"]);

    screen.send("correct horse battery staple");
    await screen.shows(/outside the password prompt.*Over\..*outside the password prompt/s);
    screen.type(KEY.up);
    await screen.shows(/Over\..*^[›>] then check the disk$/ms);
    expect([placesWith("mistyped", screen.host), placesWith("horse", screen.host)]).toEqual([[], []]);
    expect(screen.host.sh("cat ~/.gaia/input-history.jsonl")).toContain("then check the disk");
  });

  it("does not stay behind as a message if the question opens in the middle of it", async () => {
    const screen = await open({ args: ["--yes"], replies: [running(`${WAIT}; ${ASK}`), "Over."] });
    screen.send("go");
    await began(screen);
    screen.type("hunt");
    await screen.shows("hunt");
    screen.host.sh("touch go");
    await answer(screen, "hunter2");
    await screen.shows(/got 7.*Over\./s);
    await screen.idle();
    expect(screen.text()).not.toMatch(/Over\..*hunt/s);
  });

  it("goes nowhere if it is entered just after the command has given up", async () => {
    const givesUp = `(read -sp 'Password: ' </dev/tty) & ${WAIT}; kill $!`;
    const screen = await open({ args: ["--yes"], replies: [running(givesUp), "Over.", "Yes."] });
    screen.send("go");
    await screen.shows("│ Password:");
    screen.host.sh("touch go");
    await screen.shows("Over.");
    screen.send("swordfish");
    await screen.shows("may be a password");
    screen.send("again");
    await screen.shows("Yes.");
    expect(placesWith("swordfish", screen.host)).toEqual([]);
  });

  it("goes nowhere if it is entered at the approval of sudo", async () => {
    const screen = await open({ replies: [running("sudo touch made"), "Over."] });
    screen.send("go");
    await screen.shows(/allow once|Allow\?/);
    screen.send("hunter2");
    await screen.shows("may be a password");
    expect(placesWith("hunter2", screen.host)).toEqual([]);
  });
});

it("a half-typed answer does not keep the TUI from ending in order", async () => {
  const screen = await tui({ args: ["--yes"], replies: [running(ASK)] });
  screen.send("go");
  await screen.asks("│ Password:", "enter send");
  screen.type("abc");
  await screen.shows("› ***");
  screen.pty.kill("SIGTERM");
  expect(await screen.ended).toBe(143);
  expect(screen.text()).toContain("To go on later");
});

it("the console keeps a question's prompt when it is resized", async () => {
  const screen = await lineConsole();
  screen.send(`!${ASK}`);
  await screen.shows("│ Password:");
  screen.type("ab");
  await screen.shows("│ Password: **");
  const before = screen.raw().length;
  screen.resize(100, 30);
  await expect.poll(() => screen.raw().length).toBeGreaterThan(before);
  screen.type("c");
  await screen.shows("│ Password: ***");
});

it("the console's status line keeps what is being typed in sight", async () => {
  const screen = await lineConsole({ args: ["--yes"], replies: [running(WAIT)] });
  screen.send("go");
  await began(screen);
  screen.type("stop, wrong ho");
  await screen.shows(/^Running · .* {2}> stop, wrong ho$/m);
});

it("the console does not repeat the output of a cancelled command", async () => {
  const screen = await lineConsole();
  screen.send(`!echo out$((6*7)); ${WAIT}`);
  await screen.shows("out42");
  screen.type(KEY.ctrl("c"));
  await screen.shows("Cancelled.");
  expect(screen.text().match(/out42/g)).toHaveLength(1);
});
