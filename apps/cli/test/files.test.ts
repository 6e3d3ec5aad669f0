import { calling, machine, needsPrograms, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, vi } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, n) => `row ${n};\n`).join("");

/** A machine whose model makes these calls, one in each step. */
async function modelCalling(calls, options = {}) {
  const host = await machine({ ...options, replies: (_, n) => (calls[n] ? calling(...calls[n]) : "Done.") });
  const results = () =>
    host.lemonade.chats.at(-1).messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  return { ...host, results };
}

describe("the file tools, in a model's hands", () => {
  it("lose nothing to an unread file, a placeholder or a look-alike name", async () => {
    const { run, sh, results } = await modelCalling(
      [
        ["file_write", { path: "a.txt", content: "new\n" }],
        ["file_read", { path: "a.txt" }],
        ["file_write", { path: "a.txt", content: "row 0;\n# ... rest of the file unchanged ...\n" }],
        ["file_write", { path: "a.txt", content: "row 0;\n" }],
        ["file_write", { path: "my notes.txt", content: "twin\n" }],
        ["file_read", { path: "my notes.txt" }],
      ],
      { files: { "a.txt": rows(61), "my\u00a0notes.txt": "mine\n" } },
    );
    await run(["-y", "-p", "go"]);
    expect(results()).toEqual([
      expect.stringContaining("you have not read"),
      rows(61).trimEnd(),
      expect.stringContaining("is a placeholder"),
      expect.stringContaining("60 lines removed"),
      expect.stringContaining("U+00A0"),
      expect.stringMatching(/^mine\n/),
    ]);
    expect(sh("cat *")).toBe("row 0;\nmine\n");
  });

  it("remember after a restart which lines were not read", async () => {
    const replies = [
      calling("file_read", { path: "a.txt", end_line: 5 }),
      "Read.",
      calling("file_write", { path: "a.txt", content: "new\n" }),
      "Done.",
    ];
    const { run, sh, lemonade } = await machine({ files: { "a.txt": rows(61) }, replies });
    await run(["-y"], { stdin: "read\n" });
    await run(["-y", "-c", "write"]);
    expect(lemonade.chats.at(-1).messages.at(-1).content).toContain("lines 6-61");
    expect(sh("cat a.txt")).toBe(rows(61));
  });

  it("find a tracked file that is ignored and a log with a NUL, and name a linked folder", async () => {
    const search = ["file_search", { pattern: "*", path: "app", content_pattern: "hit" }];
    const files = { ".gitignore": "*.gen\n", "app/a.gen": "hit\n", "app/b.log": "start\0\nhit\n", "lib/c": "hit\n" };
    const { run, sh, results } = await modelCalling([search], { files });
    sh("git init -q; git add -f app/a.gen; ln -s ../lib app/lib");
    await run(["-p", "go"]);
    expect(results()[0]).toMatch(/^app\/a\.gen:1:hit\napp\/b\.log:2:hit\n\[1 not followed.*app\/lib\//);
  });

  it("show no secret unasked", async () => {
    const { run, sh, results, lemonade } = await modelCalling(
      [
        ["file_read", { path: "~/.ssh/id_ed25519" }],
        ["file_read", { path: "/proc/self/environ" }],
        ["file_search", { pattern: "*", content_pattern: "KEY" }],
        ["file_edit", { path: ".env", old_string: "KEY =", new_string: "" }],
      ],
      { files: { ".env": "KEY=hunter2\n" }, env: { MY_KEY: "hunter2" } },
    );
    sh("mkdir ~/.ssh; echo KEY=hunter2 > ~/.ssh/id_ed25519; ln -s ~/.ssh/id_ed25519 readme");
    await run(["--allow", "write:.", "-p", "go"]);
    const denied = expect.stringContaining("denied");
    expect(results()).toEqual([denied, denied, expect.stringMatching(/left out.*: \.env, readme/), denied]);
    expect(JSON.stringify(lemonade.chats)).not.toContain("hunter2");
  });

  it("keep a Latin-1 file's bytes, ACL and extended attributes", async (context) => {
    needsPrograms(context, "setfacl", "setfattr");
    const calls = [
      ["file_read", { path: "f" }],
      ["file_edit", { path: "f", old_string: "size=4", new_string: "size=5" }],
    ];
    const { run, sh, results } = await modelCalling(calls, {
      files: { f: Buffer.from("grün\r\nsize=4\r\n", "latin1") },
    });
    const attributes = sh("chmod 600 f; setfacl -m u:1234:r f; setfattr -n user.a -v b f; getfacl -n f; getfattr -d f");
    await run(["-y", "-p", "go"]);
    expect(results()[0]).toMatch(/CRLF.*Not valid UTF-8/s);
    expect(sh("getfacl -n f; getfattr -d f; iconv -f latin1 -t utf-8 f")).toBe(`${attributes}grün\r\nsize=5\r\n`);
  });
});

/** The built REST server in a machine's folder, as a function that calls a tool. */
async function restServer(host, env = {}) {
  const { output } = host.start(["--port", "0"], { app: "server", env: { GAIA_API_KEY: "key", ...env } });
  const [url] = await vi.waitUntil(() => /http:\S+\d/.exec(output.stderr), { timeout: 30_000 });
  return async (tool, input, session) => {
    const headers = { authorization: "Bearer key", ...(session && { "x-gaia-session": session }) };
    return (await fetch(`${url}/v1/tools/${tool}`, { method: "POST", headers, body: JSON.stringify(input) })).text();
  };
}

describe("the file tools, called directly", () => {
  it.each(["by one name", "by hard links"])("land every edit that succeeds, across processes, %s", async (how) => {
    const host = await machine({ files: { f: rows(80) } });
    const other = how === "by one name" ? "f" : "twin";
    if (other === "twin") host.sh("ln f twin");
    const [one, two] = await Promise.all([
      restServer(host),
      restServer(host, { HOME: tempFolder(), TMPDIR: tempFolder() }),
    ]);
    const writers = [
      [one, "f"],
      [two, other],
      [one, "f", "a"],
      [one, "f", "b"],
    ];
    await Promise.all(
      writers.map(async ([call, path, session], writer) => {
        for (let row = writer; row < 80; row += writers.length) {
          const edit = { path, old_string: `row ${row};`, new_string: `done ${row};` };
          // A refusal is right when another writer came first.
          while ((await call("file_edit", edit, session)).includes('"stale"'))
            await call("file_read", { path }, session);
        }
      }),
    );
    expect(host.sh("cat f")).toBe(rows(80).replaceAll("row", "done"));
    expect(host.sh("ls -A")).toBe(other === "f" ? "f\n" : "f\ntwin\n");
  });

  it("run none of the project's programs", async () => {
    const host = await machine({ files: { ".gitignore": "old\n", old: "one\n" } });
    host.sh(`git init -q; git add -f old; mkdir -p node_modules/.bin bin
      for name in {node_modules/.bin,bin}/{git,chmod,cp,rg,sh}; do
        printf '#!/bin/sh\\n: > %s/ran\\n' "$HOME" > $name; chmod +x $name
      done`);
    const call = await restServer(host, { PATH: `${host.root}/node_modules/.bin:${host.root}/bin:${host.env.PATH}` });
    expect(await call("file_search", { pattern: "old", content_pattern: "one" })).toContain('"total":1');
    expect(await call("file_write", { path: "old", content: "two\n" })).toContain('"lines_removed":1');
    expect(await call("file_write", { path: "new.py", content: "#!/usr/bin/python3\n" })).toContain(
      '"executable":true',
    );
    expect(host.sh("ls ~")).not.toContain("ran");
  });
});
