import { fallBackTo, isInside, type Scope, singleQuoted, typedOnly } from "@gaia/core";
import { relative } from "@gaia/core/path";
import { listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { BUILTINS } from "./harmless/shell-uses.ts";
import { programFile } from "./program-file.ts";
import type { ShellView } from "./shell-view.ts";

/**
 * The rules for the very text of some calls. The same text does something else in another folder, or once a file of
 * the project has taken a program's name, so the first rule spells out both. A typed one holds all over the project.
 */
export async function exactRules(
  text: string,
  calls: readonly Call[],
  folder: string,
  view: ShellView,
): Promise<Scope> {
  const { workspace, project } = view;
  const real = await workspace.realPath(folder).catch(fallBackTo(folder));
  const inProject = isInside(project, real);
  const place = real === project ? "" : `cd ${quoted(inProject ? relative(project, real) : real)} && `;
  const own = new Set((await Promise.all(calls.map((call) => projectPrograms(call, view)))).flat());
  const note = own.size > 0 ? ` # runs ${[...own].map((path) => quoted(relative(project, path))).join(", ")}` : "";
  const rule = `exact:${place}${text}${note}`;
  return inProject && place + note !== "" ? [rule, typedOnly(`exact:${text}`)] : [rule];
}

async function projectPrograms({ words: [program], folders }: Call, view: ShellView): Promise<string[]> {
  if (!program || program.value.includes("/") || listed(BUILTINS, program.value)) return [];
  const files = await Promise.all((folders ?? [view.cwd]).map((folder) => programFile(program.value, folder, view)));
  return files.flatMap((file) => (file?.origin === "project" ? file.path : []));
}

function quoted(path: string): string {
  return /^[\w./][\w./+@-]*$/.test(path) ? path : singleQuoted(path);
}
