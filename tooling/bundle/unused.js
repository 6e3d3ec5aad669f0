import { readFileSync } from "node:fs";

/** What libraries load at start-up and the apps never use, with what stands in for it. */
const STAND_INS = [
  // Zod's messages in some fifty languages, which the MCP SDK's way of importing it keeps from being dropped.
  { filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/, contents: 'export { default as en } from "./en.js";' },
  // Ajv, with which the MCP SDK checks a client's answer to an elicitation. The server asks for none.
  {
    filter: /[\\/]@modelcontextprotocol[\\/].*[\\/]ajv-provider\.js$/,
    contents: `export class AjvJsonSchemaValidator {
      getValidator() { throw new Error("Ajv is left out of this bundle."); }
    }`,
  },
];

const MCP_SCHEMAS = /[\\/]@modelcontextprotocol[\\/]sdk[\\/]dist[\\/]esm[\\/]types\.js$/;
const SCHEMA_DEFINITION = /^((?:export )?const \w+Schema = )([\s\S]*?);$(?!\n[ })\]])/gm;

const OPENAI_CLIENT = /[\\/]openai[\\/]client\.mjs$/;
/** The lines that import, make and re-export each API of OpenAI's other than chat. */
const OTHER_APIS =
  /^(import \{ (?!Chat ).* from "\.\/resources\/.*| +this\.\w+ = new API\.(?!Chat\().*|OpenAI\.(?!Chat )[A-Z]\w+ = [A-Z]\w+;)$/gm;

/**
 * Leaves those parts out of the bundle.
 * @type {import("esbuild").Plugin}
 */
export const withoutUnusedParts = {
  name: "without-unused-parts",
  setup(build) {
    for (const { filter, contents } of STAND_INS) build.onLoad({ filter }, () => ({ contents }));
    // The MCP SDK builds the schema of every message in the protocol. Marked as pure, the unused ones are dropped.
    build.onLoad({ filter: MCP_SCHEMAS }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(SCHEMA_DEFINITION, "$1/* @__PURE__ */ (() => $2)();"),
    }));
    // The OpenAI client carries every API, from audio to videos. The apps use chat and plain requests.
    build.onLoad({ filter: OPENAI_CLIENT }, ({ path }) => ({
      contents: readFileSync(path, "utf8")
        .replace(OTHER_APIS, "")
        .replace('"./resources/index.mjs"', '"./resources/chat/chat.mjs"'),
    }));
  },
};
