import { readFile } from "node:fs/promises";
import { cleanEnvironment, needsPrograms, tempFolder, testWorkspace } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import { localSandbox } from "../../src/local.ts";
import { StandInVm } from "./vercel-stand-in.ts";

/** `identity` is `{ sandboxId }` for @vercel/sandbox 1, and `{ name }` for later versions. */
export function standInVm(identity) {
  const vm = new StandInVm(tempFolder(), cleanEnvironment());
  onTestFinished(() => vm.stop());
  return Object.assign(vm, identity);
}

/** What a user would write for a machine of their own: three methods, on real bash. */
export async function customSandbox() {
  const workspace = await testWorkspace(tempFolder());
  return {
    root: workspace.root,
    async executeCommand(command, { signal } = {}) {
      const { stdout, stderr, exitCode } = await workspace.run(["bash", "-c", command], {
        signal,
        maxOutputBytes: 1e7,
      });
      return { stdout, stderr, exitCode };
    },
    readFile: (path) => readFile(path, "utf8"),
    async writeFiles(files) {
      for (const { path, content } of files) await workspace.write(path, Buffer.from(content));
    },
  };
}

/** A local sandbox in a new folder, closed when the test ends. */
export function testLocalSandbox(context, options = {}) {
  if (options.confined !== false) needsPrograms(context, "bwrap");
  const sandbox = localSandbox({ cwd: tempFolder(), env: cleanEnvironment(), ...options });
  onTestFinished(() => sandbox.close());
  return sandbox;
}

/** A sandbox that only records what it is asked. */
export function recordingSandbox(stdout = "") {
  const commands = [];
  const writes = [];
  return {
    commands,
    writes,
    async executeCommand(command) {
      commands.push(command);
      return { stdout, stderr: "", exitCode: 0 };
    },
    readFile: async () => "",
    writeFiles: async (files) => void writes.push(files),
  };
}
