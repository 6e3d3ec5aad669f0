import { spawnSync } from "node:child_process";
import { readBytes } from "@gaia/core";
import { cleanEnvironment, needs, needsPrograms, tempFolder } from "@gaia/test-kit";
import { beforeEach, onTestFinished } from "vitest";
import { openSandbox, type SandboxOptions } from "../src/index.ts";

export function needsBubblewrap() {
  beforeEach((context) => needsPrograms(context, "bwrap"));
}

export function needsOverlays() {
  needsBubblewrap();
  beforeEach((context) => {
    const help = spawnSync("bwrap", ["--help"], { encoding: "utf8" }).stdout;
    needs(context, help.includes("--overlay-src"), "bubblewrap is older than 0.11");
  });
}

/** A sandbox on a new folder and an empty home, unless told otherwise. */
export async function sandbox(options: Partial<SandboxOptions> = {}) {
  const workspace = await openSandbox({ root: tempFolder(), env: cleanEnvironment(), ...options });
  onTestFinished(() => workspace.close());
  return {
    workspace,
    root: workspace.root,
    bash: (script: string) => workspace.run(["bash", "-c", script]),
    read: async (path: string) => (await readBytes(workspace, path, 2 ** 24)).bytes.toString(),
    write: (path: string, text = "planted\n") => workspace.write(path, Buffer.from(text)),
  };
}
