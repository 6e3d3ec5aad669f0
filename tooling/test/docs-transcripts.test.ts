// The docs' `console` and `json` examples, which need a model's answers, a target or a server to be set up for them.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { codeBlocks } from "@gaia/core";
import { APPS, calling, machine, needsPrograms, quoted, tempFolder, withTarget } from "@gaia/test-kit";
import { expect, it, vi } from "vitest";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const GREET = '#!/bin/sh\nif [ "$1" = -q ]; then\n  exit 2\nfi\necho "hello $1"\n';
const GREET_TESTS = '@test "greets" {\n  run sh greet.sh you\n  [ "$output" = "hello you" ]\n}\n';

function block(page, language, holding = "") {
  const blocks = codeBlocks(readFileSync(join(repository, "docs", `${page}.md`), "utf8"));
  return blocks.find((each) => each.language === language && each.code.includes(holding)).code;
}

/** The command that holds some words, and a pattern for the output shown under it, in which `...` is any lines. */
function transcript(page, holding) {
  const steps = block(page, "console", holding).split(/^\$ /m);
  const [command, ...shown] = steps
    .find((step) => step.split("\n")[0].includes(holding))
    .trimEnd()
    .split("\n");
  const lines = shown.map((line) => (line === "..." ? "(?:.*\n)*" : `${line.replace(/[^\w ]/g, "\\$&")}\n`));
  return { command, shown, output: new RegExp(`^${lines.join("")}$`) };
}

/** Runs a command line with gaia-bash, and the programs in `bin`, on the PATH. */
async function run(host, command, { bin = "" } = {}) {
  const own = tempFolder();
  host.sh(`ln -s ${quoted(APPS.cli, `${own}/gaia-bash`)}`);
  const env = { ...host.env, PATH: [own, bin, host.env.PATH, dirname(process.execPath)].filter(Boolean).join(":") };
  const running = promisify(execFile)("bash", ["-c", command], { cwd: host.root, env });
  running.child.stdin.end();
  return running.then(
    (ended) => ({ code: 0, ...ended }),
    ({ code, stdout, stderr }) => ({ code, stdout, stderr }),
  );
}

/** A model that makes one call, and then repeats what came back. */
const callsThenRepeats =
  (name, args) =>
  ({ messages }) =>
    messages.at(-1).role === "user" ? calling(name, args) : `I saw: ${messages.at(-1).content}`;

it("--fix prints what fix.md shows", async (context) => {
  needsPrograms(context, "shellcheck");
  const { command, shown, output } = transcript("fix", "--fix");
  const before = shown.slice(3).flatMap((line) => /^(?:-| (?! ))(.*)/.exec(line)?.[1] ?? []);
  const host = await machine({ files: { "deploy.sh": `${before.join("\n")}\n` } });
  await host.lemonade.close();
  expect((await run(host, command)).stdout).toMatch(output);
});

it("--test prints what test-and-review.md shows", async () => {
  const { command, output } = transcript("test-and-review", "--test");
  const host = await machine({ files: { "greet.sh": GREET, "test/greet.bats": GREET_TESTS } });
  await host.lemonade.close();
  expect((await run(host, command)).stdout).toMatch(output);
});

it("--review prints what test-and-review.md shows", async (context) => {
  needsPrograms(context, "shellcheck");
  const { command, output } = transcript("test-and-review", "--review");
  const host = await machine({
    files: { "deploy.sh": '#!/bin/sh\ntarget=$1\n\ncd "$target"\n\n\n\n\n\n\n\neval "$(cat settings)"\n' },
    replies: () => "Line 12 (high): Runs whatever the file holds. Read the values with read.",
  });
  expect((await run(host, command)).stdout).toMatch(output);
});

it("--command and --why do what shell.md shows", async (context) => {
  needsPrograms(context, "make");
  const { command, output } = transcript("shell", "--command");
  const host = await machine({
    files: { "backup.sh": GREET },
    env: { SHELL: "/bin/bash" },
    replies: ({ messages }) => (JSON.stringify(messages).includes("No targets") ? "No Makefile." : "wc -l < backup.sh"),
  });
  expect((await run(host, command)).stdout).toMatch(output);
  expect((await run(host, transcript("shell", "--why").command)).stdout).toContain("No Makefile.");
});

