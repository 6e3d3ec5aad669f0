// Builds the apps when npm installs them from a git URL. The root manifest's `bin`, `files` and run-time dependencies
// exist only for that kind of install. pnpm also runs this script, in the middle of the build's own `pnpm install`,
// where starting another build would never end.
import { prepareOrExit } from "./prepare.js";

if (process.env.npm_config_user_agent?.startsWith("npm/")) await prepareOrExit();
