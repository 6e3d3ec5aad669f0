export { followTurn } from "./turns.ts";
