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

const PLACEHOLDER = /<[^>]*>|\[[^\]]*\]|\S+/g;
const OPTIONS = /\[(-|options?\b|flags?\b)[^\]]*\](\.\.\.)?/gi;
const HAS_OPTIONS = /(^|\s)-|[|{]/;
/** A test, and after it the script's end, with no assignment or further test between. */
const GUARD =
  /^(.*?(?:\]|\)\)))[;\s]*(then\b|&&|\|\|)(?:"[^"]*"|'[^']*'|(?!\bfi\b)[^=["']){0,80}?\b(?:exit|usage|die)\b/gm;

/** The positional parameters of a script, from its usage line or else from its variables. Undefined if they are unclear. */
export function parametersOf(script: string): Parameter[] | undefined {
  const names = placeholders(script) ?? variables(script);
  const demanded = demandedBy(script);
  const parameters = names?.map((placeholder, index): Parameter => {
    const name = placeholder
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "_")
      .replace(/^_|_$/g, "");
    const defaulted = new RegExp(`\\$\\{${index + 1}:?[-=]`).test(script);
    const role = ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? "word";
    const variable = new RegExp(`(\\w+)="?\\$\\{?${index + 1}`).exec(script)?.[1] ?? index + 1;
    const tested = new RegExp(`(\\[|\\btest) +(! )?-[zn] "?\\$\\{?(${index + 1}|${variable})\\b|\\$[#@]`).test(script);
    const optional = defaulted || (placeholder.startsWith("[") && tested);
    return { name, role, required: index < demanded || !optional };
  });
  // No argument can be left out before one that is required.
  const lastRequired = parameters?.findLastIndex(({ required }) => required) ?? -1;
  return parameters?.map(({ name, role }, index) => ({
    name,
    // After a source, a target is where things go.
    role: index > 0 && /target/.test(name) && role === "folder" ? "destination" : role,
    required: index <= lastRequired,
  }));
}

/** A usage with brackets round the optional arguments, and round no others. */
export function usageAsRun(usage: string, parameters: readonly Parameter[]): string {
  const words = usage.match(PLACEHOLDER)?.filter(isPositional) ?? [];
  if (words.length !== parameters.length || HAS_OPTIONS.test(usage.replace(OPTIONS, ""))) return usage;
  let index = 0;
  return usage.replace(PLACEHOLDER, (word) => {
    if (!isPositional(word)) return word;
    const bare = word.replace(/^\[(.*)\]$/, (_, name: string) => (/^[^<].* /.test(name) ? `<${name}>` : name));
    if (parameters[index++]?.required) return bare;
    return bare === word ? `[${word.replace(/^<(.*)>$/, "$1")}]` : word;
  });
}

/** How many arguments a script's own checks insist on. */
function demandedBy(script: string): number {
  const code = script.replace(/^\s*#.*/gm, "");
  const positionOf = (variable: string): number =>
    Number(variable) || Number(new RegExp(`\\b${variable}="?\\$\\{?([1-9])`).exec(code)?.[1] ?? 0);
  const counts = [...code.matchAll(/\$\{(\w+):?\?/g)].map(([, variable = ""]) => positionOf(variable));
  for (const [, condition = "", join] of code.matchAll(GUARD)) {
    const [, test = "", count] = /\$#"? *(-\w\w|[<>!=]=?) *"?(\d)/.exec(condition) ?? [];
    const [, flag, variable = ""] = /-([zn]) "?\$\{?(\w+)/.exec(condition) ?? [];
    const mustHold = join === "||";
    if (flag === (mustHold ? "n" : "z")) counts.push(positionOf(variable));
    if ((mustHold ? /^(-ge|-eq|>=|==?)$/ : /^(-lt|-ne|<|!=)$/).test(test)) counts.push(Number(count));
    if (count === "0" && (mustHold ? /^(-gt|-ne|>|!=)$/ : /^(-eq|-le|==?)$/).test(test)) counts.push(1);
  }
  return Math.max(0, ...counts);
}

function isPositional(word: string): boolean {
  return /[a-z]/i.test(word) && word.replace(OPTIONS, "") !== "";
}

/** What follows the script's name in its usage line. */
export function usageOf(script: string): string | undefined {
  const line = /\busage: *(?:bash +)?(?:\$\([^)]*\)|\S+) *(.*)/i.exec(script);
  return line?.[1]?.replace(/(\\n)?["'].*$/, "").trim();
}

function placeholders(script: string): string[] | undefined {
  const usage = usageOf(script)?.replace(OPTIONS, "");
  if (usage === undefined || HAS_OPTIONS.test(usage)) return undefined;
  return (usage.match(PLACEHOLDER) ?? []).filter(isPositional);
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
