export { commandIntent } from "./analysis/command-intent.ts";
