import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, type TestContext } from "vitest";
import { type Machine, type MachineOptions, machine } from "./apps.ts";
import { startContainer } from "./container.ts";
import { type Files, quoted, sh, tempFolder } from "./folders.ts";
import { needsPrograms } from "./programs.ts";
import { SSHD, startSshd, type TestSshd } from "./sshd.ts";

/** A user's machine, and a real target that its ssh or podman reaches. */
export interface MachineWithTarget extends Machine {
  /** The flag that names the target and its folder. */
  flag: string[];
  label: string;
  /** The target's working folder. */
  folder: string;
  /** A folder for settings outside it: a container's own /etc. */
  etc: string;
  /** Where this machine sees a path of the target's. */
  at(path: string): string;
  /** Holds the transport. */
  bin: string;
  sshd?: TestSshd;
}

export interface TargetOptions extends MachineOptions {
  /** In the target's working folder, and in its `etc`. */
  there?: Files;
  settings?: Files;
}

export async function withTarget(
  context: Pick<TestContext, "skip">,
  kind: "ssh" | "container",
  { there, settings, ...options }: TargetOptions = {},
): Promise<MachineWithTarget> {
  needsPrograms(context, ...(kind === "ssh" ? ["ssh", SSHD] : ["podman", "runc", "busybox"]));
  let [folder, etc] = [tempFolder(there), tempFolder(settings)];
  const target = await (kind === "ssh" ? startSshd() : startContainer());
  onTestFinished(target.stop);
  const rootfs = "rootfs" in target ? target.rootfs : "/";
  if (kind === "container") {
    sh(rootfs, `cp -a ${quoted(folder)} app; cp -R ${quoted(etc)}/. etc`);
    [folder, etc] = ["/app", "/etc"];
  }
  const { name, bin } = target;
  return {
    ...(await machine({ ...options, env: { PATH: `${bin}:${process.env.PATH}`, ...options.env } })),
    flag: [`--${kind}`, `${name}:${folder}`],
    label: `${name} (${kind})`,
    folder,
    etc,
    at: (path) => join(rootfs, path),
    bin,
    sshd: "rootfs" in target ? undefined : target,
  };
}

/** The children of a process that a test started, whose command line holds `word`. Linux only. */
export function childrenOf(pid: number | undefined, word: string): number[] {
  const read = (path: string): string => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      // It has just ended.
      return "";
    }
  };
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && read(`/proc/${name}/status`).includes(`\nPPid:\t${pid}\n`))
    .filter((name) => read(`/proc/${name}/cmdline`).includes(word))
    .map(Number);
}