it("the guide writes a script and its tests", async (context) => {
  needsPrograms(context, "bwrap", "shellcheck");
  const content = '#!/bin/sh\nfind "$1" -name "*.log" -mtime +30 -delete\n';
  const host = await machine({
    replies: ({ messages, tools }) => {
      if (!tools?.length) return '@test "prunes" {\n  run sh "$SCRIPT" .\n  [ "$status" -eq 0 ]\n}\n';
      return messages.at(-1).role === "user" ? calling("file_write", { path: "prune.sh", content }) : "Written.";
    },
  });
  await run(host, `${transcript("guides", "write prune.sh").command} --yes`);
  expect(host.sh("cat prune.sh")).toBe(content);
  const tested = await run(host, `${transcript("guides", "--test").command} --yes`);
  expect(tested).toMatchObject({ code: 0, stdout: expect.stringContaining("1/1 tests passed") });
});

it("the guide looks into a server", async (context) => {
  const host = await withTarget(context, "ssh", {
    replies: callsThenRepeats("bash_execute", { command: "ls -d /var/log" }),
  });
  const login = (command) => command.replace("admin@prod", "prod");
  const looked = await run(host, login(transcript("guides", "--ssh").command));
  expect(looked, looked.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining("/var/log") });
  await run(host, transcript("guides", "journalctl").command.replace("journalctl", "echo"));
  expect(JSON.stringify(host.lemonade.chats.at(-1).messages)).toContain("-u nginx -n 50");
});

it("remote.md reads a file in a container", async (context) => {
  const host = await withTarget(context, "container", {
    settings: { "nginx/nginx.conf": "listen 8443;\n" },
    replies: callsThenRepeats("file_read", { path: "nginx.conf" }),
  });
  const command = transcript("remote", "--container").command.replace("web:", "test-box:");
  const read = await run(host, command);
  expect(read, read.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining("listen 8443;") });
});

it("the REST examples of rest.md and scripts.md are answered", async (context) => {
  needsPrograms(context, "curl", "dash");
  const host = await machine({ files: { "greet.sh": GREET, "test/greet.bats": GREET_TESTS } });
  const { output } = host.start(["--serve", "--port", "0"]);
  const [, port] = await vi.waitUntil(() => /127\.0\.0\.1:(\d+)/.exec(output.stderr), { timeout: 30_000 });
  const curl = async (page) =>
    JSON.parse((await run(host, transcript(page, "curl").command.replace("8200", port))).stdout);
  expect(await curl("rest")).toMatchObject({ object: "list" });
  expect((await curl("scripts")).result).toMatchObject({
    success: true,
    shells: [{ success: true }, { success: true }],
  });
});

it("the memory server of mcp-servers.md starts, under the rules shown", async () => {
  const { memory } = JSON.parse(block("mcp-servers", "json")).mcpServers;
  const entities = [{ name: "Ada", entityType: "person", observations: [] }];
  const host = await machine({
    replies: callsThenRepeats("mcp_call", { name: "mcp__memory__create_entities", arguments: { entities } }),
  });
  host.env.NOTES = join(host.root, "notes.jsonl");
  // This npx runs the installed copy of the server, and downloads nothing.
  const server = join(repository, "packages/tools-mcp/node_modules/.bin/mcp-server-memory");
  const bin = tempFolder({ npx: `#!/bin/sh\nexec ${quoted(server)}\n` });
  host.sh(`chmod +x ${quoted(bin)}/npx; mkdir ~/.gaia`);
  host.sh(`echo ${quoted(JSON.stringify({ mcpServers: { memory } }))} > ~/.gaia/gaia-bash.json`);
  expect(await run(host, transcript("mcp-servers", "--allow").command, { bin })).toMatchObject({ code: 0 });
  expect(host.sh("cat notes.jsonl")).toContain('"Ada"');
});

it.for([
  ["configuration", "gaia-bash.json", "/permissions", "git push"],
  ["mcp-servers", "gaia-bash.json", "/mcp", "tickets"],
  ["safety", "security/allowed_tools.json", "/permissions", "rm"],
])("the file in %s.md is understood", async ([page, file, command, listed]) => {
  const host = await machine();
  host.env.TICKETS_TOKEN = "token";
  host.sh(`mkdir -p ~/.gaia/security; echo ${quoted(block(page, "json"))} > ~/.gaia/${file}`);
  const { code, stdout, stderr } = await run(host, `gaia-bash ${command}`);
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining(listed),
    expect.not.stringMatching(/Error|Warning/),
  ]);
});
