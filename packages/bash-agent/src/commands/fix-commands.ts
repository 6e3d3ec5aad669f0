export { fixScripts } from "./script-commands.ts";
