export { applyEdit, type Edit, type EditOutcome } from "./edit/apply-edit.ts";
export { fsTools } from "./fs-tools.ts";
export { type Walk, walkFiles } from "./search/walk.ts";
