import { expect, test } from "vitest";
import {
  bashTools,
  createBashTool,
  createToolPrompt,
  detectFormat,
  discoverAvailableTools,
  getToolsByCategory,
  getToolsForFormat,
  toolsByFormat,
} from "../src/index.ts";
import { recordingSandbox } from "./support/sandboxes.ts";

test("the catalog has 40 commands in nine categories, and each format names only those", () => {
  const categories = [...new Set(bashTools.map(({ category }) => category))];
  expect([new Set(bashTools.map(({ name }) => name)).size, categories.length]).toEqual([40, 9]);
  expect(categories.flatMap(getToolsByCategory)).toEqual(bashTools);
  for (const [format, names] of Object.entries(toolsByFormat)) {
    expect(getToolsForFormat(format).map(({ name }) => name)).toEqual(names);
  }
});

test("a format is known by the last extension, in any case", () => {
  const names = ["a.NDJSON", "a.csv.yml", "x/a.htm", "a.svg", "a.tsv", "a.toml", "a.conf", "lib.so"];
  expect(names.map(detectFormat)).toEqual(["json", "yaml", "html", "xml", "csv", "toml", "ini", "binary"]);
  expect(["a.txt", "json", "a.json/b", "a.", ""].map(detectFormat)).toEqual(Array(5).fill(null));
});

test("discovery is one command, and keeps the known names", async () => {
  const sandbox = recordingSandbox("/usr/bin:\njq\nvim\nawk\n\n/bin:\nawk\n");
  expect(await discoverAvailableTools(sandbox)).toEqual(new Set(["awk", "jq"]));
  expect(sandbox.commands).toHaveLength(1);
});

test("the prompt names what is installed, and up to three commands for each format", async () => {
  const options = { sandbox: recordingSandbox("yq xan sort jq cut awk od"), filenames: ["a.csv", "b.json", "c.so"] };
  expect(await createToolPrompt(options)).toBe(
    "Installed commands include: awk, cut, jq, od, sort, xan, yq\nFor CSV: xan, awk, cut\nFor JSON: jq",
  );
  expect(await createToolPrompt({ ...options, isJustBash: true })).toContain("For CSV: yq, xan, awk\n");
  expect(await createToolPrompt({ ...options, sandbox: recordingSandbox() })).toBe("");
  expect(await createToolPrompt({ ...options, toolPrompt: "mine" })).toBe("mine");
});

test("the model is told of the interpreters that are there", async () => {
  const prompt = await createToolPrompt({ sandbox: recordingSandbox("python3 node python perl"), filenames: [] });
  expect(prompt).toBe("Installed commands include: node, python, python3");
});

test("a given tool prompt, even an empty one, runs no command", async () => {
  const sandbox = recordingSandbox();
  await createBashTool({ sandbox, files: { a: "" }, promptOptions: { toolPrompt: "" } });
  expect(sandbox.commands).toEqual([]);
});

test("the bash description has its parts in order", async () => {
  const files = Object.fromEntries(["a\nb", ..."12345678", "9.json"].map((name) => [`f${name}`, ""]));
  const { tools } = await createBashTool({ files, experimentalTeeTransform: true, extraInstructions: "Be brief." });
  expect(tools.bash.description).toMatch(
    /^Run .*: \/workspace\n.*"fa\\nb".*f7\n {2}\.\.\. and 2 more.*For JSON: jq.*Examples.*teeFiles.*\n\nBe brief\.$/s,
  );
  expect(tools.readFile.description).not.toContain("Be brief.");
});
