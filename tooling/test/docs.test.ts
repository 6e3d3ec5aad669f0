import { execFile, execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { codeBlocks } from "@gaia/core";
import { APPS, calling, machine, needsPrograms, quoted, SSHD, startSshd, tempFolder, withTarget } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished, vi } from "vitest";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const read = (page) => readFileSync(join(repository, page), "utf8");
const examples = (page, language) =>
  codeBlocks(read(page))
    .filter((block) => block.language === language)
    .map((block) => block.code);
const run = promisify(execFile);

/** A project with a script, the commands and libraries installed, and a model that reads the script and answers. */
async function project() {
  const bin = tempFolder();
  const host = await machine({
    files: {
      "backup.sh": '#!/bin/sh\ntar -cf backup.tar "$1"\n',
      "deploy.sh": "#!/bin/sh\n# TODO: retry\n",
      ".agents/skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets.\n---\nSay hello.\n",
      "docs/a.txt": "a\n",
      Makefile: "test:\n",
    },
    replies: ({ messages, tools }) =>
      messages.at(-1).role === "user" && tools?.some((tool) => tool.function.name === "file_read")
        ? calling("file_read", { path: "backup.sh" })
        : JSON.stringify(messages).includes("BATS test for")
          ? '@test "runs" {\n  sh backup.sh docs\n}'
          : "It makes a tar file.",
  });
  host.sh(`ln -s ${quoted(APPS.cli, `${bin}/gaia-bash`)}; ln -s ${quoted(`${repository}/tooling/node_modules`)} .`);
  return { ...host, env: { ...host.env, PATH: `${bin}:${dirname(process.execPath)}:${host.env.PATH}` } };
}

/** Runs a page's first example between two pieces of code, and gives what it printed. */
async function runExample({ root, env, lemonade }, page, before = "", after = "", holding = "") {
  const example = examples(page, "ts").find((code) => code.includes(holding));
  const code = (before + example + after).replace(
    "new LemonadeModel()",
    `new LemonadeModel({ baseUrl: "${lemonade.url}" })`,
  );
  return (await run(process.execPath, ["--input-type=module", "-e", code], { cwd: root, env })).stdout;
}

