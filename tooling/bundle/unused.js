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
  },
};
