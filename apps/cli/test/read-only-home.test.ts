import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { inShell } from "./shell.ts";
import { tui } from "./tui/screen.ts";

const READ_ONLY = 'bwrap --dev-bind / / --ro-bind "$HOME" "$HOME"';

it("names a read-only home for sessions and rules, and does the work", async (context) => {
  needsPrograms(context, "bwrap");
  const write = (content) => calling("file_write", { path: "a", content });
  const host = await machine({ replies: [write("one\n"), write("two\n"), "Done."] });
  const { code, stdout, stderr } = await inShell(host, `printf 'go\\na\\n' | ${READ_ONLY} "$@"`);
  expect([code, host.sh("cat a")]).toEqual([0, "two\n"]);
  expect(stdout).toContain("Done.");
  expect(stderr).toMatch(/sessions.*read-only.*\n(.*\n)*.*rule holds for this run.*read-only/);
  expect(stderr).not.toContain("no such file");
});

it("names it for piped input, which is still used", async (context) => {
  needsPrograms(context, "bwrap");
  const host = await machine({ replies: ["ok"] });
  expect(await inShell(host, `seq 20000 | ${READ_ONLY} "$@" -p why`)).toEqual({
    code: 0,
    stdout: "ok\n",
    stderr: expect.stringMatching(/piped input.*read-only/),
  });
});

it("names it for the input history", async (context) => {
  needsPrograms(context, "bwrap");
  const screen = await tui({ script: `${READ_ONLY} "$@"`, columns: 200, replies: ["Hello."] });
  screen.send("hi");
  await screen.shows(/history is not being saved: the file system is read-only[\s\S]*Hello\./);
});

it("resumes a session from it, unsaved", async (context) => {
  needsPrograms(context, "bwrap");
  const host = await machine({ replies: ["First.", "Second."] });
  await host.run(["-p", "one"]);
  expect(await inShell(host, `${READ_ONLY} "$@" -cp two`)).toEqual({
    code: 0,
    stdout: "Second.\n",
    stderr: expect.stringMatching(/read-only.*will not be saved/),
  });
  expect(JSON.stringify(host.lemonade.chats[1].messages)).toContain("First.");
});

it("says that a home is missing, and why it cannot be made", async (context) => {
  needsPrograms(context, "bwrap");
  const { code, stderr } = await inShell(
    await machine({ replies: ["ok"] }),
    `${READ_ONLY} env HOME="$HOME/gone" "$@" -p q`,
  );
  expect([code, stderr]).toEqual([0, expect.stringMatching(/home folder \S+\/gone is missing.*read-only/)]);
});

it("names a home with no room", async (context) => {
  needsPrograms(context, "bwrap");
  const full = `bwrap --dev-bind / / --size 4096 --tmpfs "$HOME" sh -c 'head -c 4096 /dev/zero > ~/big; "$@" -p q' sh "$@"`;
  expect(await inShell(await machine({ replies: ["ok"] }), full)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("the disk is full"),
  });
});
