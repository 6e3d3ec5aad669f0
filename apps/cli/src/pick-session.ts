export { pickSession } from "./sessions.ts";
