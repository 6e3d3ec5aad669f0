/** What an argument of a script stands for. */
export type Role = "folder" | "destination" | "file" | "output" | "number" | "extension" | "command" | "word";

/** One positional argument of a script. */
export interface Parameter {
  /** Its placeholder or variable, in lower case. */
  name: string;
  role: Role;
  required: boolean;
}

/** Patterns for a parameter's name. The first that matches gives its role. */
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

/** Patterns that guess a name for an unnamed argument from how it is used. `@` stands for the argument. */
const USES: readonly (readonly [pattern: string, name: string])[] = [
  ["mkdir (-p )?@", "destination"],
  ["@/|(find|cd|-d) @", "folder"],
  ["@ -(eq|ne|lt|le|gt|ge) ", "number"],
  ["(<|-f|cat) @", "file"],
];

const PLACEHOLDER = /<[^>]*>|\[[^\]]*\]|\S+/g;
const OPTIONS = /\[(-|options?\b|flags?\b)[^\]]*\](\.\.\.)?/gi;
const HAS_OPTIONS = /(^|\s)-|[|{]/;
/** Matches a test that is followed by `exit`, `usage` or `die`, with no assignment or other test in between. */
const GUARD =
  /^(.*?(?:\]|\)\)))[;\s]*(then\b|&&|\|\|)(?:"[^"]*"|'[^']*'|(?!\bfi\b)[^=["']){0,80}?\b(?:exit|usage|die)\b/gm;

/** The positional parameters of a script, from its usage line or else from its variables. Undefined if they are unclear. */
export function parametersOf(script: string): Parameter[] | undefined {
  const names = placeholders(script) ?? variables(script);
  const requiredCount = requiredArgumentCount(script);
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
    return { name, role, required: index < requiredCount || !optional };
  });
  // An argument that comes before a required one is required too.
  const lastRequired = parameters?.findLastIndex(({ required }) => required) ?? -1;
  return parameters?.map(({ name, role }, index) => ({
    name,
    // A "target" that is not the first argument is a destination.
    role: index > 0 && /target/.test(name) && role === "folder" ? "destination" : role,
    required: index <= lastRequired,
  }));
}

/** Corrects a usage line so that exactly the optional arguments are in brackets. */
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

/** How many arguments a script's own checks require. */
function requiredArgumentCount(script: string): number {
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
  // Text in single quotes is dropped, because a $1 there is usually a field of awk's.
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
