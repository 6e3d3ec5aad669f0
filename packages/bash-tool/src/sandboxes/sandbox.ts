/** What came of a command. A non-zero exit is a result, not an error. */
export interface CommandResult {
  stdout: string;
  stderr: string;
  exitCode: number;
}

/** The machine that the tools work on. The first three methods are all that a custom sandbox needs. */
export interface Sandbox {
  /** Runs bash text. When the signal aborts, it should end the command and resolve with the output so far. */
  executeCommand(command: string, options?: { signal?: AbortSignal }): Promise<CommandResult>;
  /** Reads a file as UTF-8, and rejects if there is none. */
  readFile(path: string): Promise<string>;
  /** Reads a file as it is. With this, the model can also read UTF-16. */
  readBytes?(path: string): Promise<Buffer>;
  /** Creates or replaces files, making their parent folders. */
  writeFiles(files: { path: string; content: string | Buffer }[]): Promise<void>;
  /** Only for a shell that keeps its state: where it stands now. Commands are then sent without a `cd` before them. */
  currentDirectory?(): Promise<string>;
}

/** The most that the built-in sandboxes read from one file. */
export const MAX_READ_BYTES: number = 64 * 1024 * 1024;

/** Both ways to read a file, for a sandbox that can give its bytes. The text keeps a BOM, which an edit must not lose. */
export function readers(readBytes: (path: string) => Promise<Buffer>): Pick<Sandbox, "readFile" | "readBytes"> {
  return { readBytes, readFile: async (path) => (await readBytes(path)).toString() };
}

export function tooLargeToRead(path: string): Error {
  return new Error(`${path} is larger than 64 MiB; read a part of it with head, tail or sed.`);
}
