// npm runs this in its own clone when the CLI is installed from a git URL; the root manifest's `bin`, `files` and
// run-time dependencies are there for that alone. pnpm runs it too, from within the set-up that it would start again.
import { prepareOrExit } from "./prepare.js";

if (process.env.npm_config_user_agent?.startsWith("npm/")) await prepareOrExit();
