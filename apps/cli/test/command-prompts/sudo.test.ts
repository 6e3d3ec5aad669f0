import { statSync } from "node:fs";
import { join } from "node:path";
import { machine, needsPrograms, processesMatching, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { isWarmUp, KEY, openScreen, running, tuiMachine } from "../tui/screen.ts";
import { asSudoUser, lastResult, loginAsSudoUser, PASSWORD, placesWith } from "./kit.ts";

const ASKS = "[sudo] password for tester:";
const WRONG = "wr0ng staple";
const COMMANDS = ["sudo touch made kept; sudo id -u", "sudo rm -i kept; ls", "sudo -k; sudo touch never"];
/** Runs the commands one to a turn. */
const replies = (chat) => {
  if (isWarmUp(chat)) return ".";
  const done = chat.messages.filter(({ role }) => role === "tool").length;
  return chat.messages.at(-1).role === "tool" ? `Over ${done}.` : running(COMMANDS[done]);
};

describe("real sudo", () => {
  it.for(["here", "over ssh"])("gets its password in the TUI, %s", async (where, context) => {
    if (where !== "here") needsPrograms(context, "script");
    const host = where === "here" ? await machine({ replies }) : await withTarget(context, "ssh", { replies });

    if (where !== "here") loginAsSudoUser(context, host);
    const script = where === "here" ? asSudoUser(context, host) : undefined;
    const screen = openScreen(host, { args: [...(host.flag ?? []), "--yes", "--debug"], script, rows: 40 });
    await screen.idle();

    screen.send("go");
    await screen.asks(ASKS, "enter send");
    expect(screen.text()).toContain(
      where === "here" ? "A command on this machine" : "A command on test-host (ssh) asks",
    );
    expect(screen.text()).toContain(`$ ${COMMANDS[0]}`);
    screen.type(WRONG);
    await screen.shows(`› ${"*".repeat(WRONG.length)}`);
    screen.type(KEY.enter);
    await screen.asks(/│ Sorry, try again\.[\s│]+\[sudo\] password/, "enter send");
    screen.send(PASSWORD);
    await screen.shows("Over 1.");
    expect(lastResult(host)).toMatch(/^0\n.*The user answered/s);
    expect(statSync(join(host.folder ?? host.root, "made")).uid).toBe(0);

    // The password is remembered, and this question comes from behind a terminal of sudo's own.
    await screen.idle();
    screen.send("on");
    await screen.asks(/│ rm: remove regular empty file 'kept'\?/, "enter send");
    screen.type("y");
    await screen.shows("› y");
    screen.type(KEY.enter);
    await screen.shows("Over 2.");
    expect(lastResult(host)).toMatch(/^made\n\[stderr\]/);

    await screen.idle();
    screen.send("/run -i sudo sh -c 'echo I am $(id -un); read x'");
    await screen.shows("I am root");
    screen.type(KEY.enter);
    await screen.shows("Over 2.");

    await screen.idle();
    screen.send("last");
    await screen.asks(/│ \[sudo\] password/, "enter send");
    screen.type(KEY.ctrl("c"));
    await screen.shows("Over 3.");
    expect(lastResult(host)).toContain("the user refused");
    await screen.idle();
    screen.send("/exit");
    expect(await screen.ended).toBe(0);
    expect([...placesWith(PASSWORD, host), ...placesWith(WRONG, host)]).toEqual([]);
    expect(placesWith("sudo touch never", host).length).toBeGreaterThan(2);
    expect(screen.raw()).not.toMatch(/horse|staple/);
  });

  it.for([
    ["the line console", ["--no-tui"]],
    ["a single query", ["go"]],
  ])("gets its password in %s", async ([name, args], context) => {
    const host = await tuiMachine({ replies: [running("sudo id -u"), "Over."] });
    const screen = openScreen(host, {
      args: [...args, "--yes", "--debug"],
      script: asSudoUser(context, host),
      columns: 120,
    });
    if (name === "the line console") {
      await screen.shows(/^>/m);
      screen.send("go");
    }
    // A user starts to type as soon as they see the prompt anywhere.
    await screen.shows(ASKS);
    expect(screen.text()).toMatch(/A command on this machine \(.*\) asks: sudo id -u/);
    screen.send(PASSWORD);
    await screen.shows(/^Over\./m);
    if (name === "the line console") screen.send("/exit");
    expect(await screen.ended).toBe(0);
    expect(lastResult(host)).toMatch(/^0\n/);
    expect(placesWith(PASSWORD, host)).toEqual([]);
    expect(screen.raw()).not.toContain("horse");
  });

  it.for(["here", "over ssh"])(
    "fails under --print, even at a terminal, and the model is told why: %s",
    async (where, context) => {
      const options = { replies: [running("sudo id -u"), "Over."] };
      const host = where === "here" ? await tuiMachine(options) : await withTarget(context, "ssh", options);
      if (where !== "here") loginAsSudoUser(context, host);
      const script = where === "here" ? asSudoUser(context, host) : undefined;
      await openScreen(host, { args: [...(host.flag ?? []), "--yes", "--print", "go"], script }).ended;
      expect(lastResult(host)).toMatch(/asked for a password.*nobody is here to answer.*exit code 1/s);
    },
  );
});

describe("a command that runs as root", () => {
  it.for(["here", "over ssh"])("is ended when the user cancels or refuses, %s", async (where, context) => {
    const host = where === "here" ? await tuiMachine() : await withTarget(context, "ssh", { replies });
    if (where !== "here") loginAsSudoUser(context, host);
    const script = where === "here" ? asSudoUser(context, host) : undefined;
    const screen = openScreen(host, { args: host.flag, script, rows: 40 });
    const sleep = `sleep 600.${process.pid}`;
    const sleepers = () => processesMatching(sleep).filter((line) => line.startsWith("sleep"));
    await screen.idle();
    screen.send(`/run sudo ${sleep}`);
    await screen.asks(ASKS, "enter send");
    screen.send(PASSWORD);
    await expect.poll(sleepers).toHaveLength(1);
    screen.type(KEY.esc);
    await screen.shows("cancelled");
    await screen.idle();
    expect(processesMatching(sleep)).toEqual([]);

    screen.send(`/run sudo bash -c 'read -p "Go on? " x; ${sleep}'`);
    await screen.asks(/│ Go on\?/, "enter send");
    screen.type(KEY.esc);
    await screen.shows("not answered");
    expect(processesMatching(sleep)).toEqual([]);
  });
});
