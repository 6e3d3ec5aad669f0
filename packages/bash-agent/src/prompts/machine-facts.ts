import { basename } from "node:path";
import { decodeText, fallBackTo, installedPrograms, readBytes, type Workspace } from "@gaia/core";

/** Whose `sed`, `find` and `stat` a machine has. Their options differ. */
export type Userland = "GNU" | "BSD" | "BusyBox";

const KERNELS: Partial<Record<NodeJS.Platform, string>> = { linux: "Linux", win32: "Windows" };

export interface MachineFacts {
  /** As in "Debian GNU/Linux 12". */
  name: string;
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
  const target = workspace.target ? `Machine: ${workspace.target}, where all commands run and all files are. ` : "";
  return {
    name: system,
    userland,
    text: `${target}System: ${system}, ${userland} tools. User: ${workspace.system.user}.${fence}`,
  };
}

async function systemName(workspace: Workspace): Promise<string> {
  const { platform, release } = workspace.system;
  if (platform === "darwin") return `macOS (Darwin ${release})`;
  const file = await readBytes(workspace, "/etc/os-release", 4096).catch(fallBackTo(undefined));
  const name = file && /^PRETTY_NAME=["']?([^"'\r\n]{1,80})/m.exec(decodeText(file.bytes))?.[1];
  return name?.replace(/ \(.*\)$/, "") ?? `${KERNELS[platform] ?? platform} ${release}`;
}

async function userlandOf(workspace: Workspace): Promise<Userland> {
  if (/darwin|bsd/.test(workspace.system.platform)) return "BSD";
  const find = await (await installedPrograms(workspace)).find("find");
  return find && basename(await workspace.realPath(find)) === "busybox" ? "BusyBox" : "GNU";
}
