import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { gate, KEY } from "../tui/screen.ts";
import { fenced, LOAD, LOAD_SAVED, SHELLS, shellMachine } from "./shells.ts";

const CTRL_G = KEY.ctrl("g");
const VI = { bash: "set -o vi", zsh: "bindkey -v", fish: "fish_vi_key_bindings" };

describe.for(SHELLS)("in %s", (shell) => {
  it("ctrl-g puts the command on the line with its warning, and only Enter runs it", async (context) => {
    const command = "rm -r old; echo $(touch ran) 'a\\n!!'";
    const sentence = "--remove old, it's $(touch typed) `touch typed` !! \\";
    const { opened, open } = gate();
    const host = await shellMachine(context, shell, {
      files: { "old/a": "" },
      replies: [{ text: fenced(command), gate: opened }],
    });
    const screen = await host.open();
    await screen.run("false");
    screen.type(sentence + CTRL_G);
    await expect.poll(() => host.lemonade.chats.length).toBe(1);
    screen.type("\r\r");
    await screen.shows(/Waiting for the model/);
    open();
    await screen.holds(command);
    screen.type(" end");
    await screen.holds(`${command} end`);
    expect(screen.text()).toContain("Warning: Destructive: rm -r deletes folders");
    expect(screen.line()).toMatch(/^\[2:1\]/);
    expect(host.lastRequest()).toContain(sentence);
    expect(host.lemonade.chats[0].messages[0].content).toContain(`${shell} command`);
    expect(host.sh("ls")).toBe("old\n");
    screen.send("");
    await screen.shows(/^\[3:0\]/m);
    expect(host.sh("ls")).toBe("ran\n");
  });

  it("keeps the sentence after a failure and after ctrl-c, in vi mode too", async (context) => {
    const bad = fenced("echo \x1b[201~\rtouch ran\r");
    const host = await shellMachine(context, shell, {
      rc: `${LOAD[shell]}\n${VI[shell]}`,
      replies: [bad, bad, bad, { finish: "never" }, fenced("df -h")],
    });
    const screen = await host.open();
    screen.type(`free space${CTRL_G}`);
    await screen.shows("no usable command");
    await screen.holds("free space");
    screen.type(CTRL_G);
    await expect.poll(() => host.lemonade.chats.length).toBe(4);
    screen.type(KEY.ctrl("c"));
    await screen.shows("Cancelled.");
    await screen.holds("free space");
    screen.type(KEY.esc);
    await expect.poll(() => screen.terminal.buffer.active.cursorX).toBe(screen.line().length - 1);
    screen.type(CTRL_G);
    await screen.holds("df -h");
    expect([host.lastRequest(), host.sh("ls")]).toEqual([expect.stringMatching(/Task: free space$/), ""]);
  });

  it("a shell that sources the saved script starts no Node, and a use renews that script", async (context) => {
    const host = await shellMachine(context, shell, { rc: LOAD_SAVED[shell], replies: [fenced("df -h")] });
    expect((await host.open()).text().trim()).toBe("top\n[1:0]");
    expect(host.nodeStarts()).toBe(1);
    const saved = join(host.home, `.gaia/shell/init.${shell}`);
    const current = readFileSync(saved, "utf8");
    writeFileSync(saved, `# An older version.\n${current}`);

    const screen = await host.open();
    await screen.run("false");
    screen.type(CTRL_G);
    await screen.run("true");
    expect(host.nodeStarts()).toBe(1);
    screen.type(`free space${CTRL_G}`);
    await screen.holds("df -h");
    expect(readFileSync(saved, "utf8")).toBe(current);
  });
});

