import { join } from "node:path";
import { defineConfig } from "vitest/config";
import base from "../../../../vitest.config.ts";

const manifest = join(process.env.PEERS_FOLDER, "package.json");

export default defineConfig({
  ...base,
  plugins: [
    {
      name: "other-peers",
      enforce: "pre",
      resolveId(id) {
        return /^(ai|just-bash)(\/|$)/.test(id) ? this.resolve(id, manifest) : null;
      },
    },
  ],
  test: {
    ...base.test,
    projects: undefined,
    include: ["packages/bash-tool/test/*.test.ts", "packages/bash-tool/test/peers/in-use.ts"],
    exclude: ["**/package.test.ts", "**/local.test.ts"],
  },
});
