import { readFileSync } from "node:fs";

const SHFMT_BINARY = /[\\/]tools-bash[\\/]src[\\/]format[\\/]shfmt-binary\.ts$/;
/** The parser inside the `editorconfig` package. */
const ONE_INI = /[\\/]@one-ini[\\/]wasm[\\/]one_ini\.js$/;
const ONE_INI_READ = /^const wasmPath = .*\nconst wasmBytes = .*$/m;

/**
 * Puts the WebAssembly that is otherwise read from `node_modules` into the chunk that uses it.
 * @type {import("esbuild").Plugin}
 */
export const withWebAssembly = {
  name: "with-webassembly",
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({ contents: readFileSync(path), loader: "base64" }));
    build.onLoad({ filter: SHFMT_BINARY }, () => ({
      contents:
        'import text from "@wasm-fmt/shfmt/wasm"; export const shfmtBinary = () => Buffer.from(text, "base64");',
    }));
    build.onLoad({ filter: ONE_INI }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      if (!ONE_INI_READ.test(source)) throw new Error(`${path} no longer reads its WebAssembly in the known way.`);
      const inlined = 'const wasmBytes = Buffer.from(require("./one_ini_bg.wasm"), "base64");';
      return { contents: source.replace(ONE_INI_READ, inlined) };
    });
  },
};