describe("the user's own set-up", () => {
  const report = 'report() { echo "seen $? ${PIPESTATUS[*]}"; }';
  it.for([
    ["a hook that was there", `PROMPT_COMMAND=report\n${LOAD.bash}`],
    ["an array of hooks", `PROMPT_COMMAND=(: report)\n${LOAD.bash}`],
    ["a hook put in front", `${LOAD.bash}\nPROMPT_COMMAND="report; $PROMPT_COMMAND"`],
    ["a hook put behind", `${LOAD.bash}\nPROMPT_COMMAND="$PROMPT_COMMAND; report"`],
  ])("works in bash with set -u, traps, a second loading and %s", async ([, rc], context) => {
    const host = await shellMachine(context, "bash", {
      rc: `set -u\n${report}\ntrap 'echo mine' INT\ntrap ': debug "$_"' DEBUG\n${rc}\n${LOAD_SAVED.bash}`,
      replies: [fenced("trap -p INT DEBUG"), "Because."],
    });
    const screen = await host.open();
    await screen.run("(exit 3) | true | (exit 4)");
    await screen.run(": word");
    await screen.run('echo "last $_"');
    screen.type(`my traps${CTRL_G}`);
    await screen.holds("trap -p INT DEBUG");
    screen.send("");
    await screen.shows(/^\[5:0\]/m);
    await screen.run("gaia-why");
    expect(screen.text()).toMatch(/seen 4 3 0 4\ntop\n\[2:4\].*last word.*'echo mine' SIGINT.*debug "\$_"' DEBUG/s);
    expect(screen.text()).not.toMatch(/unbound|bash:/);
    expect(screen.text().match(/^seen/gm)).toHaveLength(6);
    expect(host.lastRequest()).toContain("(exit 3) | true | (exit 4)");
  });

  it("sets off no ERR trap in bash, and keeps BASH_REMATCH and the news of jobs", async (context) => {
    const host = await shellMachine(context, "bash", {
      rc: `trap 'echo trapped' ERR\n${report}\nPROMPT_COMMAND=report\n${LOAD.bash}`,
    });
    const screen = await host.open();
    await screen.run("[[ abc =~ b ]] && false");
    await screen.run("echo match $BASH_REMATCH; false | true");
    await screen.run("mkfifo go; cat go &");
    host.sh(": > go");
    await expect
      .poll(() => {
        screen.send("");
        return screen.raw();
      })
      .toMatch(/Done +cat go/);
    expect(screen.raw().match(/trapped/g)).toHaveLength(1);
    expect(screen.raw()).toMatch(/match b\s+seen 0 1 0/);
  });

  it("leaves an exported PROMPT_COMMAND usable in a bash without the script", async (context) => {
    const host = await shellMachine(context, "bash", { rc: `export PROMPT_COMMAND='echo hook'\n${LOAD.bash}` });
    const screen = await host.open();
    await screen.run("echo exit | bash --norc -iu 2>&1 | sed 's/^/> /'");
    expect(screen.text()).toMatch(/sed .*\n> hook\n> .*exit/);
  });

  it("works in zsh with odd options, other hooks and a second loading", async (context) => {
    const host = await shellMachine(context, "zsh", {
      rc: `report() { echo "seen $? $pipestatus" }; precmd_functions=(report)\nsetopt no_unset sh_word_split warn_create_global\n${LOAD.zsh}\n${LOAD_SAVED.zsh}`,
      replies: ["Because."],
    });
    const screen = await host.open();
    await screen.run("(exit 3) | (exit 4)");
    await screen.run("gaia-why; echo $precmd_functions");
    expect(screen.text()).toMatch(/seen 4 3 4\ntop\n\[2:4\].*Because.\n__gaia_bash_after_command report\n/s);
    expect(screen.text()).not.toMatch(/not set|globally/);
  });
});

it.for(SHELLS)("in %s the warning stays on the screen after a sentence that wraps", async (shell, context) => {
  const host = await shellMachine(context, shell, { replies: [fenced("rm café")] });
  const screen = await host.open();
  await screen.run("echo before");
  screen.type(`delete ${"the one file and ".repeat(15)}no other${CTRL_G}`);
  await screen.holds("rm café");
  screen.type("s");
  await screen.holds("rm cafés");
  expect(screen.text()).toMatch(/^before$.*^Warning: Destructive: rm deletes files for good\.$/ms);
});
