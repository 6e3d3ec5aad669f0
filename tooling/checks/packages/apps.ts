import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { McpClient, RestClient, type ToolClient } from "../../bench/clients.ts";
import { Site } from "../../bench/site.ts";
import { root } from "../../bootstrap/prepare.js";
import type { Tarball } from "../../bundle/pack.ts";
import type { LemonadeReply } from "../../scripted-lemonade/index.ts";
import { tryAcp } from "./editor.ts";
import { npmInstall, pathsIn, run } from "./npm.ts";

/** Only the shell on node-pty is one process from call to call, with a terminal. */
const SHELL_COMMANDS = ["first=$$", '[ "$first" = $$ ] && : </dev/tty && echo "same shell"'];
const BATS_FILE =
  'bats_load_library bats-support\nbats_load_library bats-assert\n@test "adds" {\n  assert_equal $((1 + 1)) 2\n}\n';

const JOBS: Record<string, (program: string) => Promise<void>> = {
  "gaia-bash": tryCli,
  "gaia-bash-server": (program) => tryServer(program),
  "gaia-bash-acp": (program) => tryAcp(program),
  "gaia-bash-mcp": (program) => tryMcp(program),
};

/** With install scripts off, nothing can be compiled or downloaded. */
export async function checkApp({ name, path }: Tarball, folder: string): Promise<void> {
  npmInstall(folder, "--ignore-scripts", path);
  await tryInstalled(name, folder);
}

/** Installs from a repository of the files as they are now, committed or not. */
export async function checkGitInstall(folder: string): Promise<void> {
  const [repository, user] = [join(folder, "repository"), join(folder, "user")];
  for (const file of run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  }
  const identity = ["-c", "user.name=Check", "-c", "user.email=check@example.invalid", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "All"]]) run(repository, "git", ...args);
  mkdirSync(user);
  // Without --install-links, npm links a global install to a clone that it then deletes.
  npmInstall(user, "--global", "--prefix", user, "--install-links", `git+${pathToFileURL(repository)}`);
  await tryInstalled("gaia-bash", user, "bin");
}

async function tryInstalled(name: string, folder: string, bin = "node_modules/.bin"): Promise<void> {
  assert.deepEqual(pathsIn(folder, /node-llama-cpp$|node_modules\/@gaia$/), []);
  assert.notDeepEqual(pathsIn(folder, /ripgrep.*\/rg$/), [], "ripgrep did not come with it.");
  const job = JOBS[name];
  assert(job, `There is no job to try ${name} with.`);
  await job(join(folder, bin, name));
}

async function tryCli(program: string): Promise<void> {
  const calling = (name: string, args: object): LemonadeReply => ({ calls: [{ name, arguments: args }] });
  const replies = [
    ...SHELL_COMMANDS.map((command) => calling("bash_execute", { command })),
    calling("script_test", { path: "sum.bats" }),
    "All is well.",
  ];
  await Site.use(replies, async (site) => {
    site.write("sum.bats", BATS_FILE);
    assert.equal(await site.run([program, "--yes", "--print", "Try things."]), "All is well.\n");
    const results = site.lemonade.chats.at(-1)?.messages.filter(({ role }) => role === "tool");
    assert.equal(results?.[1]?.content, "same shell");
    assert.match(String(results[2]?.content), /1 passed, 0 failed/);
    site.write(".editorconfig", "[*]\nindent_style = space\nindent_size = 4\n");
    assert.match(await site.run([program, "--fmt"]), /1 script formatted/);
  });
  await tryServer(program, "--serve");
  await tryMcp(program, "--mcp");
  await tryAcp(program, "--acp");
}

function tryServer(program: string, ...args: string[]): Promise<void> {
  return Site.use(["Hello."], async (site) => {
    const client = await RestClient.connect(site.start([program, ...args, "--port", "0"]));
    assert.equal(JSON.parse(await client.request("/health")).model_reachable, true);
    const chat = await client.request("/v1/chat/completions", { messages: [{ role: "user", content: "Hi" }] });
    assert.equal(JSON.parse(chat).choices[0].message.content, "Hello.");
    await tryTools(site, client);
  });
}

function tryMcp(program: string, ...args: string[]): Promise<void> {
  return Site.use([], async (site) => {
    const client = await McpClient.connect(site.start([program, ...args]));
    assert.equal((await client.toolNames()).length, 17);
    await tryTools(site, client);
  });
}

async function tryTools(site: Site, client: ToolClient): Promise<void> {
  site.write("sum.bats", BATS_FILE);
  const outputs: unknown[] = [];
  for (const command of SHELL_COMMANDS) outputs.push((await client.call("bash_execute", { command })).stdout);
  assert.deepEqual(outputs, ["", "same shell\n"]);
  assert.equal((await client.call("script_test", { path: "sum.bats" })).passed, 1);
  assert.equal((await client.call("file_search", { pattern: "*", content_pattern: "adds" })).total, 1);
  await client.close();
}
