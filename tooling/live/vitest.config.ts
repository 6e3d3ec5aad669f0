import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig({
  ...base,
  root: fileURLToPath(new URL(".", import.meta.url)),
  test: {
    include: ["*.test.ts"],
    reporters: "verbose",
    // A large model on a slow CPU reads a prompt for minutes.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    expect: { requireAssertions: true, poll: { timeout: 240_000, interval: 200 } },
  },
});
