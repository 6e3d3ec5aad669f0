import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { SYSTEM_SEARCH_PATH } from "./host-programs.ts";

/** Removes a folder that commands have written in, and so may hold folders without permissions, or nested very deep. */
export async function removeTree(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch {
    const script = 'chmod -R u+rwX -- "$0"; rm -rf -- "$0"';
    await new Promise((done) =>
      execFile("/bin/sh", ["-c", script, folder], { cwd: "/", env: { PATH: SYSTEM_SEARCH_PATH } }, done),
    );
  }
}
