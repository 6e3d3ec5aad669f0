import { readBytes } from "@gaia/core";
import { cleanEnvironment, needsPrograms, tempFolder } from "@gaia/test-kit";
import { beforeEach, onTestFinished } from "vitest";
import { openSandbox, type SandboxOptions } from "../src/index.ts";

export function needsBubblewrap() {
  beforeEach((context) => needsPrograms(context, "bwrap"));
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
