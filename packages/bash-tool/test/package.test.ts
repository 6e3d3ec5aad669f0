import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { tempFolder } from "@gaia/test-kit";
import { expect, test } from "vitest";
import * as api from "../src/index.ts";

const cwd = fileURLToPath(new URL("..", import.meta.url));

/** Runs a script in a process in which the packages that match `absent` are not installed. */
function runWithout(absent, script) {
  const hooks = `export function resolve(name, context, next) {
    return next(name, ${absent}.test(name) ? { ...context, parentURL: import.meta.url } : context);
  }`;
  const url = pathToFileURL(join(tempFolder({ "hooks.mjs": hooks }), "hooks.mjs"));
  const source = `(await import("node:module")).register("${url}"); ${script}`;
  const flags = ["--import=tsx", "--conditions=@gaia/source", "--input-type=module", "-e", source];
  return spawnSync(process.execPath, flags, { cwd, encoding: "utf8" });
}

test("it exports bash-tool's ten values, and toAiTools", () => {
  const names = `DEFAULT_MAX_OUTPUT_LENGTH bashTools createBashTool createToolPrompt detectFormat discoverAvailableTools
    experimental_createSkillTool getToolsByCategory getToolsForFormat toAiTools toolsByFormat`;
  expect(Object.keys(api).sort()).toEqual(names.split(/\s+/));
});

test("the main entry loads no native module and no optional peer, and names the one that it misses", () => {
  const script = `
    process.dlopen = (_, path) => console.log("native", path);
    const { createBashTool } = await import("@gaia/bash-tool");
    const sandbox = { executeCommand: async () => ({ stdout: "own", stderr: "", exitCode: 0 }) };
    const { bash } = await createBashTool({ sandbox, editFile: true, experimentalTeeTransform: true });
    console.log((await bash.execute({ command: "a | b" })).stdout);
    await createBashTool().catch((error) => console.log(error.message));`;
  const absent = /^(just-bash|@vercel\/sandbox|node-pty|@gaia\/(tools-bash|sandbox))$/;
  expect(runWithout(absent, script)).toMatchObject({
    stdout: expect.stringMatching(/^own\n[^\n]*Install the package just-bash[^\n]*\n$/),
    stderr: "",
    status: 0,
  });
});

test("its types fit those of ai, just-bash and @vercel/sandbox", () => {
  const tsc = join(cwd, "../../node_modules/.bin/tsc");
  expect(spawnSync(tsc, ["-p", "test/types"], { cwd, encoding: "utf8" })).toMatchObject({ stdout: "", status: 0 });
});
