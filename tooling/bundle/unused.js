import { join } from "node:path";

const ZOD_LOCALES = /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/;

/**
 * Leaves out of the bundle what libraries load at start-up and the apps never use.
 * @type {import("esbuild").Plugin}
 */
export const withoutUnusedParts = {
  name: "without-unused-parts",
  setup(build) {
    // Zod's messages in some fifty languages, which a library's way of importing it can keep from being dropped.
    build.onLoad({ filter: ZOD_LOCALES }, () => ({ contents: 'export { default as en } from "./en.js";' }));
    // On Node the MCP server's SDK loads Ajv, a twentieth of the start-up time. Its own defaults for browsers have a
    // small validator instead, and lack only stdin and stdout, which the app passes in. The MCP client is not affected.
    build.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, "shimsBrowser.mjs"),
    }));
  },
};
