import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cleanEnvironment, tempFolder } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { callerEnvironment } from "../bootstrap/prepare.js";

const ours = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

// Stands in for the CLI: tells what it was given.
const APP = `
const stdin = require("node:fs").readFileSync(0, "utf8");
console.log(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd(), stdin, env: process.env }));
process.exitCode = 3;`;

/** A checkout with the real bootstrap, in which pnpm and turbo are scripts that note their runs. */
function checkout() {
  const { packageManager, scripts } = JSON.parse(readFileSync(ours("package.json"), "utf8"));
  const root = tempFolder({
    "package.json": JSON.stringify({ type: "module", packageManager, scripts }),
    "pnpm-lock.yaml": "",
    "pnpm-workspace.yaml": "",
    "tsconfig.base.json": "",
    "tooling/bundle/app.js": "",
    "packages/.keep": "",
    "apps/cli/package.json": "{}",
    "apps/cli/src/app.js": APP,
    ".bootstrap/pnpm": packageManager,
    ".bootstrap/node_modules/pnpm": "",
    ".bootstrap/node_modules/.bin/pnpm": "#!/bin/sh\necho install | tee -a steps; touch node_modules/.modules.yaml",
    "node_modules/.bin/turbo":
      "#!/bin/sh\necho build | tee -a steps; cat; cd apps/cli; mkdir -p dist; cp src/app.js dist/gaia-bash.js",
  });
  for (const tool of [".bootstrap/node_modules/.bin/pnpm", "node_modules/.bin/turbo"])
    chmodSync(join(root, tool), 0o755);
  for (const path of ["tooling/bootstrap", ".npmrc"]) cpSync(ours(path), join(root, path), { recursive: true });
  const cwd = tempFolder();
  const env = cleanEnvironment({ npm_config_update_notifier: "false" });
  const start = (...args: string[]) =>
    spawnSync("npm", ["--prefix", root, "start", "--", ...args], { cwd, env, input: "piped", encoding: "utf8" });
  return { root, cwd, env, start, steps: () => readFileSync(join(root, "steps"), "utf8").trim().split("\n") };
}

test("npm start becomes the CLI as the caller would have run it, with the set-up's words on stderr", () => {
  const { cwd, env, start } = checkout();
  const { status, stdout, stderr } = start("it's $HOME", "--print");
  const seen = JSON.parse(stdout);
  expect(seen).toMatchObject({
    args: ["it's $HOME", "--print"],
    cwd,
    stdin: "piped",
    env: { PATH: env.PATH, PWD: cwd },
  });
  expect(Object.keys(seen.env).filter((name) => /^(npm_|INIT_CWD|NODE$|COLOR$)/.test(name))).toEqual([]);
  expect(stderr).toContain("building");
  expect(status).toBe(3);
});

test("a later start does only what a change calls for", () => {
  const { root, start, steps } = checkout();
  start();
  expect(start().stderr).toBe("");
  writeFileSync(join(root, "apps/cli/src/app.js"), 'console.log("new")');
  expect(start().stdout).toBe("new\n");
  expect(steps()).toEqual(["install", "build", "build"]);
});

test("a failed step is named, and tried again next time", () => {
  const { root, start } = checkout();
  rmSync(join(root, "apps/cli/src/app.js"));
  for (const { status, stdout, stderr } of [start(), start()]) {
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toContain("building failed");
  }
});

test("on Windows, the caller's Path survives without what npm put before it", () => {
  const Path = "C:\\gaia\\node_modules\\.bin;C:\\npm\\node-gyp-bin;C:\\Windows;C:\\Git\\cmd";
  expect(callerEnvironment({ Path, npm_lifecycle_event: "start" }, "win32")).toEqual({
    PATH: "C:\\Windows;C:\\Git\\cmd",
  });
});
