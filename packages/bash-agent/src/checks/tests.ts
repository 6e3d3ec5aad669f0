export { flawOfTests } from "./check-script.ts";
