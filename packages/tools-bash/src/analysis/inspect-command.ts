import { gitBashOf, type Workspace } from "@gaia/core";

/** What the text of a command or script tells of it. No list has repeats. */
export interface CommandInspection {
  /** Programs and builtins, but not its own functions. A path stays as written, except in a system `bin` folder. */
  programs: string[];
  /** The paths that it names from `/`, the home folder or `..`, made absolute. Of a glob, the folder before it. */
  paths: string[];
  /** Why it could destroy something. */
  warnings: string[];
  /** Whether it does not parse, or runs something that its text does not show. */
  opaque: boolean;
}

/** Reads a command or a whole script, without running it. Given a `workspace`, it also warns of files that `>` would replace. */
export async function inspectCommand(
  text: string,
  { cwd, home, workspace }: { cwd: string; home: string; workspace?: Workspace },
): Promise<CommandInspection> {
  // The parser is only worth loading once it is needed.
  const { Inspection } = await import("./inspection.ts");
  const found = new Inspection();
  const place = { cwd, home, gitBash: workspace && gitBashOf(workspace) };
  found.read(text, place);
  if (workspace) await found.noteOverwrites(workspace, place);
  const { programs, paths, warnings, opaque } = found;
  return { programs: [...programs], paths: [...paths], warnings: [...warnings], opaque };
}
