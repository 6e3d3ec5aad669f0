import { readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, needs, needsPrograms, withoutContext } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { eventsOf, inShell } from "./shell.ts";

const asked = ({ lemonade }) =>
  withoutContext(lemonade.chats.at(-1).messages.findLast(({ role }) => role === "user").content);
const LOG = Array.from({ length: 4000 }, (_, n) => `größe ${n}\n`).join("");
const SAVED = /saved in (\S+?\.txt)/;

describe("input that is late", () => {
  it.for([["-p"], [], ["--json-events"]])("fails a run that began without it, with %j", async (flags) => {
    const { start, lemonade } = await machine({ replies: [{ finish: "never" }] });
    const { child, ended } = start([...flags, "q"], { stdin: null });
    await expect.poll(() => lemonade.chats.length).toBe(1);
    child.stdin.end("the log");
    const { code, stdout, stderr } = await ended;
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("Input arrived on stdin after")]);
  });

  it("is no fault if stdin merely closes", async () => {
    const host = await machine({
      replies: async () => {
        await new Promise((resolve) => running.child.stdin.end(resolve));
        return "ok";
      },
    });
    const running = host.start(["-p", "q"], { stdin: null });
    expect(await running.ended).toMatchObject({ code: 0, stdout: "ok\n" });
  });

  it("is used when the parent writes it to a pipe", async () => {
    const host = await machine({ replies: ["ok"] });
    const script = `mkfifo in; "$@" -p q <in 2>err & exec 3>in; until grep -q Reading err; do sleep 0.1; done; echo late >&3; exec 3>&-; wait $!`;
    expect([(await inShell(host, script)).code, asked(host)]).toEqual([0, "q\n\n<stdin>\nlate\n</stdin>"]);
  });

  it("is waited for in a pipeline past the limit at which a parent's silent pipe fails", async (context) => {
    needs(context, process.platform === "linux", "the two are told apart through /proc");
    const host = await machine({ replies: () => "ok" });
    const { stdout, stderr } = await inShell(
      host,
      `{ until [ -e over ]; do sleep 0.2; done; sleep 1; echo slow; } | "$@" -p first 2>err &
      until grep -qs Reading err; do sleep 0.1; done
      mkfifo in; exec 3<>in
      "$@" --json-events q <in 3>&- >/dev/null & events=$!
      "$@" -p second <in 3>&-; echo "silent $?"; wait $events; echo "events $?"; touch over; wait`,
    );
    expect([stdout, stderr]).toEqual([
      "silent 1\nevents 0\nok\n",
      expect.stringContaining("sent nothing for 30 seconds"),
    ]);
    expect(asked(host)).toBe("first\n\n<stdin>\nslow\n</stdin>");
  }, 120_000);
});

