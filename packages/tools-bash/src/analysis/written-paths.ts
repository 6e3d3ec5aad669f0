import { listed, option, programName } from "./argument-tests.ts";
import { commandParts, possiblePaths, type ShellPlace } from "./command-parts.ts";

/** The paths that a command's text names as places for new content. Some will be no files, such as sed's script. */
export function writtenPaths(command: string, place: ShellPlace): string[] {
  const { calls, openings } = commandParts(command, place);
  const operands = calls.flatMap(({ words: [program, ...words], folders }) => {
    const name = programName(program?.value ?? "");
    const inPlace = listed("sed gsed perl", name) && option("i", "in-place")(words.map((word) => word.value));
    return name === "tee" || inPlace ? words.map((target) => ({ target, folders })) : [];
  });
  const targets = [...openings.filter(({ mode }) => mode !== "read"), ...operands];
  return [...new Set(targets.flatMap(({ target, folders }) => possiblePaths(target, folders, place) ?? []))];
}
