/** A file that its text alone does not describe: it is binary, or executable without a `#!` line. */
interface ExactFile {
  path: string;
  text: string;
  bytes: Buffer;
  executable: boolean;
}

const TAG = "@gaia/bash-tool exact file";

/**
 * Adds a file to a record of texts. What the text loses rides along under a symbol, so that the record keeps its
 * plain type and can still be spread into another.
 */
export function addExactFile(files: Record<string, string>, path: string, bytes: Buffer, executable: boolean): void {
  const text = bytes.toString("utf8");
  files[path] = text;
  if (bytes.equals(Buffer.from(text)) && (!executable || text.startsWith("#!"))) return;
  Object.assign(files, { [Symbol(TAG)]: { path, text, bytes, executable } satisfies ExactFile });
}

/** The files that `addExactFile` put in a record, by path, unless their text has since been replaced. */
export function exactFiles(files: Record<string, unknown>): Map<string, ExactFile> {
  const tags = Object.getOwnPropertySymbols(files).filter(({ description }) => description === TAG);
  const found = tags.map((tag) => Reflect.get(files, tag) as ExactFile);
  return new Map(found.filter(({ path, text }) => files[path] === text).map((file) => [file.path, file]));
}
