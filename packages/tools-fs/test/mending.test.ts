import { describe, expect, it } from "vitest";
import { fsBelt } from "./belt.ts";

const raw = String.raw;

/** Calls are the model's: they are approved one by one, and the diffs shown are kept. */
async function modelBelt(files: Record<string, string> = {}) {
  const diffs: string[] = [];
  const approve = async ({ intent }) => ({ allow: diffs.push(intent.diff) > 0 });
  return { ...(await fsBelt(files, { approve })), diffs };
}

describe("an object or a list for text", () => {
  it.for([
    ["c.json", { port: 80 }, '{\n  "port": 80\n}\n'],
    ["c.json", ["a", "b"], '[\n  "a",\n  "b"\n]\n'],
    ["c.json", ["{", '"a": 1', "}"], '{\n"a": 1\n}\n'],
    ["c.json", [], "[]\n"],
    ["c.jsonl", [{ a: 1 }, { a: 2 }], '{"a":1}\n{"a":2}\n'],
    ["a.sh", ["#!/bin/sh", "", "echo hi"], "#!/bin/sh\n\necho hi\n"],
  ])("is written to %s from %j", async ([path, content, meant]) => {
    const { write, text } = await modelBelt();
    await write(path, content);
    expect(text(path)).toBe(meant);
  });

  it("is refused when parsing has rounded a number", async () => {
    const { write } = await modelBelt();
    expect((await write("c.json", JSON.parse('{"id":12345678901234567891}'))).data.code).toBe("invalid_arguments");
  });

  it("is lines in an edit, unless it replaces a list", async () => {
    const { edit, text } = await modelBelt({ "a.py": 'a = 1\nb = ["x"]\n' });
    await edit("a.py", '["x"]', ["x", "y"]);
    await edit("a.py", ["a = 1", "b ="], ["a = 2", "c ="]);
    expect(text("a.py")).toBe('a = 2\nc = ["x","y"]\n');
  });
});

describe("file_write of escaped text", () => {
  it.for([
    [raw`#!/bin/bash\nset -eu\necho hi\n`, "#!/bin/bash\nset -eu\necho hi\n"],
    [raw`#!/bin/sh\n# don't\nif :; then\n\techo "hi"\nfi`, '#!/bin/sh\n# don\'t\nif :; then\n\techo "hi"\nfi'],
    [raw`#!/bin/sh\nprintf '%s\\n' \"$1\"\n`, "#!/bin/sh\nprintf '%s\\n' \"$1\"\n"],
  ])("mends %s before approval", async ([content, meant]) => {
    const { write, text, diffs } = await modelBelt();
    expect((await write("run", content)).text).toContain("escaped twice");
    expect(text("run")).toBe(meant);
    expect(diffs[0]).toContain(`+${meant.split("\n")[1]}\n`);
  });

  it.for([
    ["a.sh", raw`#!/bin/sh\nprintf 'a\n'\n`, "escaped twice"],
    ["a.sh", raw`#!/bin/sh\ngrep '\bx\t' f\n`, "escaped twice"],
    ["a.sh", raw`# Lists\nls`, "escaped twice"],
    ["a.py", raw`import os\nprint("a")\n`, "escaped twice"],
    ["a.json", raw`{\n  \"a\": 1\n}`, "escaped twice"],
    ["a.md", raw`It's one.\nIt's two.`, "end content with a real line break"],
    ["a.sh", "true &amp;&amp; echo hi &gt; f\n", "& for &amp;, > for &gt;"],
    ["run", raw`#!/bin/sh\necho hi &gt; f\n`, "> for &gt;"],
  ])("refuses %s with %s", async ([path, content, cause]) => {
    const { write, sh, diffs } = await modelBelt();
    expect((await write(path, content)).text).toContain(cause);
    expect([sh("ls"), diffs]).toEqual(["", []]);
  });

  it.for([
    ["a.sh", raw`printf 'a\nb\n'`],
    ["a.sh", "#!/bin/sh\nprintf 'a\\n'\nsed 's/>/\\&gt;/'\ncat <<EOF\n&lt;p&gt;\nEOF\n"],
    ["a.json", raw`{"text":"a\nb\n"}`],
    ["a.txt", raw`C:\new\notes`],
    ["a.txt", raw`End lines with \n here.`],
    ["a.tex", raw`\begin{x}\newline\noindent`],
    ["a.sed", raw`s/,/\n/g`],
    [".env", "KEY=a\\nb\\n\n"],
    ["a.html", "<p>a &gt; b &amp;&amp; c</p>"],
  ])("leaves %s with %j alone", async ([path, content]) => {
    const { write, text } = await modelBelt();
    await write(path, content);
    expect(text(path)).toBe(content);
  });

  it("takes a direct call as written", async () => {
    const { write, edit, text } = await fsBelt();
    await write("a.sh", raw`#!/bin/sh\necho &gt; x`);
    await edit("a.sh", "x", raw`y\nz`);
    expect(text("a.sh")).toBe(raw`#!/bin/sh\necho &gt; y\nz`);
  });
});

describe("file_edit of escaped text", () => {
  const script = '#!/bin/sh\nset -e\necho "one" > f\nprintf "two"\n';

  it.for([
    [raw`set -e\necho`, raw`set -eu\n\necho`, "set -e\necho", "set -eu\n\necho"],
    [raw`echo \"one\"`, raw`echo \"1\"`, '"one"', '"1"'],
    ["two", raw`two\nthree\n`, "two", raw`two\nthree\n`],
    ["one", "1 &gt; 0", "one", "1 &gt; 0"],
  ])("replaces %s with %s as meant", async ([old, fresh, from, to]) => {
    const { edit, text } = await modelBelt({ "a.sh": script });
    await edit("a.sh", old, fresh);
    expect(text("a.sh")).toBe(script.replace(from, to));
  });

  it.for([
    ["a.sh", "set -e", raw`set -e\nset -u`, "escaped twice"],
    ["a.sh", raw`set -e\necho`, raw`printf 'a\n'\necho`, "escaped twice"],
    ["a.sh", "> f", "&gt;&gt; f", "> for &gt;"],
    ["a.sh", '"one" &gt; f', "1", "HTML entities"],
    ["a.yml", "a: 1", raw`a: 1\nb: 2`, "escaped twice"],
  ])("refuses in %s to replace %s with %s", async ([path, old, fresh, cause]) => {
    const { edit, diffs } = await modelBelt({ "a.sh": script, "a.yml": "a: 1\n" });
    expect((await edit(path, old, fresh)).text).toContain(cause);
    expect(diffs).toEqual([]);
  });
});
