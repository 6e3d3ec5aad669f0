export { formatScripts, lintScripts } from "./script-commands.ts";
