// Bundles the app in the current folder. What its manifest lists for run time stays outside the bundle;
// everything else is inlined, so that the packed app installs alone.
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, transform } from "esbuild";
import { withoutBlessedEntry } from "./blessed.js";
import { lazyImportFaults, reachableChunks } from "./lazy-imports.js";
import { thirdPartyNotices } from "./notices.js";
import { withoutUnusedParts } from "./unused.js";
import { copyEditorConfigParser, withShfmt } from "./webassembly.js";

const { name, dependencies, optionalDependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
// The engine is named too for the app that has no model: imports are resolved before unused code is dropped.
const external = Object.keys({ "node-llama-cpp": "", ...dependencies, ...optionalDependencies, ...peerDependencies });
const common = /** @type {const} */ ({ minify: true, platform: "node", target: "node20", logLevel: "warning" });

/**
 * jsonc-parser's main file hides its imports from a bundler, so its ES modules are taken.
 * @type {import("esbuild").Plugin}
 */
const jsoncAsModules = {
  name: "jsonc-as-modules",
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^jsonc-parser$/ }, ({ kind, resolveDir }) =>
      resolve("jsonc-parser/lib/esm/main.js", { kind, resolveDir }),
    );
  },
};

// Only ES modules can be split, so that each mode loads just its own code.
const { outputFiles, metafile } = await build({
  ...common,
  entryPoints: { main: "src/bin.ts" },
  outdir: "dist/chunks",
  bundle: true,
  splitting: true,
  format: "esm",
  conditions: ["@gaia/source"],
  external,
  define: { "import.meta.url": "__filename" },
  plugins: [withoutUnusedParts, withoutBlessedEntry, jsoncAsModules, withShfmt],
  metafile: true,
  write: false,
});

const faults = lazyImportFaults(metafile);
if (faults.length > 0) throw new Error(faults.join("\n"));

const outputs = reachableChunks(metafile, "dist/chunks/main.js");

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/chunks", { recursive: true });
const digest = createHash("sha256");
for (const { path, text } of outputFiles) {
  const file = `dist/chunks/${basename(path)}`;
  if (!outputs[file]) continue;
  const script = await asScript(text);
  digest.update(script);
  writeFileSync(file, script);
}
copyEditorConfigParser(outputs, "dist/chunks");

const app = `{ folder: __dirname, name: ${JSON.stringify(name)}, build: "${digest.digest("hex").slice(0, 16)}" }`;
await build({
  ...common,
  stdin: { contents: `import { launch } from "./launcher.js"; launch(${app});`, resolveDir: import.meta.dirname },
  outfile: `dist/${name}.js`,
  bundle: true,
  format: "cjs",
  banner: { js: "#!/usr/bin/env node" },
});
chmodSync(`dist/${name}.js`, 0o755);
// Node starts a CommonJS file much sooner than an ES module.
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeFileSync("dist/THIRD-PARTY-NOTICES.md", thirdPartyNotices({ ...metafile, outputs }));

/**
 * Turns a chunk into the function that the launcher calls, since only a script's compiled form can be kept.
 * @param {string} chunk
 * @returns {Promise<string>}
 */
async function asScript(chunk) {
  // Some of these are ES modules, and a cached script cannot use import() itself.
  const handedOver = external.reduce((text, id) => text.replaceAll(`import("${id}")`, `__import("${id}")`), chunk);
  const options = /** @type {const} */ ({ ...common, format: "cjs", supported: { "dynamic-import": false } });
  const { code } = await transform(withPlainExports(handedOver), options);
  return `(function(module,require,__filename,__dirname,__import){"use strict";${code}\n})`;
}

/**
 * Turns the export statement that esbuild puts at the end of a chunk into one object of getters. Its own conversion
 * defines each export twice, in a loop, which is a thirtieth of the work of a query.
 * @param {string} chunk
 * @returns {string}
 */
function withPlainExports(chunk) {
  return chunk.replace(/export\{([\w$, ]+)\};(?=\n(\/\*! Bundled license.*)?$)/s, (_, /** @type {string} */ list) => {
    const getters = list.split(",").map((each) => {
      const [local, exported = local] = each.split(" as ");
      return `get ${exported}(){return ${local}}`;
    });
    return `module.exports={__esModule:true,${getters.join(",")}};`;
  });
}
