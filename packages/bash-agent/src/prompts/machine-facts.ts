import { decodeText, fallBackTo, installedPrograms, readBytes, type Workspace } from "@gaia/core";
import { basename } from "@gaia/core/path";
import { bashVersion, findBash } from "@gaia/tools-bash";

/** Whose `sed`, `find` and `stat` a machine has. Their options differ. */
export type Userland = "GNU" | "BSD" | "BusyBox";

const GIT_BASH = " Shell: Git Bash. Write C:\\a\\b as /c/a/b. There is no sudo, apt or systemctl.";
const CMD = " Shell: cmd.exe, not bash. Commands must use its syntax (dir, type, set). Bash scripts cannot run here.";

export interface MachineFacts {
  /** As in "Debian GNU/Linux 12". */
  name: string;
  userland: Userland;
  /** One line for the model. */
  text: string;
}

/** What a model would otherwise guess about the machine. No program is run to find it out. */
export async function machineFacts(workspace: Workspace): Promise<MachineFacts> {
  const [system, userland, shell] = await Promise.all([
    systemName(workspace),
    userlandOf(workspace),
    shellNote(workspace),
  ]);
  const fence = workspace.confined
    ? " Sandboxed: only the working folder is writable, and credential files are closed."
    : "";
  const target = workspace.target ? `Machine: ${workspace.target}, where all commands run and all files are. ` : "";
  const tools = shell === CMD ? "" : `, ${userland} tools`;
  return {
    name: system,
    userland,
    text: `${target}System: ${system}${tools}.${shell} User: ${workspace.system.user}.${fence}`,
  };
}

/** Says which shell runs commands, unless it is the recent bash that a model expects. A target always has one. */
async function shellNote(workspace: Workspace): Promise<string> {
  if (workspace.target) return "";
  const bash = await findBash(workspace);
  if (workspace.system.platform === "win32") return bash ? GIT_BASH : CMD;
  const version = bash && (await bashVersion(bash));
  return version?.startsWith("3.") ? " Shell: bash 3.2, which has no mapfile, declare -A or ${var,,}." : "";
}

async function systemName(workspace: Workspace): Promise<string> {
  const { platform, release } = workspace.system;
  if (platform === "darwin") return `macOS (Darwin ${release})`;
  if (platform === "win32") return `Windows ${release}`;
  const file = await readBytes(workspace, "/etc/os-release", 4096).catch(fallBackTo(undefined));
  const name = file && /^PRETTY_NAME=["']?([^"'\r\n]{1,80})/m.exec(decodeText(file.bytes))?.[1];
  return name?.replace(/ \(.*\)$/, "") ?? `${platform === "linux" ? "Linux" : platform} ${release}`;
}

async function userlandOf(workspace: Workspace): Promise<Userland> {
  if (/darwin|bsd/.test(workspace.system.platform)) return "BSD";
  const find = await (await installedPrograms(workspace)).find("find");
  return find && basename(await workspace.realPath(find)) === "busybox" ? "BusyBox" : "GNU";
}
