export { applyEdit, type Edit, type EditOutcome } from "./edit/apply-edit.ts";
export { fsTools } from "./fs-tools.ts";
export { globMatcher, globProblem } from "./search/glob.ts";
export { type Walk, walkFiles } from "./search/walk.ts";
