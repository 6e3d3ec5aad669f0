import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { processesMatching, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { isWarmUp, KEY, openScreen, running } from "../tui/screen.ts";

const replies = (chat) => (isWarmUp(chat) || chat.messages.at(-1).role === "tool" ? "Over." : running("touch made"));

describe("on a terminal, the target is named", () => {
  it("in the status bar and the approval, and its paths are completed", async (context) => {
    const host = await withTarget(context, "container", {
      replies,
      there: { "theirs.txt": "" },
      files: { "then.txt": "" },
    });
    const screen = openScreen(host, { args: host.flag });
    await screen.shows(/^\[ok\] test-box \(container\) · .* \/app$/m);
    screen.type(`see th${KEY.tab}`);
    await screen.shows("see theirs.txt");
    screen.type(KEY.enter);
    await screen.asks("[test-box (container)] Run a command");
    expect(screen.text()).not.toContain("p preview");
    screen.type("y");
    await screen.shows("Over.");
    await screen.idle();
    screen.send("/exit");
    expect([await screen.ended, existsSync(host.at("/app/made"))]).toEqual([0, true]);
    expect(screen.text()).toContain("gaia-bash --container test-box:/app --resume");
  });

  it("in the console's prompt and question", async (context) => {
    const host = await withTarget(context, "ssh", { replies });
    const screen = openScreen(host, { args: [...host.flag, "--no-tui"] });
    await screen.shows(/^test-host \(ssh\)>/m);
    screen.send("go");
    await screen.shows(/\[test-host \(ssh\)\] Run a command.*Allow\? \[y\]es, .*\[n\]o/s);
  });
});

describe("ssh's own questions", () => {
  /** A host that is not known yet, and a key with a passphrase. */
  async function stranger(context) {
    const host = await withTarget(context, "ssh", { replies });
    const folder = dirname(host.sshd.config);
    writeFileSync(join(folder, "known_hosts"), "");
    host.sh(`ssh-keygen -qp -a 1 -P '' -N sesame -f ${folder}/user`);
    return host;
  }

  it.for([
    ["--tui", /^\[ok\] test-host/m],
    ["--no-tui", /^test-host \(ssh\)>/m],
  ])("are asked before %s takes the terminal", async ([mode, ready], context) => {
    const host = await stranger(context);
    const screen = openScreen(host, { args: [...host.flag, mode], columns: 120 });
    await screen.shows("continue connecting");
    screen.send("yes");
    await screen.shows("Enter passphrase");
    screen.send("sesame");
    await screen.shows(ready);
    screen.send("/run echo $((6 * 7))x");
    await screen.shows("42x");
    expect(screen.raw()).not.toContain("sesame");
  });

  it.for([
    ["--tui", 130],
    ["-p q", 130],
    ["--doctor", 130],
    ["--serve --port 0", 0],
  ])("end with ctrl-c under %s, leaving the terminal as it was", async ([mode, code], context) => {
    const host = await stranger(context);
    const script = `trap : INT; before=$(stty -g); "$@" ${mode}; echo "code $?"; [[ $(stty -g) == "$before" ]] && echo same`;
    const screen = openScreen(host, { args: host.flag, script, columns: 120 });
    await screen.shows("continue connecting");
    screen.send("yes");
    await screen.shows("Enter passphrase");
    screen.type(KEY.ctrl("c"));
    await screen.ended;
    expect(screen.text()).toContain(`code ${code}\nsame`);
    expect(processesMatching(`${host.sshd.config} -T`)).toEqual([]);
  });

  it("are not asked where nobody would see them", async (context) => {
    const host = await stranger(context);
    const screen = openScreen(host, { args: host.flag, script: '"$@" -p q 2>&1 | cat', columns: 200 });
    await screen.ended;
    expect(screen.text()).toMatch(/Cannot reach test-host \(ssh\).*Host key verification failed/);
  });
});
