import { type CommandResult, MAX_READ_BYTES, type Sandbox, tooLargeToRead } from "./sandbox.ts";

/** The part of just-bash's `Bash` that is used. */
export interface JustBashLike {
  /** Gets `{ signal }`, which early versions neither declare nor heed. */
  exec(command: string, options?: object): Promise<CommandResult>;
  fs: {
    readFile(path: string): Promise<string>;
    writeFile(path: string, content: string | Uint8Array): Promise<void>;
    readFileBuffer?(path: string): Promise<Uint8Array>;
    stat?(path: string): Promise<{ isDirectory: boolean; mode: number }>;
    chmod?(path: string, mode: number): Promise<void>;
  };
}

export function wrapJustBash(bash: JustBashLike): Sandbox {
  const { fs } = bash;
  return {
    async executeCommand(command, options): Promise<CommandResult> {
      const { stdout, stderr, exitCode } = await bash.exec(command, { signal: options?.signal });
      return { stdout, stderr, exitCode };
    },
    async readFile(path): Promise<string> {
      // Its own readFile drops a BOM, which an edit would then lose.
      if (!fs.readFileBuffer) return fs.readFile(path);
      const bytes = await fs.readFileBuffer(path);
      if (bytes.length > MAX_READ_BYTES) throw tooLargeToRead(path);
      return Buffer.from(bytes).toString("utf8");
    },
    async writeFiles(files): Promise<void> {
      for (const { path, content } of files) {
        // Its writeFile resets the mode, and puts a file in a directory's place.
        const old = await fs.stat?.(path).catch(() => undefined);
        if (old?.isDirectory) throw new Error(`${path} is a directory; nothing was written there.`);
        await fs.writeFile(path, content);
        if (old) await fs.chmod?.(path, old.mode);
      }
    },
  };
}

/** A new just-bash working in `cwd`, which is empty or shows a host folder whose changes stay in memory. */
export async function createJustBash(cwd: string, overlayOf?: string): Promise<JustBashLike> {
  const { Bash, OverlayFs } = await import("just-bash").catch((cause: unknown) => {
    const absent = cause instanceof Error && /Cannot find (package|module) 'just-bash'/.test(cause.message);
    if (!absent) throw cause;
    const advice = "Install the package just-bash, or pass a sandbox of your own in the `sandbox` option.";
    throw new Error(`The default sandbox needs just-bash, which is not installed. ${advice}`, { cause });
  });
  if (overlayOf === undefined) return new Bash({ cwd });
  return new Bash({ cwd, fs: new OverlayFs({ root: overlayOf, mountPoint: cwd }) });
}
