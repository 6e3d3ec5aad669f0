import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../bootstrap/prepare.js";
import type { Tarball } from "../../bundle/pack.ts";
import { npmInstall, pathsIn, run } from "./npm.ts";

const CONSUMER = `
import { Conversation, HostWorkspace, ToolRegistry } from "@gaia/core";
import { ScriptedModel } from "@gaia/core/testing";
import { fsTools } from "@gaia/tools-fs";

const tools = new ToolRegistry({ tools: fsTools(), workspace: new HostWorkspace({ root: process.cwd() }) });
const conversation = new Conversation({ model: new ScriptedModel(["Hello."]), tools, system: "Be brief." });
const found = await tools.call("file_search", { pattern: "package.json", content_pattern: "private" });
console.log(await conversation.ask("Hi"), found.ok);
// @ts-expect-error If the types were any, this line would compile.
const wrong: number = found.ok;
`;

/** Core and tools-fs alone make a working, typed agent, and install no native code. */
export async function checkLightLibraries(libraries: Tarball[], folder: string): Promise<void> {
  const light = libraries.filter(({ name }) => name === "@gaia/core" || name === "@gaia/tools-fs");
  install(light, folder);
  assert.deepEqual(pathsIn(folder, /\.node$|binding\.gyp$|node_modules\/@vscode$/), []);
  assert.equal(compileAndRun(folder, CONSUMER), "Hello. true\n");
}

/** Every entry of every library loads without its optional peers, and exports something. */
export async function checkLibraries(libraries: Tarball[], folder: string): Promise<void> {
  install(libraries, folder);
  assert.deepEqual(pathsIn(folder, /node-llama-cpp$/), []);
  const entries = libraries.flatMap(({ name }) => {
    const { exports } = JSON.parse(readFileSync(join(folder, "node_modules", name, "package.json"), "utf8"));
    return Object.keys(exports).map((path) => name + path.slice(1));
  });
  const source = entries.map((entry) => `console.log(Object.keys(await import("${entry}")).length > 0);\n`);
  assert.equal(compileAndRun(folder, source.join("")), "true\n".repeat(entries.length));
}

function install(tarballs: Tarball[], folder: string): void {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const pinned = JSON.parse(readFileSync(join(root, "packages/bash-tool/package.json"), "utf8")).devDependencies;
  // npm would take the newest `ai` for bash-tool's peer, which Node 20 cannot run. Its types need those of json-schema.
  const peers = tarballs.some(({ name }) => name === "@gaia/bash-tool")
    ? [`ai@${pinned.ai}`, "@types/json-schema@7"]
    : [];
  npmInstall(
    folder,
    "--ignore-scripts",
    `@types/node@${devDependencies["@types/node"]}`,
    ...peers,
    ...tarballs.map(({ path }) => path),
  );
}

/** `skipLibCheck` is off, so that a declaration that names a missing package fails here. */
function compileAndRun(folder: string, source: string): string {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", types: ["node"], skipLibCheck: false };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.ts"] }));
  writeFileSync(join(folder, "consumer.ts"), source);
  run(folder, join(root, "node_modules/.bin/tsc"));
  return run(folder, process.execPath, "consumer.js");
}
