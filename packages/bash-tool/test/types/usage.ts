// Compiled, never run: code written for bash-tool must keep its types, with the real types of each peer.
import { Sandbox as Vm } from "@vercel/sandbox";
import { type LanguageModel, stepCountIs, ToolLoopAgent } from "ai";
import { Bash } from "just-bash";
import type * as Api from "../../src/index.ts";
import { createBashTool, experimental_createSkillTool, toAiTools } from "../../src/index.ts";
import { localSandbox } from "../../src/local.ts";

declare const model: LanguageModel;

export type Exported = [
  [Api.BashToolkit, Api.CommandResult, Api.CreateBashToolOptions, Api.PromptOptions, Api.Sandbox],
  [Api.VercelSandboxInstance, Api.JustBashLike, Api.BashToolCategory, Api.BashToolInfo, Api.FileFormat],
  [Api.ToolPromptOptions, Api.CreateSkillToolOptions, Api.DiscoveredSkill, Api.Skill, Api.SkillMetadata],
  Api.SkillToolkit,
];

const vm: Api.VercelSandboxInstance = await Vm.create();
const simulated: Api.JustBashLike = new Bash({ cwd: "/app" });
const custom: Api.Sandbox = {
  executeCommand: async (command) => ({ stdout: command, stderr: "", exitCode: 0 }),
  readFile: async (path) => path,
  async writeFiles(_files: { path: string; content: string | Buffer }[]) {},
};
for (const sandbox of [vm, simulated, custom, localSandbox(), () => Vm.create()]) await createBashTool({ sandbox });
// @ts-expect-error: the class is not an instance
await createBashTool({ sandbox: Vm });

const { skill, loadSkill, files, instructions } = await experimental_createSkillTool({ skillsDirectory: "skills" });
const texts: Record<string, string> = files;
const { tools, bash } = await createBashTool({
  files: texts,
  extraInstructions: instructions,
  onBeforeBashCall: ({ command }) => (command === "" ? { command: "true" } : undefined),
  onAfterBashCall: async ({ result }) => console.log(result.exitCode),
});
// @ts-expect-error: it is there only when asked for
tools.editFile;
const { editFile } = (await createBashTool({ editFile: true })).tools;

const agent = new ToolLoopAgent({ model, tools: { skill, loadSkill, editFile, ...tools }, stopWhen: stepCountIs(5) });
for (const result of (await agent.generate({ prompt: "" })).staticToolResults) {
  if (result.toolName === "bash") result.output.exitCode satisfies number;
  if (result.toolName === "readFile") result.output.content satisfies string;
}
new ToolLoopAgent({ model, tools: { bash, ...toAiTools([]).tools } });
