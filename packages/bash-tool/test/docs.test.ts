// The examples of this package's own pages, as they are written, on the built package.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { codeBlocks } from "@gaia/core";
import { cleanEnvironment, needsPrograms, quoted, sh, tempFolder } from "@gaia/test-kit";
import { expect, test } from "vitest";

const own = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const examples = (page) => codeBlocks(readFileSync(own(page), "utf8")).filter(({ language }) => language === "ts");
const [first, local, skills, anyTools, ...untested] = examples("README.md").map(({ code }) => code);

/** Runs `code` in a project with a `model` that makes `calls`, and gives what it passes to `report`. */
async function run(code, ...calls) {
  const root = tempFolder({
    "agent.mjs": readFileSync(own("test/support/agent.ts"), "utf8"),
    ".gitignore": "node_modules\n",
    "my-project/notes.txt": "walnut\n",
    "skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets.\n---\nSay hello.\n",
  });
  sh(
    root,
    `mkdir -p node_modules/@gaia; cd node_modules; ln -s ${quoted(own("node_modules/ai"))} .; cd @gaia
    ln -s ${quoted(own(""))} bash-tool; ln -s ${quoted(own("../tools-fs"))} tools-fs`,
  );
  const program = `
    import { modelCalling, runAgent } from "./agent.mjs";
    const model = modelCalling(...${JSON.stringify(calls)});
    const report = (value) => console.log(JSON.stringify(value));
    ${code}`;
  const options = { cwd: root, env: cleanEnvironment() };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], options);
  return JSON.parse(stdout);
}

const calling = (tool, input) => `report(await runAgent(tools, ${JSON.stringify([tool, input])}));`;

test("the README's first example lets an agent read its file", async () => {
  const code = `${first} report([text, JSON.stringify(model.doGenerateCalls[1].prompt)]);`;
  const [text, prompt] = await run(code, ["bash", { command: "sort -t, -k2 -n sales.csv | tail -1" }]);
  expect([text, prompt, untested]).toEqual(["Done.", expect.stringContaining("plum,9"), []]);
});

test("its local sandbox works in the real folder", async (context) => {
  needsPrograms(context, "bwrap");
  const code = local.replace("// ... run the agent ...", calling("bash", { command: "cat notes.txt" }));
  expect(await run(code)).toMatchObject([{ stdout: "walnut\n" }]);
});

test("its skills can be loaded", async () => {
  const code = `${skills} report([warnings, (await agent.generate({ prompt: "Hi" })).steps[0].toolResults[0].output]);`;
  expect(await run(code, ["skill", { skillName: "greet" }])).toMatchObject([[], { instructions: "Say hello." }]);
});

test("its @gaia tools can be called", async () => {
  const code = `${anyTools} ${calling("file_read", { path: "my-project/notes.txt" })} await close();`;
  expect(await run(code)).toMatchObject([{ text: expect.stringContaining("walnut") }]);
});

test("the example in AGENTS.md uploads the project", async () => {
  const code = `${examples("AGENTS.md")[0].code} ${calling("bash", { command: "ls" })}`;
  expect(await run(code)).toMatchObject([{ stdout: "agent.mjs\nmy-project\nskills\n" }]);
});
