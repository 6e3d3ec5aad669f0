export { reviewScripts, testScripts } from "./script-commands.ts";
