import { parametersOf, type Role } from "../../checks/usage.ts";
import { extensionsIn } from "../../requests/intent.ts";

const HEADER_LINE = /^(#!|# *Usage:|\w+="?\$\{?\d|$)/i;
/** The kind of argument that each of the idioms' variables stands for. */
const ROLES: Readonly<Record<string, Role>> = {
  dir: "folder",
  src: "folder",
  dest: "destination",
  file: "file",
  n: "number",
  days: "number",
  minutes: "number",
  limit: "number",
  size: "number",
  word: "word",
};
/** Matches the parts of an idiom, other than variables, that the model has to fill in. */
const PLACEHOLDER = /'word'|"value"|\$[MN]\b|\bN\b|-kN|old\/new|\bkey\b|pattern|phrase|echo "\$\w+"|\becho same/;

/**
 * Makes the start of a script for the model to continue. It is the header of an earlier draft, followed by an idiom
 * that uses that draft's variables and stops before the first thing that the model has to choose. Returns undefined if
 * the idiom does not fit the header.
 */
export function seedFrom(draft: string, idiom: string, request: string): string | undefined {
  const lines = draft.split("\n");
  const head = lines
    .slice(
      0,
      lines.findIndex((line) => !HEADER_LINE.test(line)),
    )
    .filter(Boolean)
    .join("\n");
  const parameters = parametersOf(head) ?? [];
  const variableOf = (index: number): string =>
    new RegExp(`^(\\w+)="?\\$\\{?${index + 1}`, "m").exec(head)?.[1] ?? `${index + 1}`;
  const [extension, otherExtension] = extensionsIn(request);
  const [number, otherNumber] = request.match(/(?<![\w.])\d+\b/g) ?? [];
  if (otherExtension !== undefined) return undefined;

  let usesParameter = false;
  const code = idiom
    .replace(" -name '*.ext'", extension ? ` -name '*.${extension}'` : " PLACEHOLDER")
    .replace("$((n + 1))", () => "$(($n + 1))")
    .replace(/\$([a-z]+)/g, (whole, name: string) => {
      if (new RegExp(`\\b(for ${name} |${name}=|-r (-d '' )?${name}\\b)`).test(idiom)) return whole;
      const byName = parameters.findIndex((parameter) => parameter.name === name);
      const index = byName >= 0 ? byName : parameters.findIndex(({ role }) => role === ROLES[name]);
      usesParameter ||= index >= 0;
      if (index >= 0) return `$${variableOf(index)}`;
      return ROLES[name] === "number" && number && !otherNumber ? number : "PLACEHOLDER";
    })
    .replace(/\$\(\(\$(?=[a-z])/, () => "$((");
  const end = Math.min(...[code.indexOf("PLACEHOLDER"), code.search(PLACEHOLDER), code.length].filter((at) => at >= 0));
  // Cut at the end of a word, so that the model does not have to continue from the middle of one.
  const start = end === code.length ? code : code.slice(0, end).replace(/\s*\S*$/, "");
  return usesParameter && /"\$/.test(start) ? `${head}\n${start}` : undefined;
}
