import { statSync, symlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { errorCode } from "../file-errors.ts";

/**
 * Makes a symbolic link, which Windows allows only to administrators and in Developer Mode. Anyone may make a junction,
 * which does as well for a folder, and is what npm and pnpm make.
 */
export function makeWindowsLink(target: string, path: string, symlink: typeof symlinkSync = symlinkSync): void {
  try {
    symlink(target, path);
  } catch (error) {
    if (errorCode(error) !== "EPERM") throw error;
    const absolute = resolve(dirname(path), target);
    // The folder may be restored after the link, so one that is missing counts too, if the link named it as a junction does.
    const found = statSync(absolute, { throwIfNoEntry: false });
    if (found ? !found.isDirectory() : absolute !== target.replace(/[\\/]$/, "")) {
      throw new Error(`a link to ${target} can only be made in Windows's Developer Mode, or by an administrator`);
    }
    symlink(absolute, path, "junction");
  }
}
