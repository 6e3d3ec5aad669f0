import { isCredentialFile, type OutputCapture } from "@gaia/core";
import { type ComparedFile, type Comparison, commandOf } from "./changes.ts";
import { fromRaw, rawBytes, unquote } from "./names.ts";

/** The lines that start a section. Every line of a file's content has a prefix, so none can be mistaken for one. */
const HEADING = /^(diff --(git|cc) |commit |\* Unmerged path )/;
const BEFORE_HEADING = /(?<=\n)(?=diff --(?:git|cc) |commit |\* Unmerged path )/;
/** More than any heading has. A longer line is passed on before its end has come. */
const MAX_HELD_BYTES = 64 * 1024;

/**
 * Adds a comparison's patch, of any size, to `output`, less the files that are `hidden`. Gives the paths that the
 * whole patch holds. `folder` goes before each name, for a submodule.
 */
export async function streamPatch(
  comparison: Comparison,
  changes: readonly ComparedFile[],
  { hidden, output, folder = "" }: { hidden: ReadonlySet<string>; output: OutputCapture; folder?: string },
): Promise<Set<string>> {
  const headings = new Map<string, string>();
  for (const { path, oldPath } of changes) {
    headings.set(`diff --git a/${folder}${oldPath} b/${folder}${path}`, path).set(`diff --cc ${path}`, path);
  }
  const seen = new Set<string>();
  let showing = true;
  let midLine = false;
  let held = "";
  const take = (text: string): void => {
    for (const part of text.split(BEFORE_HEADING)) {
      if (!midLine && HEADING.test(part)) {
        const heading = (part.split("\n", 1)[0] as string).replace(/"(?:[^"\\]|\\.)*"/gs, unquote);
        const path = headings.get(heading);
        if (path !== undefined) seen.add(path);
        // A file that changed after it was listed can only be judged by its name.
        showing = path === undefined ? !isCredentialFile(heading) : !hidden.has(path);
      }
      if (showing) output.push(rawBytes(part));
      midLine = !part.endsWith("\n");
    }
  };
  const prefixes = [`--src-prefix=a/${fromRaw(folder)}`, `--dst-prefix=b/${fromRaw(folder)}`];
  await comparison.git.run(commandOf(comparison, prefixes), {
    onOutput: (stream, chunk) => {
      if (stream !== "stdout") return;
      const text = held + Buffer.from(chunk).toString("latin1");
      const lastLine = text.lastIndexOf("\n") + 1;
      const end = text.length - lastLine > MAX_HELD_BYTES ? text.length : lastLine;
      held = text.slice(end);
      if (end > 0) take(text.slice(0, end));
    },
  });
  take(held);
  return seen;
}
