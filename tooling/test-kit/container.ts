import { execFileSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { processesMatching } from "./programs.ts";
import type { TestMachine } from "./sshd.ts";

/** Settings that work in a virtual machine with no overlay file system and no systemd. */
const ENGINE = "--runtime runc --storage-driver vfs --cgroup-manager cgroupfs --events-backend none".split(" ");
const RUN = "--detach --network none --ulimit nofile=1024:1024 --ulimit nproc=4096:4096".split(" ");

export interface ContainerOptions {
  /** Programs of this machine to put beside BusyBox. Defaults to bash alone. */
  programs?: readonly string[];
  /** BusyBox's programs to leave out. */
  without?: readonly string[];
  /** Shares the folder for temporary files, so that a test can arrange the container's files as its own. */
  shareTemporaryFiles?: boolean;
}

export interface TestContainer extends TestMachine {
  /** The container's `/`, as seen from here. */
  rootfs: string;
}

/** A running podman container with no network, whose files are made here from BusyBox: no image is needed. */
export async function startContainer(options: ContainerOptions = {}): Promise<TestContainer> {
  const { programs = ["bash"], without = [], shareTemporaryFiles = false } = options;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "gaia-pod-")));
  const [rootfs, bin, name] = [join(folder, "root"), join(folder, "bin"), "test-box"];
  for (const each of ["bin", "usr/bin", "etc", "root", "tmp"]) mkdirSync(join(rootfs, each), { recursive: true });
  chmodSync(join(rootfs, "tmp"), 0o1777);
  writeFileSync(join(rootfs, "etc/passwd"), "root:x:0:0::/root:/bin/sh\n");
  writeFileSync(join(rootfs, "etc/os-release"), 'PRETTY_NAME="Test Box 1"\n');
  for (const program of ["busybox", ...programs]) install(program, rootfs);
  for (const applet of output("busybox", "--list").split("\n")) {
    if (![...programs, ...without, "busybox"].includes(applet)) symlinkSync("busybox", join(rootfs, "bin", applet));
  }
  symlinkSync("../../bin/busybox", join(rootfs, "usr/bin/env"));

  mkdirSync(bin);
  const script = (program: string, text: string): void =>
    writeFileSync(join(bin, program), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const store = ["root", "runroot", "tmpdir"].map((option) => `--${option} '${join(folder, `_${option}`)}'`);
  const path = `PATH='${process.env.PATH}'`;
  script("podman", `${path} exec '${which("podman")}' ${[...ENGINE, ...store].join(" ")} "$@"`);
  // The product tries docker first, and a test must never reach the user's own engine.
  script("docker", 'echo "Error response from daemon: No such container: $3" >&2; exit 1');
  const podman = (...args: string[]): string => output(join(bin, "podman"), ...args);
  const shared = shareTemporaryFiles ? ["--volume", `${dirname(folder)}:${dirname(folder)}`] : [];
  // A shell as process 1 reaps orphans.
  podman(
    "run",
    "--name",
    name,
    ...RUN,
    ...shared,
    "--rootfs",
    rootfs,
    "/bin/sh",
    "-c",
    "while :; do sleep 3600 & wait; done",
  );
  const stop = async (): Promise<void> => {
    podman("rm", "--force", "--time", "0", name);
    // podman's own clean-up runs on for a moment, and would make its folders anew.
    while (processesMatching(`${folder}/_root`).length > 0) await sleep(20);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  return { name, bin, rootfs, stop };
}

/** Copies a program and the libraries that it loads. */
function install(program: string, rootfs: string): void {
  const path = which(program);
  copyFileSync(path, join(rootfs, "bin", program));
  for (const [library] of output("sh", "-c", 'ldd "$0" || :', path).matchAll(/\/\S+(?= \(0x)/g)) {
    mkdirSync(dirname(join(rootfs, library)), { recursive: true });
    copyFileSync(library, join(rootfs, library));
  }
}

function which(program: string): string {
  return output("sh", "-c", 'command -v "$0"', program);
}

function output(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();
}
