import { release, type, userInfo } from "node:os";
import { basename } from "node:path";
import { decodeText, installedPrograms, readBytes, type Workspace } from "@gaia/core";

/** Whose `sed`, `find` and `stat` a machine has. Their options differ. */
export type Userland = "GNU" | "BSD" | "BusyBox";

export interface MachineFacts {
  userland: Userland;
  /** One line for the model. */
  text: string;
}

/** What a model would otherwise guess about the machine. No program is run to find it out. */
export async function machineFacts(workspace: Workspace): Promise<MachineFacts> {
  const [system, userland] = await Promise.all([systemName(workspace), userlandOf(workspace)]);
  const fence = workspace.confined
    ? " Sandboxed: only the working folder is writable, and credential files are closed."
    : "";
  return { userland, text: `System: ${system}, ${userland} tools. User: ${userName(workspace)}.${fence}` };
}

async function systemName(workspace: Workspace): Promise<string> {
  if (process.platform === "darwin") return `macOS (Darwin ${release()})`;
  const file = await readBytes(workspace, "/etc/os-release", 4096).catch(() => undefined);
  const name = file && /^PRETTY_NAME=["']?([^"'\r\n]{1,80})/m.exec(decodeText(file.bytes))?.[1];
  return name?.replace(/ \(.*\)$/, "") ?? `${type()} ${release()}`;
}

async function userlandOf(workspace: Workspace): Promise<Userland> {
  if (/darwin|bsd/.test(process.platform)) return "BSD";
  const find = await (await installedPrograms(workspace)).find("find");
  return find && basename(await workspace.realPath(find)) === "busybox" ? "BusyBox" : "GNU";
}

function userName({ env }: Workspace): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return env.USER ?? "unknown";
  }
}
