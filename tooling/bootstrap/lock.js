import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Runs `work` while no other process holds the lock file, taking over from one that has died.
 * @param {string} file
 * @param {() => void} work
 * @returns {Promise<void>}
 */
export async function withLock(file, work) {
  while (!acquire(file)) await sleep(200);
  try {
    work();
  } finally {
    rmSync(file, { force: true });
  }
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function acquire(file) {
  try {
    writeFileSync(file, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
  }
  try {
    process.kill(Number.parseInt(readFileSync(file, "utf8"), 10), 0);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EPERM") rmSync(file, { force: true });
  }
  return false;
}
