import { delimiter, join } from "node:path";
import { ToolRegistry } from "@gaia/core";
import { cleanEnvironment, needsPrograms, sh, tempFolder, testToolbelt, testWorkspace } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { scriptTools } from "../src/index.ts";

const page = (name: string) => `.TH ${name} 1
.SH NAME
${name} \\- sorts fruit
.SH OPTIONS
.TP
\\fB\\-p\\fR, \\fB\\-\\-peel\\fR
Removes the skin.
.IP
Unlike \\-q, this is slow.
.TP
\\fB\\-q\\fR
Says nothing.
.TP
\\fB\\-\\-peel\\-all\\fR
Takes the pith too.
.SH EXIT STATUS
Seven for a bruised pear.
.SH NOTES
${".PP\nFiller about orchards.\n".repeat(400)}`;

describe("a man page", () => {
  test.beforeEach((context) => needsPrograms(context, "man"));
  async function lookUp(command: string, query?: string) {
    const MANPATH = tempFolder({ "man1/fruit.1": page("fruit"), "man1/fruit-wash.1": page("fruit-wash") });
    const env = { MANPATH, MANPAGER: "false", MANOPT: "--html" };
    const { call } = await testToolbelt(scriptTools(), { env, readable: [MANPATH] });
    return call("man_lookup", { command, query }, { textLimit: 2000 });
  }

  test("gives a flag's whole entry and no other", async () => {
    const entry = /^-p, --peel\s+Removes the skin\.\s+Unlike -q, this is slow\.$/;
    expect((await lookUp("fruit", "-p")).data.content).toMatch(entry);
    expect((await lookUp("fruit", "--peel")).data.content).toMatch(entry);
    expect((await lookUp("fruit -q")).data.content).toMatch(/^-q\s+Says nothing\.$/);
    expect((await lookUp("fruit", "-pq")).data.content).toMatch(/skin[\s\S]*Says nothing\.$/);
  });

  test("gives a section by its title, and paragraphs by their words", async () => {
    expect((await lookUp("fruit(1)", "exit status")).data.content).toMatch(
      /^EXIT STATUS\s+Seven for a bruised pear\.$/,
    );
    expect((await lookUp("fruit", "the pith")).data.content).toMatch(/^--peel-all\s+Takes the pith too\.$/);
  });

  test("gives its start and its sections when there is no query, or no match", async () => {
    const { text } = await lookUp("fruit wash");
    expect(text).toMatch(/^man fruit-wash:[\s\S]*sorts fruit[\s\S]*section: NAME, OPTIONS, EXIT STATUS/);
    expect(text.length).toBeLessThanOrEqual(2000);
    expect(await lookUp("fruit", "(.*")).toMatchObject({
      data: { matched: false },
      text: expect.stringContaining("does not mention"),
    });
  });
});

test("a builtin is explained by bash's help", async () => {
  const { call } = await testToolbelt(scriptTools());
  const { data } = await call("man_lookup", { command: "read", query: "-r" });
  expect(data).toMatchObject({ source: "help", content: expect.stringMatching(/^-r\s.*backslash.*$/) });
  expect((await call("man_lookup", { command: "test", query: "-nt" })).data.content).toMatch(/^FILE1 -nt FILE2/);
  expect((await call("man_lookup", { command: "test", query: "-gt" })).data.content).toContain("Arithmetic");
  expect((await call("man_lookup", { command: "[[" })).text).toContain("conditional");
});

test("--help is the last resort, and never runs a path, the project's programs or shell text", async () => {
  const log = join(tempFolder({ log: "" }), "log");
  const helpful = `#!/bin/sh\necho "$0" >> '${log}'\n[ "$*" = --help ] && printf 'Usage: x\\n  -a, --all  every one\\n      --best  the best\\n'\n`;
  const bin = tempFolder({ "zz-tool": helpful, "zz-deaf": `#!/bin/sh\necho deaf >> '${log}'\n` });
  const root = tempFolder({ "bin/zz-own": helpful });
  sh(root, `chmod +x bin/* '${bin}'/*; ln -s "$PWD/bin/zz-own" '${bin}/zz-link'`);
  const PATH = [join(root, "bin"), "bin", bin, process.env.PATH].join(delimiter);
  const workspace = await testWorkspace(root, cleanEnvironment({ PATH }));
  const registry = new ToolRegistry({ tools: scriptTools(), workspace });

  const refused = [
    "zz-own",
    "zz-link",
    "zz-deaf",
    "bin/zz-own",
    `${bin}/zz-tool`,
    "ls; zz-tool",
    "$(zz-tool)",
    "-Pzz-tool",
  ];
  for (const command of refused) expect((await registry.call("man_lookup", { command })).ok, command).toBe(false);
  expect(sh(root, `cat '${log}'`)).toBe("");
  const { data } = await registry.call("man_lookup", { command: "zz-tool destroy", query: "-a" });
  expect(data).toMatchObject({ source: "--help", content: "-a, --all  every one" });
});
