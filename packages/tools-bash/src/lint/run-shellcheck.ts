import { type Environment, type InstalledPrograms, plainText, type Workspace } from "@gaia/core";
import { join } from "@gaia/core/path";
import { withScratchFolder } from "../analysis/scratch-folder.ts";
import type { ShellDialect } from "./script-kind.ts";
import { parseComments, type ShellCheckComment } from "./shellcheck-report.ts";
import type { ShellCheckSettings } from "./shellcheck-settings.ts";
import { type SourcedFiles, sourcedFiles } from "./sourced-files.ts";

const MAX_REPORT_BYTES = 32 * 1024 * 1024;
const MAX_REFUSALS = 3;

/** A script to check, as if it were saved at `path`. */
export interface LintInput {
  workspace: Workspace;
  /** The programs of the machine that the script is on. */
  programs: InstalledPrograms;
  settings: ShellCheckSettings;
  path: string;
  text: string;
  signal: AbortSignal;
  timeoutMs: number;
}

/** ShellCheck runs on this machine, wherever the script is. */
export interface ShellCheck {
  host: Workspace;
  program: string;
  env: Environment;
  /**
   * Checks a script that needs no other file in a process shared with others. It is set when many scripts are checked.
   */
  inBatch?(text: string, flags: readonly string[]): Promise<ShellCheckComment[]>;
}

export interface ShellCheckRun {
  /** The dialect that was given, or else the one in the settings. */
  dialect: ShellDialect | undefined;
  comments: ShellCheckComment[];
  /** Sentences on the files that were not read. */
  refusals: string[];
}

/**
 * Runs ShellCheck with the decoded script on stdin. It follows `source` only into the files that are passed to it. It
 * runs outside the project, because there a version manager's shim could be configured to start another program.
 */
export async function runShellCheck(
  shellCheck: ShellCheck,
  given: ShellDialect | undefined,
  input: LintInput,
): Promise<ShellCheckRun> {
  const { host } = shellCheck;
  const { workspace, settings, text, signal, timeoutMs } = input;
  const sourced = settings.followsSources ? await sourcedFiles(workspace, input, settings.sourcePaths) : undefined;
  const dialect = given ?? (settings.shell === "zsh" ? undefined : settings.shell);
  const flags = [...(dialect ? [`--shell=${dialect}`] : []), ...settings.enabled.map((name) => `--enable=${name}`)];
  const run = async ({ files = [], folders = [] }: Partial<SourcedFiles> = {}): Promise<ShellCheckComment[]> => {
    const args = [...flags, ...folders.map((folder) => `--source-path=${folder}`), "-", ...files];
    return (await callShellCheck(shellCheck, args, { stdin: text, signal, timeoutMs })).filter(
      ({ file }) => file === "-",
    );
  };
  const comments = !sourced?.files.length
    ? await (shellCheck.inBatch?.(text, flags) ?? run())
    : host === workspace
      ? await run(sourced)
      : await withScratchFolder(host, async (folder) => run(await copySourced(sourced, host, folder)));
  return {
    dialect,
    comments: comments.filter(({ code }) => !settings.disabled(code)),
    refusals: [...(settings.refusal ? [settings.refusal] : []), ...(sourced?.refusals.slice(0, MAX_REFUSALS) ?? [])],
  };
}

/** Runs ShellCheck once, and gives its findings for all the files in `args`. */
export async function callShellCheck(
  { host, program, env }: ShellCheck,
  args: readonly string[],
  options: Pick<LintInput, "signal" | "timeoutMs"> & { stdin?: string },
): Promise<ShellCheckComment[]> {
  const argv = [program, "--norc", "--format=json1", ...args];
  const result = await host.run(argv, { ...options, cwd: "/", env, maxOutputBytes: MAX_REPORT_BYTES });
  if (result.timedOut) throw new Error(`ShellCheck did not finish within ${options.timeoutMs / 1000} s`);
  const comments = result.exitCode <= 1 ? parseComments(result.stdout) : undefined;
  if (!comments) {
    const said = plainText(result.stderr).trim().slice(0, 300) || "its report is unreadable";
    throw new Error(`ShellCheck failed with exit code ${result.exitCode}: ${said}`);
  }
  return comments;
}

/**
 * Copies a remote machine's sourced files below a local folder. ShellCheck looks for absolute names in each source path
 * too.
 */
async function copySourced(sourced: SourcedFiles, host: Workspace, root: string): Promise<Partial<SourcedFiles>> {
  const copies = [...sourced.texts].map(([path, text]) => ({ path: join(root, path), text }));
  const folders = sourced.folders.map((folder) => join(root, folder));
  // A name that starts with `..` is only found from a folder that exists.
  for (const folder of folders) await host.write(join(folder, ".gaia-folder"), new Uint8Array()).catch(() => {});
  for (const { path, text } of copies) await host.write(path, Buffer.from(text));
  return { files: copies.map(({ path }) => path), folders: [...folders, root] };
}
