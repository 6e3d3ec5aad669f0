import { realpath } from "node:fs/promises";
import { posix } from "node:path";
import { holdsCredentials } from "@gaia/core";
import { type CommandResult, MAX_READ_BYTES, readers, type Sandbox, tooLargeToRead } from "./sandbox.ts";

type FileStat = { isDirectory: boolean; mode: number };

/** The part of just-bash's `Bash` that is used. */
export interface JustBashLike {
  /** Gets `{ signal }`, which early versions neither declare nor heed. */
  exec(command: string, options?: object): Promise<CommandResult>;
  fs: {
    readFile(path: string): Promise<string>;
    writeFile(path: string, content: string | Uint8Array): Promise<void>;
    readFileBuffer?(path: string): Promise<Uint8Array>;
    stat?(path: string): Promise<FileStat>;
    chmod?(path: string, mode: number): Promise<void>;
  };
}

export function wrapJustBash(bash: JustBashLike): Sandbox {
  const { fs } = bash;
  const stat = async (path: string): Promise<FileStat | undefined> => fs.stat?.(path).catch(() => undefined);
  return {
    async executeCommand(command, options): Promise<CommandResult> {
      const { stdout, stderr, exitCode } = await bash.exec(command, { signal: options?.signal });
      return { stdout, stderr, exitCode };
    },
    ...readers(async (path) => {
      if ((await stat(path))?.isDirectory) throw new Error(`${path} is a directory, not a file.`);
      // Its own readFile drops a BOM, which an edit would then lose.
      if (!fs.readFileBuffer) return Buffer.from(await fs.readFile(path));
      const bytes = await fs.readFileBuffer(path);
      if (bytes.length > MAX_READ_BYTES) throw tooLargeToRead(path);
      return Buffer.from(bytes);
    }),
    async writeFiles(files): Promise<void> {
      for (const { path, content } of files) {
        // Its writeFile resets the mode, and lets a file and a directory take each other's place.
        for (let parent = posix.dirname(path); parent.length > 1; parent = posix.dirname(parent)) {
          if ((await stat(parent))?.isDirectory !== false) continue;
          throw new Error(`${parent} is a file, not a directory; ${path} was not written.`);
        }
        const old = await stat(path);
        if (old?.isDirectory) throw new Error(`${path} is a directory; nothing was written there.`);
        await fs.writeFile(path, content);
        if (old) await fs.chmod?.(path, old.mode);
      }
    },
  };
}

/**
 * A new just-bash working in `cwd`, which is empty or shows a host folder whose changes stay in memory. Of that folder,
 * `credentials` are left out, and with them a git config that holds a password.
 */
export async function createJustBash(
  cwd: string,
  overlayOf?: string,
  credentials?: readonly string[],
): Promise<JustBashLike> {
  const { Bash, OverlayFs } = await import("just-bash").catch((cause: unknown) => {
    const absent = cause instanceof Error && /Cannot find (package|module) 'just-bash'/.test(cause.message);
    if (!absent) throw cause;
    const advice = "Install the package just-bash, or pass a sandbox of your own in the `sandbox` option.";
    throw new Error(`The default sandbox needs just-bash, which is not installed. ${advice}`, { cause });
  });
  if (overlayOf === undefined) return new Bash({ cwd });

  // Opening a FIFO on the host would block one of Node's threads for good, and with it the process's exit.
  class RegularFilesOnly extends OverlayFs {
    override async readFileBuffer(path: string, seen?: Set<string>): Promise<Uint8Array> {
      const { isFile, isDirectory } = await this.stat(path);
      if (!isFile && !isDirectory) throw new Error(`${path} is not a regular file.`);
      return super.readFileBuffer(path, seen);
    }
  }
  // Given a link as its root, the overlay lists nothing.
  const fs = new RegularFilesOnly({ root: await realpath(overlayOf), mountPoint: cwd });
  const gitConfig = posix.join(cwd, ".git/config");
  const settings = credentials && (await fs.readFileBuffer(gitConfig).catch(() => undefined));
  // These removals stay in memory, like every change.
  if (settings && holdsCredentials(gitConfig, settings)) await fs.rm(gitConfig);
  for (const path of credentials ?? []) await fs.rm(posix.join(cwd, path), { force: true });
  return new Bash({ cwd, fs });
}
