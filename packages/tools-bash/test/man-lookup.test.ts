import { delimiter, join } from "node:path";
import { ToolRegistry } from "@gaia/core";
import { cleanEnvironment, needs, needsPrograms, sh, tempFolder, testToolbelt, testWorkspace } from "@gaia/test-kit";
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

/** A script that leaves a mark in `log`, and says all that could pass for a promise to heed --help. */
const marking = (log: string) =>
  `#!/bin/sh\n# usage: takes --help, through argparse\necho "$0" >> '${log}'\necho Usage: x\n`;

test("no program of the project's or the user's is run, whatever its name or text", async () => {
  const log = join(tempFolder({ log: "" }), "log");
  const names = ["zz-tool", "jq", "yq", "bash", "man", "nroff", "tbl", "preconv", "col", "cat", "less"];
  const programs = (folder: string) => Object.fromEntries(names.map((name) => [`${folder}/${name}`, marking(log)]));
  const HOME = tempFolder({ ...programs("bin"), ...programs(".local/pipx/bin") });
  const [root, elsewhere] = [tempFolder(programs("bin")), tempFolder(programs("."))];
  sh(HOME, `chmod -R +x . '${root}' '${elsewhere}'; cp /bin/echo bin/zz-compiled; ln -s /bin/echo bin/helm`);
  const folders = [join(root, "bin"), "bin", elsewhere, join(HOME, "bin"), join(HOME, ".local/pipx/bin")];
  const env = cleanEnvironment({ HOME, PATH: [...folders, "/usr/bin", "/bin"].join(delimiter) });
  const registry = new ToolRegistry({ tools: scriptTools(), workspace: await testWorkspace(root, env, [elsewhere]) });
  const lookUp = (command: string) => registry.call("man_lookup", { command }, { approved: true });

  for (const command of ["zz-tool", "zz-compiled", "bin/zz-tool", `${HOME}/bin/jq`, "ls; jq", "$(jq)", "-Pjq"]) {
    expect((await lookUp(command)).ok, command).toBe(false);
  }
  expect((await lookUp("helm")).data.content).not.toBe("--help");
  for (const command of [...names, "ls", "cd"]) await lookUp(command);
  expect(sh(root, `cat '${log}'`)).toBe("");
});

test("neither the user's settings nor a project's pages steer man", async (context) => {
  needsPrograms(context, "man");
  const log = join(tempFolder({ log: "" }), "log");
  const root = tempFolder({ mark: marking(log), "man/man1/zz-own.1": page("zz-own"), "bin/x": "" });
  const mark = join(root, "mark");
  const settings = ["pager", "cat", "nroff", "tbl", "col"].map((name) => `DEFINE ${name} ${mark}\n`).join("");
  const HOME = tempFolder({ ".manpath": `${settings}MANDATORY_MANPATH ${root}/man\n` });
  const pages = tempFolder({ "man1/fruit.1": `${page("fruit")}.sy ${mark}\n.pso ${mark}\n` });
  sh(root, `chmod +x mark; ln -s "$PWD/man/man1/zz-own.1" '${pages}/man1/zz-linked.1'`);
  const env = cleanEnvironment({
    ...{ HOME, PATH: `${root}/bin:${process.env.PATH}`, MANPATH: `${root}/man:man:${pages}` },
    ...{ PAGER: mark, MANPAGER: mark, MANOPT: `-P ${mark}`, MANROFFOPT: "-U", GROFF_BIN_PATH: root },
  });
  const registry = new ToolRegistry({ tools: scriptTools(), workspace: await testWorkspace(root, env, [pages]) });
  const lookUp = (command: string) => registry.call("man_lookup", { command });
  expect((await lookUp("fruit")).text).toContain("sorts fruit");
  expect([(await lookUp("zz-own")).ok, (await lookUp("zz-linked")).ok]).toEqual([false, false]);
  expect(sh(root, `cat '${log}'`)).toBe("");
});

test("a well-known system program is asked for --help where there is no man", async (context) => {
  needs(context, process.platform === "linux", "only GNU and BusyBox programs know --help");
  const PATH = tempFolder();
  sh(PATH, 'ln -s "$(PATH=/usr/bin:/bin command -v ls)" .');
  const { call } = await testToolbelt(scriptTools(), { env: { PATH }, readable: [PATH] });
  const { data } = await call("man_lookup", { command: "ls destroy", query: "-a" });
  expect(data).toMatchObject({ source: "--help", content: expect.stringMatching(/^-a\b/) });
});
