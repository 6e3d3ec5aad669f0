// `npm start`: sets the checkout up, then becomes the CLI in the folder that npm was called from.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { callerEnvironment, prepareOrExit, root } from "./prepare.js";

await prepareOrExit();

const folder = process.env.INIT_CWD ?? process.cwd();
const env = { ...callerEnvironment(), PWD: folder };
for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
Object.assign(process.env, env);
process.chdir(folder);
await import(pathToFileURL(join(root, "apps/cli/dist/gaia-bash.js")).href);
