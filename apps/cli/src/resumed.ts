export { afterResume } from "./sessions.ts";
