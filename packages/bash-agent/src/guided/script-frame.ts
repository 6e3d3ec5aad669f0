import { parametersOf, usageAsRun, usageOf } from "../checks/usage.ts";

const MAX_TITLE_LENGTH = 110;

/** The name in a script's usage line, if it is a valid file name. */
export function nameInUsage(script: string): string | undefined {
  const name = /^# *Usage: *(?:\.\/)?([a-z\d][\w-]{0,40})(\.sh)?(\s|$)/im.exec(script)?.[1];
  return name && `${name}.sh`;
}

/** The usage that a request spells out after a script's name, as in "x.sh DIR N" or "x.sh <dir>". */
export function usageInRequest(words: string, name: string): string | undefined {
  const after = words.slice(words.indexOf(name) + name.length);
  return /^(?: +(?:[A-Z][A-Z_\d]*\b(?:\.\.\.)?|<[\w -]+>|\[[\w -]+\]))+/.exec(after)?.[0].trim();
}

/** The first argument that the script requires although the requested usage marks it as optional. */
export function wronglyRequired(script: string, usage: string | undefined): string | undefined {
  const parameters = parametersOf(script) ?? [];
  return usage?.match(/<[^>]*>|\[[^\]]*\]|\S+/g)?.find((word, at) => word.startsWith("[") && parameters[at]?.required);
}

/** Lines that assign each argument to a variable of the same name. There are none if any is optional or repeated. */
export function assignmentsFor(usage: string): string {
  if (/\[|\.\.\./.test(usage)) return "";
  const names = (usage.match(/<[^>]*>|\S+/g) ?? []).map((word) =>
    word.toLowerCase().replace(/^<|>$/g, "").replace(/\W/g, "_"),
  );
  return names.every((name) => /^[a-z]/.test(name))
    ? names.map((name, index) => `${name}=$${index + 1}\n`).join("")
    : "";
}

/** Removes a final `cut` or `awk` stage from a script's last pipeline. Returns undefined if there is none. */
export function withoutLastCut(script: string): string | undefined {
  const shorter = script.replace(
    /\s*\|\s*(?:cut -[^|\n]*|awk (?:-F\S+ )?'\{ ?print \$\w+ ?\}')(?:\s*\|\s*(?:sort(?: -u)?|uniq))*\s*$/,
    "\n",
  );
  return shorter === script ? undefined : shorter;
}

/** Removes trailing arguments that the model made up and then did not use. */
export function withoutUnusedParameters(script: string, request: string): string {
  const count = parametersOf(script)?.length ?? 0;
  const [line, variable] = new RegExp(`^(\\w+)="?\\$\\{?${count}\\b.*\\n`, "m").exec(script) ?? [];
  if (count < 2 || line === undefined || variable === undefined) return script;
  const rest = script.replace(line, "");
  const isWanted = new RegExp(`\\b${variable}\\b`, "i").test(request);
  if (isWanted || new RegExp(`(\\$\\{?|\\(\\(.*\\b)${variable}\\b`).test(rest) || !/^# *Usage:/im.test(rest))
    return script;
  return withoutUnusedParameters(rest.replace(/^(# *Usage:.*?) +(<[^>]*>|\[[^\]]*\]|\S+) *$/im, "$1"), request);
}

/**
 * Adds what every script needs, so that the model only has to get the logic right: a shebang, the script's real name in
 * the usage line, and a check of its arguments.
 */
export function frameScript(given: string, name: string): string {
  // The model sometimes defaults a file argument to ".", which only makes sense for a folder.
  const draft = /^file="?\$\{1:-\.\}/m.test(given)
    ? given.replace(/^file=.*/m, () => "file=$1").replace(/^(# *Usage: *\S+ )\[(\w+)\]/im, "$1$2")
    : given;
  const shebang = /^#!.*/.exec(draft)?.[0] ?? "#!/usr/bin/env bash";
  const parameters = parametersOf(draft) ?? [];
  const written = usageOf(draft.match(/^# *Usage:.*/im)?.[0] ?? "");
  const usage = written && usageAsRun(written, parameters);
  const body = draft
    .replace(/^#!.*\n/, "")
    .replace(/^# *Usage:.*\n/im, "")
    .replace(/\busage:.*/gi, (line) => (written && usage ? line.replace(written, () => usage) : line))
    .trim();
  if (usage === undefined || !/^[\w./ -]+$/.test(name)) return `${shebang}\n${body}\n`;

  const line = `Usage: ${name} ${usage}`.trim().slice(0, MAX_TITLE_LENGTH);
  const required = parameters.filter((parameter) => parameter.required).length;
  const checksItself = /\$#|\$\{\d:?\?/.test(body);
  const guards = [
    required > 0 && !checksItself && `[ "$#" -ge ${required} ] || { echo '${line.replaceAll("'", "")}' >&2; exit 2; }`,
    // Without this check, an empty or mistyped first argument would make the script work in another folder.
    parameters[0]?.role === "folder" &&
      !/-d |mkdir/.test(body) &&
      (parameters[0].required
        ? '[ -d "$1" ] || { echo "Not a folder: $1" >&2; exit 1; }'
        : '[ "$#" -eq 0 ] || [ -d "$1" ] || { echo "Not a folder: $1" >&2; exit 1; }'),
  ].filter(Boolean);
  return `${[shebang, `# ${line}`, ...guards].join("\n")}\n\n${body}\n`;
}
