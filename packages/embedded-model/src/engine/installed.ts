import { createRequire } from "node:module";
import { ModelError } from "@gaia/core";

/** Whether node-llama-cpp can be found. It is not loaded. */
export function isEngineInstalled(): boolean {
  try {
    createRequire(import.meta.url).resolve("node-llama-cpp");
    return true;
  } catch {
    return false;
  }
}

export function requireEngine(): void {
  if (isEngineInstalled()) return;
  throw new ModelError(
    "load_failed",
    "Running a GGUF model needs the optional package node-llama-cpp, which is not installed. " +
      "Run `npm install node-llama-cpp@3` (with -g beside a global install), or use Lemonade Server.",
  );
}
