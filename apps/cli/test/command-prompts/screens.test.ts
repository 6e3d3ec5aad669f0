import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { machine, needsPrograms, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { gate, KEY, openScreen, running, tui, turns } from "../tui/screen.ts";
import { lastResult, placesWith } from "./kit.ts";

const ASK_NAME = `read -p 'Name: ' name; echo "hello $name, \${#name}"`;

describe("a question from a command", () => {
  it("in the TUI leaves a half-typed message alone, and shows an answer that goes nowhere else", async () => {
    const { opened, open } = gate();
    const screen = await tui({ args: ["--yes"], replies: [{ ...running(ASK_NAME), gate: opened }, "Over."] });
    screen.send("go");
    await expect.poll(() => turns(screen.host).length).toBe(1);
    screen.type("and then");
    await screen.shows("› and then");
    open();
    await screen.asks(/│ Name:/, "enter send");
    screen.type("Rumpelstiltskin");
    await screen.shows("› Rumpelstiltskin");
    screen.type(KEY.enter);
    await screen.shows("Over.");
    await screen.shows(/^› and then$/m);
    expect(screen.text()).not.toContain("The user answered");
    expect(lastResult(screen.host)).toContain("hello [typed by the user], 15");
    expect(placesWith("Rumpel", screen.host)).toEqual([]);
  });

  it("in the TUI keeps the rest of a password out of the input when the command stops waiting", async () => {
    const screen = await tui();
    screen.send("/run (read -sp 'PIN: ' </dev/tty) & until [ -e go ]; do sleep 0.05; done; kill $!");
    await screen.asks(/│ PIN:/, "enter send");
    screen.type("first");
    await screen.shows("› *****");
    screen.host.sh("touch go");
    await screen.shows("has stopped waiting");
    screen.send("half");
    await screen.idle();
    expect([screen.text().includes("half"), turns(screen.host), placesWith("half", screen.host)]).toEqual([
      false,
      [],
      [],
    ]);
  });

  it("in the line console leaves a half-typed message alone, and esc refuses", async () => {
    const { opened, open } = gate();
    const replies = [{ ...running(ASK_NAME), gate: opened }, running("rm -i kept"), "Over."];
    const host = await machine({ replies, files: { kept: "" } });
    const screen = openScreen(host, { args: ["--no-tui", "--yes"], columns: 120, rows: 40 });
    await screen.shows(/^>/m);
    screen.send("go");
    await expect.poll(() => host.lemonade.chats.length).toBe(1);
    screen.type("and then");
    open();
    await screen.shows("│ Name:");
    screen.send("Rumpelstiltskin");
    await screen.shows("│ rm: remove");
    expect(lastResult(host)).toContain("hello [typed by the user], 15");
    screen.type(KEY.esc);
    await screen.shows(/Over\.\n+> and then/);
    expect(lastResult(host)).toContain("the user refused");
    expect([existsSync(join(host.root, "kept")), placesWith("Rumpel", host)]).toEqual([true, []]);
  });

  it("is asked without a prompt if the user typed the command", async () => {
    const screen = await tui();
    screen.send("/run wc -c");
    await screen.asks("It is waiting for input.", "enter send");
    screen.type(KEY.ctrl("d"));
    await screen.shows("exit 0");
  });

  it("can be answered in a single query whose stdin is a pipe", async () => {
    const host = await machine({ replies: [running(ASK_NAME), "Over."] });
    const screen = openScreen(host, { args: ["--yes", "go"], script: 'echo data | "$@"' });
    await screen.shows("│ Name:");
    screen.send("Bo");
    expect(await screen.ended).toBe(0);
    expect(lastResult(host)).toContain(", 2");
  });
});

describe("/run -i", () => {
  it.for([
    ["the TUI", "here", []],
    ["the line console", "here", ["--no-tui"]],
    ["the TUI", "over ssh", []],
  ])("hands the screen of %s to vi %s, and takes it back", async ([_, where, args], context) => {
    needsPrograms(context, "vi", "script");
    const replies = () => "Noted.";
    const host = where === "here" ? await machine({ replies }) : await withTarget(context, "ssh", { replies });
    const screen = openScreen(host, { args: [...(host.flag ?? []), ...args] });
    const ready = () => (args.length > 0 ? screen.shows(/^>\s*$(?![\s\S]*\S)/m) : screen.idle());
    await ready();
    screen.send("/run mkdir sub; cd sub; name=notes; echo earlier$((6*7))");
    await screen.shows("earlier42");
    await ready();

    screen.send(`/run -i vi -u NONE -n "$name"; echo "$TERM, $(stty size)"; read x; exit 3`);
    await screen.shows(/^~\n~\n"notes"/m);
    screen.resize(100, 30);
    await expect.poll(() => screen.lines()[28]).toBe("~");
    screen.type("ionly for my eyes");
    await screen.shows("only for my eyes");
    // Longer than the status line takes to be drawn again.
    await screen.typeSlowly(`${KEY.esc}0$0$0$`);
    expect(screen.lines()[0]).toBe("only for my eyes");
    screen.type("ZZ");
    await screen.shows("xterm-256color, 30 100");
    screen.type(KEY.enter);
    await screen.shows(/earlier42.*exit 3$/ms);
    await ready();
    expect(readFileSync(join(host.folder ?? host.root, "sub/notes"), "utf8")).toBe("only for my eyes\n");

    screen.send('/run echo "$TERM $PAGER $name"');
    await screen.shows("dumb cat notes");
    await ready();
    screen.send("what did I do?");
    await screen.shows("Noted.");
    const sent = JSON.stringify(host.lemonade.chats);
    expect(sent).toMatch(/vi -u NONE.*exit code 3/);
    expect(sent).not.toMatch(/my eyes|30 100/);
  });

  it("gives ctrl-c to the program, and stops one that will not quit on three times ctrl-]", async () => {
    const screen = await tui();
    screen.send("/run -i echo sleeping$((6*7)); sleep 600");
    await screen.shows("sleeping42");
    screen.type(KEY.ctrl("c"));
    await screen.shows("exit 130");
    await screen.idle();
    screen.send("/run -i stty raw; echo deaf$((6*7)); sleep 600");
    await screen.shows("deaf42");
    screen.type(KEY.ctrl("]").repeat(3));
    await screen.shows("cancelled");
    expect(screen.text()).toContain("exit 130");
  });

  it("is implied for top, which fails at once when the model runs it", async (context) => {
    needsPrograms(context, "top");
    const screen = await tui({ args: ["--yes"], replies: [running("top"), "Over."] });
    screen.send("!top");
    await screen.shows(/^top - /);
    screen.type("q");
    await screen.shows("exit 0");
    await screen.idle();
    screen.send("go");
    await screen.shows("Over.");
    expect(lastResult(screen.host)).toMatch(/tty.*exit code 1/s);
  });

  it("says why it cannot, with no terminal here or on the target", async (context) => {
    const piped = await (await machine()).run(["/run -i touch made"]);
    expect([piped.code, piped.stderr]).toEqual([1, expect.stringContaining("no terminal to hand over")]);
    const host = await withTarget(context, "container");
    const screen = openScreen(host, { args: [...host.flag, "/run -i touch made"], columns: 200 });
    expect(await screen.ended).toBe(1);
    expect(screen.text()).toMatch(/no terminal on test-box \(container\).*script.*Nothing was run/s);
    expect(existsSync(host.at("/app/made"))).toBe(false);
  });
});
