import type { Tool } from "@gaia/core";
import { fileEdit } from "./file-edit.ts";
import { fileRead } from "./file-read.ts";
import { fileSearch } from "./file-search.ts";
import { fileWrite } from "./file-write.ts";

export { applyEdit, type Edit, type EditOutcome } from "./edit/apply-edit.ts";
export { globMatcher, globProblem } from "./search/glob.ts";
export { type Walk, walkFiles } from "./search/walk.ts";

/** file_read, file_write, file_edit and file_search. */
export function fsTools(): Tool[] {
  return [fileRead(), fileWrite(), fileEdit(), fileSearch()];
}
