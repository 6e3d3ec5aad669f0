import { readFileSync } from "node:fs";
import { join } from "node:path";

const ZOD_LOCALES = /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/;
const OPENAI_CLIENT = /[\\/]openai[\\/]client\.mjs$/;
/** The lines that import, make and re-export each API of OpenAI's other than chat. */
const OTHER_APIS =
  /^(import \{ (?!Chat ).* from "\.\/resources\/.*| +this\.\w+ = new API\.(?!Chat\().*|OpenAI\.(?!Chat )[A-Z]\w+ = [A-Z]\w+;)$/gm;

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
    // The OpenAI client carries every API, from audio to videos. The apps use chat and plain requests.
    build.onLoad({ filter: OPENAI_CLIENT }, ({ path }) => ({
      contents: readFileSync(path, "utf8")
        .replace(OTHER_APIS, "")
        .replace('"./resources/index.mjs"', '"./resources/chat/chat.mjs"'),
    }));
  },
};
