/** What an argument of a script stands for. */
export type Role = "folder" | "destination" | "file" | "output" | "number" | "extension" | "command" | "word";

/** One positional argument of a script. */
export interface Parameter {
  /** Its placeholder or variable, in lower case. */
  name: string;
  role: Role;
  required: boolean;
}

/** The first that matches a parameter's name counts. */
const ROLES: readonly (readonly [RegExp, Role])[] = [
  [
    /^n$|^k$|num|count|days|size|limit|^col|lines|^max|^min|^top|len|age$|keep|thresh|percent|width|second|minute|hours|times|tries|depth|bytes|^[kmg]b$|index|port$/,
    "number",
  ],
  [/ext(ension)?s?$|^ext|suffix/, "extension"],
  [/^(out|output|result|report|merged)(_?(file|csv|path))?$|dest_?file/, "output"],
  [/dest|^dst|^to$|^(out|output|backup|archive)_?(dir|directory|folder)/, "destination"],
  [/file|csv$|^log$|json|conf|input$|^list$|script|archive|tarball/, "file"],
  [/dir|folder|path|^src|source|root|tree|target|project/, "folder"],
  [/cmd|command|program/, "command"],
];

/** A name for an argument that has none, from how it is used. `@` stands for the argument. */
const USES: readonly (readonly [pattern: string, name: string])[] = [
  ["mkdir (-p )?@", "destination"],
  ["@/|(find|cd|-d) @", "folder"],
  ["@ -(eq|ne|lt|le|gt|ge) ", "number"],
  ["(<|-f|cat) @", "file"],
];

/** The positional parameters of a script, from its usage line or else from its variables. Undefined if they are unclear. */
export function parametersOf(script: string): Parameter[] | undefined {
  const names = placeholders(script) ?? variables(script);
  const parameters = names?.map((placeholder, index): Parameter => {
    const name = placeholder
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "_")
      .replace(/^_|_$/g, "");
    const defaulted = new RegExp(`\\$\\{${index + 1}:?[-=]`).test(script);
    const role = ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? "word";
    return { name, role, required: !defaulted && (!placeholder.startsWith("[") || !/-[zn] "?\$|\$[#@]/.test(script)) };
  });
  // After a source, a target is where things go.
  return parameters?.map((each, index) =>
    index > 0 && /target/.test(each.name) && each.role === "folder" ? { ...each, role: "destination" } : each,
  );
}

/** What follows the script's name in its usage line. */
export function usageOf(script: string): string | undefined {
  const line = /\busage: *(?:bash +)?(?:\$\([^)]*\)|\S+) *(.*)/i.exec(script);
  return line?.[1]?.replace(/(\\n)?["'].*$/, "").trim();
}

function placeholders(script: string): string[] | undefined {
  const usage = usageOf(script)?.replace(/\[(-|options?\b|flags?\b)[^\]]*\](\.\.\.)?/gi, "");
  if (usage === undefined || /(^|\s)-|[|{]/.test(usage)) return undefined;
  return (usage.match(/<[^>]*>|\[[^\]]*\]|\S+/g) ?? []).filter((word) => /[a-z]/i.test(word));
}

function variables(script: string): string[] | undefined {
  if (/\bgetopts?\b|\bshift\b/.test(script)) return undefined;
  // Single quotes hold awk's fields.
  const code = script.replace(/^\s*#.*/gm, "").replace(/'[^']*'/g, "");
  const count = Math.max(0, ...[...code.matchAll(/\$\{?([1-9])/g)].map((match) => Number(match[1])));
  if (count === 0 && /\$\{?[@*]/.test(code)) return undefined;
  const names = Array.from({ length: count }, (_, index) => {
    const use = `"?\\$\\{?${index + 1}\\}?"?`;
    const variable = new RegExp(`(\\w+)="?\\$\\{?${index + 1}`).exec(code)?.[1];
    return variable ?? USES.find(([pattern]) => new RegExp(pattern.replaceAll("@", () => use)).test(code))?.[1];
  });
  return names.every((name) => name !== undefined) ? names : undefined;
}
