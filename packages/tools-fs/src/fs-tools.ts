import type { Tool } from "@gaia/core";
import { fileEdit } from "./file-edit.ts";
import { fileRead } from "./file-read.ts";
import { fileSearch } from "./file-search.ts";
import { fileWrite } from "./file-write.ts";
import { WriteLocks } from "./write-locks.ts";

/** file_read, file_write, file_edit and file_search. Conversations that share one set take turns to write a file. */
export function fsTools(): Tool[] {
  const locks = new WriteLocks();
  return [fileRead(), fileWrite(locks), fileEdit(locks), fileSearch()];
}
