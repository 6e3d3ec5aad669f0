import { spawnSync } from "node:child_process";
import type { TestProject } from "vitest/node";
import { startContainer } from "./container.ts";
import { SSHD, startSshd } from "./sshd.ts";

/** Starts the machine on which a project runs the contract suites. Where it cannot, they skip with the reason. */
export default async function setup(project: TestProject): Promise<(() => Promise<void>) | undefined> {
  const ssh = project.name === "ssh";
  const missing = (ssh ? ["ssh", SSHD] : ["podman", "runc", "busybox"]).find(
    (program) => spawnSync("sh", ["-c", 'command -v "$0"', program]).status !== 0,
  );
  if (missing) {
    project.provide("machine", { missing });
    return undefined;
  }
  const { name, bin, stop } = await (ssh ? startSshd() : startContainer({ shareTemporaryFiles: true }));
  project.provide("machine", { name, bin });
  return stop;
}
