import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** shfmt, compiled to WebAssembly. An app's bundle has these bytes inlined in place of this file. */
export function shfmtBinary(): Uint8Array<ArrayBuffer> {
  return readFileSync(createRequire(import.meta.url).resolve("@wasm-fmt/shfmt/wasm"));
}
