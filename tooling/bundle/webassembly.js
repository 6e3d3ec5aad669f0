import { copyFileSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SHFMT_BINARY = /[\\/]tools-bash[\\/]src[\\/]format[\\/]shfmt-binary\.ts$/;
const EDITORCONFIG_PARSER = { script: "@one-ini/wasm/one_ini.js", binary: "one_ini_bg.wasm" };

/**
 * Puts shfmt's WebAssembly, which is otherwise read from `node_modules`, into the chunk that uses it.
 * @type {import("esbuild").Plugin}
 */
export const withShfmt = {
  name: "with-shfmt",
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({ contents: readFileSync(path), loader: "base64" }));
    build.onLoad({ filter: SHFMT_BINARY }, () => ({
      contents:
        'import text from "@wasm-fmt/shfmt/wasm"; export const shfmtBinary = () => Buffer.from(text, "base64");',
    }));
  },
};

/**
 * The parser inside the `editorconfig` package reads its WebAssembly from its own folder, which in a bundle is the
 * folder of the chunks.
 * @param {import("esbuild").Metafile["outputs"]} chunks
 * @param {string} folder
 * @returns {void}
 */
export function copyEditorConfigParser(chunks, folder) {
  const { script, binary } = EDITORCONFIG_PARSER;
  const inputs = Object.values(chunks).flatMap((chunk) => Object.keys(chunk.inputs));
  const bundled = inputs.find((path) => path.endsWith(script));
  if (bundled) copyFileSync(join(dirname(bundled), binary), join(folder, binary));
}
