// A program that runs one command and never closes its shell.
import { HostWorkspace } from "@gaia/core";
import { Shell } from "../../src/shell/shell.ts";
import { WrappedWorkspace } from "./wrapped-workspace.ts";

const { pty, wrapped, root, command } = JSON.parse(process.env.TASK);
const workspace = new (wrapped ? WrappedWorkspace : HostWorkspace)({ root });
await new Shell(workspace, { pty }).run(command);
