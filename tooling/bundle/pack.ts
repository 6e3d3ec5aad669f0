import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { members, root } from "../bootstrap/prepare.js";

export interface Tarball {
  name: string;
  isApp: boolean;
  path: string;
}

/** Packs every app and library into `folder`. */
export function pack(folder: string): Tarball[] {
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd: root, stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" });
  // Turbo lays a cached build over whatever is there, which may be the files of another.
  for (const member of members()) rmSync(join(root, member, "dist"), { recursive: true, force: true });
  run("turbo", "run", "build", "--output-logs=errors-only");
  mkdirSync(folder, { recursive: true });
  run("pnpm", "--filter=./apps/*", "--filter=./packages/*", "pack", "--pack-destination", folder);
  return members().map((member) => {
    const { name, version } = JSON.parse(readFileSync(join(root, member, "package.json"), "utf8"));
    const file = `${name.replace("@", "").replace("/", "-")}-${version}.tgz`;
    return { name, isApp: member.startsWith("apps"), path: join(folder, file) };
  });
}
