// A program that runs one command and never closes its shell.
import { HostWorkspace } from "@gaia/core";
import { Shell } from "../../src/shell/shell.ts";
import { WrappedWorkspace } from "./wrapped-workspace.ts";

const { pty, wrapped, root, command, remote } = JSON.parse(process.env.TASK);
const workspace = remote ? await connect(remote) : new (wrapped ? WrappedWorkspace : HostWorkspace)({ root });
await new Shell(workspace, { pty }).run(command);

async function connect({ kind, name, bin }) {
  const { containerTarget, openRemote, sshTarget } = await import("../../../remote/src/index.ts");
  const target = (kind === "ssh" ? sshTarget : containerTarget)(`${name}:${root}`);
  return openRemote(target, { env: { PATH: `${bin}:${process.env.PATH}` } });
}