describe("the examples", () => {
  it.for([
    ["docs/guides.md", "It makes a tar file."],
    ["docs/libraries.md", "It makes a tar file."],
    ["packages/bash-agent/README.md", "It makes a tar file."],
    ["packages/skills/README.md", "greet Greets. 10 []"],
    ["packages/tools-bash/README.md", "hello world from /usr"],
    ["packages/tools-fs/README.md", "deploy.sh:2:# TODO: retry"],
  ])("in %s run on the built packages", async ([page, output]) => {
    expect(await runExample(await project(), page)).toContain(output);
  });

  it("in docs/libraries.md works over ssh", async (context) => {
    const host = await withTarget(context, "ssh");
    host.sh(`ln -s ${quoted(`${repository}/tooling/node_modules`)} .`);
    expect(await runExample(host, "docs/libraries.md", "", "", "target:")).toBe("prod (ssh): /etc\n\n");
  });

  it("in packages/lemonade-client/README.md gets the model's reply", async () => {
    const page = "packages/lemonade-client/README.md";
    expect(await runExample(await project(), page, "", "console.log(reply.text);")).toBe("It makes a tar file.\n");
  });

  it("in packages/core/README.md runs, given a model and tools", async () => {
    const given = `
      import { Conversation } from "@gaia/core";
      import { LemonadeModel } from "@gaia/lemonade-client";
      import { fsTools } from "@gaia/tools-fs";
      const [model, tools, signal] = [new LemonadeModel(), fsTools(), undefined];`;
    expect(await runExample(await project(), "packages/core/README.md", given)).toBe("It makes a tar file.");
  });

  it("in packages/tools-git/README.md shows a diff", async () => {
    const host = await project();
    host.sh("git init -q; git commit -q --allow-empty -m one; git add docs; git commit -qm two");
    expect(await runExample(host, "packages/tools-git/README.md")).toMatch(/^\+a$/m);
  });

  it("in packages/tools-mcp/README.md calls a real server", async () => {
    const host = await project();
    const tools = `${repository}/packages/tools-mcp`;
    host.sh(
      `rm node_modules; mkdir -p node_modules/@gaia; ln -s ${quoted(tools, `${repository}/packages/core`)} node_modules/@gaia`,
    );
    const env = { ...host.env, PATH: `${tools}/node_modules/.bin:${host.env.PATH}` };
    expect(await runExample({ ...host, env }, "packages/tools-mcp/README.md")).toContain('"entities": []');
  });

  it("in packages/undo/README.md undoes a removal", async () => {
    const host = await project();
    expect(await runExample(host, "packages/undo/README.md")).toContain("Restored: docs/");
    expect(host.sh("cat docs/a.txt")).toBe("a\n");
  });

  it("in packages/remote/README.md runs a shell over ssh", async (context) => {
    needsPrograms(context, "ssh", SSHD);
    const [host, server] = [await project(), await startSshd()];
    onTestFinished(server.stop);
    // The server's ssh takes every name to mean itself.
    const env = { ...host.env, PATH: `${server.bin}:${host.env.PATH}` };
    expect(await runExample({ ...host, env }, "packages/remote/README.md")).toContain("hello world from /etc");
  });

  it("in packages/sandbox/README.md runs make and previews an edit", async (context) => {
    needsPrograms(context, "bwrap", "make");
    const host = await project();
    host.sh("echo foo > a.sh; printf 'test:\\n\\ttouch made\\n' > Makefile");
    expect(await runExample(host, "packages/sandbox/README.md")).toMatch(/a\.sh.*^-foo\n\+bar$/ms);
    expect(host.sh("cat made a.sh")).toBe("foo\n");
  });

  it.for([
    ["cli", "It makes a tar file."],
    ["guides", '"answer":"It makes a tar file."'],
    ["models", "MODEL"],
    ["configuration", "GAIA_CONTEXT_SIZE"],
    ["safety", "-tar -cf backup.tar"],
    ["undo", "Restored: backup.sh"],
    ["lint", "2 already formatted"],
    ["rest", "It makes a tar file."],
    ["mcp", '"result"'],
  ])("in docs/%s.md run in bash", async ([name, output], context) => {
    needsPrograms(context, "curl", ...({ safety: ["bwrap"], guides: ["shellcheck"] }[name] ?? []));
    const { root, env, start } = await project();
    let script = examples(`docs/${name}.md`, "sh").join("");
    if (name === "rest") {
      const { output } = start(["--serve", "--port", "0"]);
      const [, port] = await vi.waitUntil(() => /127\.0\.0\.1:(\d+)/.exec(output.stderr), { timeout: 30_000 });
      script = script.replaceAll("localhost:8200", `localhost:${port}`);
    }
    const { stdout, stderr } = await run("bash", ["-ec", `exec </dev/null\n${script}`], { cwd: root, env });
    expect([stdout, stderr]).toEqual([expect.stringContaining(output), expect.not.stringMatching(/Error|Warning/)]);
  });
});

it("lists every slash command in docs/cli.md", async () => {
  const { root, env } = await project();
  const { stdout } = await run("bash", ["-c", "gaia-bash /help </dev/null"], { cwd: root, env });
  const names = (text, pattern) => [...new Set(text.match(pattern))].sort();
  const table = /^\| Command .*?\n\n/ms.exec(read("docs/cli.md"))[0];
  expect(names(table, /(?<=`)\/\w+/g)).toEqual(names(stdout, /^\/\w+/gm).filter((name) => name !== "/greet"));
});

it("has no link to a page or heading that is not there", () => {
  const pages = execFileSync("git", ["ls-files", "*.md"], { cwd: repository, encoding: "utf8" }).trim().split("\n");
  const anchors = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(repository, target)) && (!anchor || anchors(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
