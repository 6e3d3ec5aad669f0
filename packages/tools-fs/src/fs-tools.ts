import type { Tool } from "@gaia/core";
import { fileEdit } from "./file-edit.ts";
import { fileRead } from "./file-read.ts";
import { fileSearch } from "./file-search.ts";
import { fileWrite } from "./file-write.ts";
import { WriteLocks } from "./write-locks.ts";

/** Process-wide, as the files are: two conversations must take turns at one, whoever made their tools. */
const locks = new WriteLocks();

/** file_read, file_write, file_edit and file_search. */
export function fsTools(): Tool[] {
  return [fileRead(), fileWrite(locks), fileEdit(locks), fileSearch()];
}
