import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { McpClient, RestClient, type ToolClient } from "../../bench/clients.ts";
import { ScratchProject } from "../../bench/scratch-project.ts";
import { root } from "../../bootstrap/prepare.js";
import type { Tarball } from "../../bundle/pack.ts";
import type { LemonadeReply } from "../../scripted-lemonade/index.ts";
import { tryAcp } from "./acp.ts";
import { npmInstall, pathsIn, run } from "./npm.ts";

/** These succeed only if node-pty was installed: the fallback shell has no terminal, and is a new process each time. */
const SHELL_COMMANDS = ["first=$$", '[ "$first" = $$ ] && : </dev/tty && echo "same shell"'];
const BATS_FILE =
  'bats_load_library bats-support\nbats_load_library bats-assert\n@test "adds" {\n  assert_equal $((1 + 1)) 2\n}\n';

/** For each app, a run of its main job. */
const MAIN_JOBS: Record<string, (program: string) => Promise<void>> = {
  "gaia-bash": tryCli,
  "gaia-bash-server": (program) => tryServer(program),
  "gaia-bash-acp": (program) => tryAcp(program),
  "gaia-bash-mcp": (program) => tryMcp(program),
};

/** Installs an app from its tarball. Install scripts are off, to prove that nothing has to be compiled or downloaded. */
export async function checkApp({ name, path }: Tarball, folder: string): Promise<void> {
  npmInstall(folder, "--ignore-scripts", path);
  checkDependencies(folder);
  const mainJob = MAIN_JOBS[name];
  assert(mainJob, `MAIN_JOBS has no entry for ${name}.`);
  await mainJob(join(folder, "node_modules/.bin", name));
}

/** Installs all apps at once from a new repository, which holds the files as they are now, committed or not. */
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
  checkDependencies(user);
  const installed = join(user, "lib/node_modules/gaia-bash-monorepo");
  assert.deepEqual(pathsIn(installed, /^(packages|tooling|apps\/[^/]+\/(src|test|node_modules|dist\/cache))$/), []);
  for (const [name, mainJob] of Object.entries(MAIN_JOBS)) await mainJob(join(user, "bin", name));
}

/** The large embedded engine is optional, and our own libraries are bundled, so neither may be installed. */
function checkDependencies(folder: string): void {
  assert.deepEqual(pathsIn(folder, /node-llama-cpp$|node_modules\/@gaia$/), []);
  assert.notDeepEqual(pathsIn(folder, /ripgrep.*\/rg$/), [], "ripgrep was not installed.");
}

async function tryCli(program: string): Promise<void> {
  const toolCall = (name: string, args: object): LemonadeReply => ({ calls: [{ name, arguments: args }] });
  const replies = [
    ...SHELL_COMMANDS.map((command) => toolCall("bash_execute", { command })),
    toolCall("script_test", { path: "sum.bats" }),
    "All is well.",
  ];
  await ScratchProject.use(replies, async (project) => {
    project.write("sum.bats", BATS_FILE);
    assert.equal(await project.run([program, "--yes", "--print", "Try things."]), "All is well.\n");
    const results = project.lemonade.chats.at(-1)?.messages.filter(({ role }) => role === "tool");
    assert.equal(results?.[1]?.content, "same shell");
    assert.match(String(results[2]?.content), /1 passed, 0 failed/);
    project.write(".editorconfig", "[*]\nindent_style = space\nindent_size = 4\n");
    assert.match(await project.run([program, "--fmt"]), /1 script formatted/);
  });
  await tryServer(program, "--serve");
  await tryMcp(program, "--mcp");
  await tryAcp(program, "--acp");
}

function tryServer(program: string, ...args: string[]): Promise<void> {
  return ScratchProject.use(["Hello."], async (project) => {
    const client = await RestClient.connect(project.start([program, ...args, "--port", "0"]));
    assert.equal(JSON.parse(await client.request("/health")).model_reachable, true);
    const chat = await client.request("/v1/chat/completions", { messages: [{ role: "user", content: "Hi" }] });
    assert.equal(JSON.parse(chat).choices[0].message.content, "Hello.");
    await tryTools(project, client);
  });
}

function tryMcp(program: string, ...args: string[]): Promise<void> {
  return ScratchProject.use([], async (project) => {
    const client = await McpClient.connect(project.start([program, ...args]));
    assert.equal((await client.toolNames()).length, 17);
    await tryTools(project, client);
  });
}

async function tryTools(project: ScratchProject, client: ToolClient): Promise<void> {
  project.write("sum.bats", BATS_FILE);
  const outputs: unknown[] = [];
  for (const command of SHELL_COMMANDS) outputs.push((await client.call("bash_execute", { command })).stdout);
  assert.deepEqual(outputs, ["", "same shell\n"]);
  assert.equal((await client.call("script_test", { path: "sum.bats" })).passed, 1);
  assert.equal((await client.call("file_search", { pattern: "*", content_pattern: "adds" })).total, 1);
  await client.close();
}
