// The ways of use that bash-tool documents, each through the AI SDK's agent loop.
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import { ToolLoopAgent } from "ai";
import { Bash } from "just-bash";
import { expect, test } from "vitest";
import { createBashTool, experimental_createSkillTool as createSkillTool } from "../src/index.ts";
import { modelCalling, runAgent } from "./support/agent.ts";
import { recordingSandbox, standInVm } from "./support/sandboxes.ts";

const printed = (stdout) => ({ stdout, stderr: "", exitCode: 0 });

test("an agent explores inline files and writes a report", async () => {
  const { tools } = await createBashTool({ files: { "lib/main.ts": "export {};", "package.json": '{"name":"pear"}' } });
  const outputs = await runAgent(
    tools,
    ["bash", { command: "pwd; jq -r .name package.json" }],
    ["readFile", { path: "lib/main.ts" }],
    ["writeFile", { path: "out/report.md", content: "fine" }],
    ["bash", { command: "cat out/report.md" }],
    ["readFile", { path: "absent" }],
  );
  expect(outputs).toEqual([
    printed("/workspace\npear\n"),
    { content: "export {};" },
    { success: true },
    printed("fine"),
    { error: expect.stringContaining("ENOENT") },
  ]);
});

test("the model is told of three tools and their parameters", async () => {
  const { tools, bash } = await createBashTool();
  const model = modelCalling();
  await new ToolLoopAgent({ model, tools }).generate({ prompt: "Hello" });
  expect(bash).toBe(tools.bash);
  expect(model.doGenerateCalls[0].tools.map(({ name, inputSchema }) => [name, inputSchema.required])).toEqual([
    ["bash", ["command"]],
    ["readFile", ["path"]],
    ["writeFile", ["path", "content"]],
  ]);
});

test("an agent with only bash sees the included part of a local directory", async () => {
  const source = tempFolder({ "lib/a.ts": "", "b.json": "", "notes.md": "" });
  const { bash } = await createBashTool({ uploadDirectory: { source, include: "**/*.{ts,json}" } });
  const outputs = await runAgent({ bash }, ["bash", { command: "pwd; find . -type f | sort" }]);
  expect(outputs).toEqual([printed("/home/user/project\n./b.json\n./lib/a.ts\n")]);
});

test.for([{ sandboxId: "sbx_1" }, { name: "box" }])("files in the VM %o outlast one invocation", async (identity) => {
  const vm = standInVm(identity);
  const first = await createBashTool({ sandbox: vm, files: { "index.ts": "// start\n" } });
  const outputs = await runAgent(first.tools, ["bash", { command: "pwd; echo '// more' >> index.ts" }]);
  expect(outputs).toEqual([printed(`${vm.cwd}/workspace\n`)]);

  const later = await createBashTool({ sandbox: vm });
  expect(await runAgent(later.tools, ["readFile", { path: "index.ts" }], ["readFile", { path: "no" }])).toEqual([
    { content: "// start\n// more\n" },
    { error: `File not found: ${vm.cwd}/workspace/no` },
  ]);
});

test("a just-bash instance of one's own is used in the given destination", async () => {
  const sandbox = new Bash({ cwd: "/app" });
  const { tools } = await createBashTool({ sandbox, destination: "/app" });
  await runAgent(tools, ["bash", { command: "pwd > where" }]);
  expect(await sandbox.readFile("/app/where")).toBe("/app\n");
});

test("hooks replace a command and its result", async () => {
  const seen = [];
  const { tools } = await createBashTool({
    files: { "keep.txt": "kept\n" },
    onBeforeBashCall: ({ command }) => {
      if (command.includes("rm -rf")) return { command: "echo refused" };
    },
    onAfterBashCall: ({ command, result }) => {
      seen.push([command, result.exitCode]);
      return { result: { ...result, stdout: result.stdout.trim() } };
    },
  });
  const outputs = await runAgent(tools, ["bash", { command: "rm -rf keep.txt" }], ["bash", { command: "cat *" }]);
  expect(outputs).toEqual([printed("refused"), printed("kept")]);
  expect(seen).toEqual([
    ["echo refused", 0],
    ["cat *", 0],
  ]);
});

test("a custom sandbox gets the calls, and is returned as it is", async () => {
  const custom = recordingSandbox("answer");
  const { tools, sandbox } = await createBashTool({ sandbox: custom });
  const outputs = await runAgent(tools, ["bash", { command: "uptime" }], ["writeFile", { path: "a", content: "b" }]);
  expect(outputs).toEqual([printed("answer"), { success: true }]);
  expect(sandbox).toBe(custom);
  expect(custom.commands.at(-1)).toMatch(/^cd \/workspace .*; uptime$/);
  expect(custom.writes).toEqual([[{ path: "/workspace/a", content: "b" }]]);
});

test("an agent loads a skill and runs its script by its path", async () => {
  const root = tempFolder({
    "skills/rows/SKILL.md": "---\nname: rows\ndescription: Counts rows\n---\n\nRun `./skills/rows/count.sh FILE`.\n",
    "skills/rows/count.sh": '#!/bin/bash\ngrep -c . "$1"\n',
  });
  const { loadSkill, files, instructions } = await createSkillTool({ skillsDirectory: join(root, "skills") });
  const { tools } = await createBashTool({ files: { ...files, "t.csv": "a\nb\n" }, extraInstructions: instructions });
  const outputs = await runAgent(
    { loadSkill, ...tools },
    ["loadSkill", { skillName: "rows" }],
    ["bash", { command: "./skills/rows/count.sh t.csv" }],
  );
  expect(loadSkill.description).toContain("rows: Counts rows");
  expect(tools.bash.description).toMatch(/\.\/skills\/rows\/ \(rows\): Counts rows$/);
  expect(outputs).toEqual([
    {
      success: true,
      skill: { name: "rows", description: "Counts rows", path: "./skills/rows" },
      instructions: "Run `./skills/rows/count.sh FILE`.",
      files: ["count.sh"],
    },
    printed("2\n"),
  ]);
});
