import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "../../bootstrap/prepare.js";

/** Runs a program as a user would, without the checkout's tools on the PATH. Returns its stdout. */
export function run(cwd: string, program: string, ...args: string[]): string {
  const PATH = process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.startsWith(root))
    .join(delimiter);
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, PATH },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
  return stdout;
}

export function npmInstall(folder: string, ...args: string[]): void {
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", "--engine-strict", ...args);
}

/** The paths of all files and folders below `folder` that match. */
export function pathsIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => pattern.test(path));
}
