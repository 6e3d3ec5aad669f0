import type { Tool } from "@gaia/core";
import { fileEdit } from "./file-edit.ts";
import { fileRead } from "./file-read.ts";
import { fileSearch } from "./file-search.ts";
import { fileWrite } from "./file-write.ts";

/** file_read, file_write, file_edit and file_search. */
export function fsTools(): Tool[] {
  return [fileRead(), fileWrite(), fileEdit(), fileSearch()];
}
