// Compiles the library in the current folder, leaving nothing of an earlier build behind.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
process.exitCode = spawnSync("tsc -p tsconfig.json", { shell: true, stdio: "inherit" }).status ?? 1;
