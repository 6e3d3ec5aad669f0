import { describeError, readBytes, type Workspace } from "@gaia/core";

const MAX_UPLOAD_BYTES = 256 * 1024 * 1024;

/** A file's mode now, and its bytes when they are asked for. */
export interface FileSource {
  executable: boolean;
  read(): Promise<Buffer>;
}

/** A file for the sandbox. `path` is normalised, and relative to the destination unless it was given as absolute. */
export interface Upload extends FileSource {
  path: string;
}

export async function hostFile(workspace: Workspace, path: string): Promise<FileSource> {
  const { size = 0, mode = 0 } = (await workspace.stat(path)) ?? {};
  return {
    executable: (mode & 0o111) !== 0,
    async read(): Promise<Buffer> {
      try {
        const content = size > MAX_UPLOAD_BYTES ? undefined : await readBytes(workspace, path, MAX_UPLOAD_BYTES);
        if (!content?.whole) throw new Error("it is larger than 256 MiB");
        return content.bytes;
      } catch (cause) {
        throw new Error(`Cannot upload ${path}: ${describeError(cause)}.`, { cause });
      }
    },
  };
}