describe("piped bytes", () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  it.for([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n"), /carriage return \(\\r\) before each/],
    ["one CR", (text) => text.replace("\n", "\r\n"), /1 carriage return .*größe 0\r\n/s],
    ["a BOM", (text) => `\uFEFF${text}`, /UTF-8 byte order mark/],
    ["UTF-16 with CRLF", (text) => utf16(text.replaceAll("\n", "\r\n")), /UTF-16.*carriage return/],
    ["big-endian UTF-16", (text) => utf16(text).swap16(), /UTF-16/],
    ["Latin-1", (text) => Buffer.from(text, "latin1"), /not valid UTF-8/],
  ])("with %s are described, small or large", async ([, save, note]) => {
    const host = await machine({ replies: () => "ok" });
    for (const text of ["größe 0\ngröße 3999\n", LOG]) {
      await host.run(["-p", "why?"], { stdin: save(text) });
      expect(asked(host)).toMatch(note);
      expect(asked(host)).toMatch(/\ngr..e 3999\n<\/stdin>$/);
      expect(asked(host)).not.toContain("\0");
    }
    expect(readFileSync(SAVED.exec(asked(host))[1])).toEqual(Buffer.from(save(LOG)));
  });

  it("that are the query are described where they cannot be decoded", async () => {
    const host = await machine({ replies: ["ok"] });
    await host.run(["-p"], { stdin: Buffer.from("what is in café.txt?\n", "latin1") });
    expect(asked(host)).toMatch(/^what is in caf\uFFFD\.txt\?\n\n.*not valid UTF-8/);
  });

  it("are saved if binary, refused beyond 256 MiB, and joined to a query for events too", async () => {
    const host = await machine({ replies: () => "ok" });
    await inShell(host, `seq 500 | gzip | "$@" -p what`);
    expect(asked(host)).toMatch(/bytes of binary data, saved in/);
    await inShell(host, `echo log | "$@" --json-events why`);
    expect(asked(host)).toBe("why\n\n<stdin>\nlog\n</stdin>");
    expect(await inShell(host, `yes | "$@" -p what`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("256 MiB"),
    });
    expect(await inShell(host, `"$@" -p what < .`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("directory"),
    });
  });

  /** A model that reads the saved input, and answers with what it got. */
  const reading = ({ messages }) =>
    messages.at(-1).role === "tool"
      ? messages.at(-1).content.slice(0, 40)
      : calling("file_read", { path: SAVED.exec(JSON.stringify(messages))[1] });
  const READ = { code: 0, stdout: expect.stringContaining("größe 0") };

  it("that were saved are read unasked, also after --continue", async () => {
    const { run } = await machine({ replies: reading });
    expect(await run(["-p", "why?"], { stdin: LOG })).toMatchObject(READ);
    expect(await run(["-cp", "again"])).toMatchObject(READ);
  });

  it("that were saved are read in the sandbox", async (context) => {
    needsPrograms(context, "bwrap");
    expect(await (await machine({ replies: reading })).run(["-p", "--sandbox", "why?"], { stdin: LOG })).toMatchObject(
      READ,
    );
  });

  it("are read from the temporary folder where the home cannot hold them", async () => {
    const host = await machine({ replies: reading });
    host.sh("touch ~/.gaia");
    expect(await host.run(["-p", "why?"], { stdin: LOG })).toMatchObject(READ);
    expect(asked(host)).toContain(join(host.env.TMPDIR, "gaia"));
  });
});

describe("lines of stdin", () => {
  it.for(["", "--json-events", "--tui"])("are refused when one never ends, with %j", async (flag) => {
    const host = await machine({ replies: () => "ok" });
    const { code, stderr } = await inShell(
      host,
      `tr '\\0' x < /dev/zero | NODE_OPTIONS=--max-old-space-size=128 "$@" ${flag}`,
    );
    expect([code, stderr]).toEqual([1, expect.stringContaining("over the limit of 1 MiB")]);
  });

  it("are answered up to an endless one, which approves nothing", async () => {
    const host = await machine({ replies: [calling("bash_execute", { command: "touch m" }), "Answered."] });
    const { code, stdout, stderr } = await inShell(host, `{ echo go; tr '\\0' y < /dev/zero; } | "$@"`);
    expect([code, stdout, stderr.includes("1 MiB"), host.sh("ls")]).toEqual([1, "Answered.\n", true, ""]);
  });

  it.for(["--no-tui", "--json-events"])("are not run with other bytes than they hold, with %s", async (flag) => {
    const { run, sh } = await machine();
    const { code, stderr } = await run([flag], { stdin: Buffer.from("/run touch a\n/run touch café\n", "latin1") });
    expect([code, stderr, sh("ls")]).toEqual([1, expect.stringContaining("not valid UTF-8"), "a\n"]);
  });

  it("may have a BOM and any line end, and UTF-16 is named", async () => {
    const { run } = await machine();
    expect((await run([], { stdin: "\uFEFF/run echo a\r\n/run echo b\r/run echo c" })).stdout).toBe("a\nb\nc\n");
    const { code, stdout } = await run(["--json-events"], { stdin: Buffer.from("\uFEFFhi\n", "utf16le") });
    expect([code, eventsOf(stdout)[0]]).toMatchObject([
      1,
      { type: "agent_error", content: expect.stringContaining("UTF-16") },
    ]);
  });
});
