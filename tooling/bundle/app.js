// Bundles the app in the current folder. What its manifest lists for run time stays outside the bundle;
// everything else is inlined, so that the packed app installs alone.
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { withoutBlessedEntry } from "./blessed.js";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const { dependencies, optionalDependencies, peerDependencies } = manifest;

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { [manifest.name]: "src/bin.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  conditions: ["@gaia/source"],
  // The engine is named too for the app that has no model: imports are resolved before unused code is dropped.
  external: ["node-llama-cpp", ...Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })],
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  plugins: [withoutBlessedEntry],
  logLevel: "warning",
});
chmodSync(manifest.bin[manifest.name], 0o755);
