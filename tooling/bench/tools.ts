import assert from "node:assert/strict";
import { rgPath } from "@vscode/ripgrep";
import { McpClient } from "./clients.ts";
import { medians, type Row, ratio, timed } from "./measure.ts";
import { CLI, ScratchProject } from "./scratch-project.ts";

export const NEEDLE = "rotate_logs";
export const FILES_PER_MATCH = 250;

/** A command's round trip over MCP, against starting a shell for it. */
export function benchShell(): Promise<Row[]> {
  return ScratchProject.use([], async (project) => {
    const client = await McpClient.connect(project.start([process.execPath, CLI, "--mcp"]));
    // Bash is started by a bare Node: forking this larger process takes longer, which would flatter us.
    const spawns = `const times = Array.from({ length: 41 }, () => {
      const start = performance.now();
      child_process.execFileSync("bash", ["-c", "true"], { stdio: "ignore" });
      return performance.now() - start;
    });
    times.sort((a, b) => a - b)[20]`;
    const call = async (): Promise<void> =>
      assert.equal((await client.call("bash_execute", { command: "true" })).exit_code, 0);
    const times = await medians(21, {
      ours: async () => (await medians(41, { call: () => timed(call) })).call,
      spawned: async () => Number(await project.run([process.execPath, "-p", spawns])),
    });
    await client.close();
    return [ratio("bash_execute `true` over MCP / spawning `bash -c true`", times.ours, times.spawned, 0.5)];
  });
}

/** A search by content over MCP, against the same ripgrep on its own. */
export function benchSearch(): Promise<Row[]> {
  const files = 10_000;
  return ScratchProject.use([], async (project) => {
    const client = await McpClient.connect(project.start([process.execPath, CLI, "--mcp"]));
    const search = await createSearchTree(project, "tree", files);
    const ripgrep = async (): Promise<void> => {
      const stdout = await project.run([rgPath, "-nF", NEEDLE, "tree"]);
      assert.equal(stdout.trimEnd().split("\n").length, files / FILES_PER_MATCH);
    };
    const times = await medians(21, { ours: () => timed(() => search(client)), ripgrep: () => timed(ripgrep) });
    await client.close();
    return [ratio("file_search by content in 10,000 files / ripgrep", times.ours, times.ripgrep, 1.3)];
  });
}

/** Fills a new repository with 2 KB scripts, and gives a search of it that checks its own result. */
export async function createSearchTree(
  project: ScratchProject,
  path: string,
  files: number,
): Promise<(client: McpClient) => Promise<void>> {
  for (let index = 0; index < files; index++) {
    const folder = Math.floor(index / 20);
    const content =
      `echo "step ${index} of the job"\n`.repeat(80) + (index % FILES_PER_MATCH === 0 ? `${NEEDLE}\n` : "");
    project.write(`${path}/package-${folder % 20}/module-${folder}/script-${index}.sh`, content);
  }
  project.write(`${path}/.gitignore`, "*.log\nbuild/\nnode_modules/\n");
  await project.run(["git", "init", "-q", path]);
  return async (client) => {
    const { total } = await client.call("file_search", { path, pattern: "*", content_pattern: NEEDLE });
    assert.equal(total, files / FILES_PER_MATCH);
  };
}
