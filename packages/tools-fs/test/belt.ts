import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestToolbeltOptions, testToolbelt } from "@gaia/test-kit";
import { fsTools } from "../src/index.ts";

/** The file tools in a new folder, with short ways to call them and to look behind their back. */
export async function fsBelt(files: TestToolbeltOptions["files"] = {}, options: TestToolbeltOptions = {}) {
  const belt = await testToolbelt(fsTools(), { files, ...options });
  return {
    ...belt,
    read: (path, more = {}, textLimit = undefined) => belt.call("file_read", { path, ...more }, { textLimit }),
    write: (path, content) => belt.call("file_write", { path, content }),
    edit: (path, old_string, new_string, more = {}) =>
      belt.call("file_edit", { path, old_string, new_string, ...more }),
    bytes: (path) => readFileSync(join(belt.root, path)),
    text: (path) => readFileSync(join(belt.root, path), "utf8"),
  };
}

export const hashOf = (content) => createHash("sha256").update(content).digest("hex").slice(0, 12);
export const latin1 = (text) => Buffer.from(text, "latin1");
export const utf16le = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
export const utf16be = (text) => utf16le(text).swap16();
