import { HostWorkspace } from "@gaia/core";

/** Launches programs in namespaces of their own, so that their pids, /tmp and loopback are not the host's. */
export class WrappedWorkspace extends HostWorkspace {
  override readonly confined = true;

  override async launch(argv, cwd) {
    const binds = [this.root, await this.scratch()].flatMap((path) => ["--bind", path, path]);
    const system = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"];
    return ["bwrap", "--unshare-all", "--die-with-parent", ...system, ...binds, "--chdir", cwd, "--", ...argv];
  }
}
