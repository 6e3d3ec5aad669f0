import { basename, dirname, extname } from "@gaia/core/path";

export const DIALECTS = ["sh", "bash", "dash", "ksh", "zsh", "bats"] as const;
export type ShellDialect = (typeof DIALECTS)[number];

/** What a file is written in. */
export type ScriptKind =
  /** The file or its name says so. */
  | { basis: "stated"; dialect: ShellDialect }
  /** Its name ends in .sh, which does not say which shell it is for. Most such scripts are for bash. */
  | { basis: "extension"; dialect: "bash" }
  /** Nothing says what it is. */
  | { basis: "unknown"; readsLikeShell: boolean }
  /** `reason` is a clause, such as "it is a crontab". */
  | { basis: "other"; reason: string };

/**
 * Matches a start-up file's name, also in the forms that dotfile managers and users give it: `dot_zshrc`,
 * `.zshrc.local`.
 */
const startup = (names: string): RegExp =>
  new RegExp(`^(?:\\.|dot[_-])?(?:${names})(?:[._-](?:local|private|work|mine|symlink|bak|old|sh))?$`);

/** Languages by the file's name. The first match counts. */
const BY_NAME: readonly (readonly [RegExp, string])[] = [
  [/\.zsh(-theme|-template|rc)?$/, "zsh"],
  [startup("zsh(?:rc|env|_\\w+)|z(?:profile|login|logout|preztorc|imrc)"), "zsh"],
  [startup("bashrc|bash_(?:profile|login|logout|aliases)"), "bash"],
  [/^\.(envrc|profile)$/, "bash"],
  [startup("m?kshrc"), "ksh"],
  [/\.fish$/, "fish"],
  [/\.t?csh$|^\.log(in|out)$|^csh\.\w+$/, "csh"],
  [startup("t?cshrc"), "csh"],
  [/^\.?(ana)?crontab$|\.cron(tab|\.d)?$/, "crontab"],
  [
    /^(gnu)?makefile$|^(docker|container|just|proc|jenkins|vagrant|gem|rake|brew)file$|^(readme|license|sudoers)$/,
    "other",
  ],
];
const ZSH_FOLDER =
  /[\\/](\.oh-my-zsh|\.zprezto|\.zfunc(tions)?|\.?zsh[\\/]([\d.]+[\\/])?[\w-]*(functions|completions))([\\/]|$)/;
const CRON_FOLDER = /[\\/](cron\.d|crontabs|spool[\\/]cron)$/;

const CRON_FIELD = String.raw`(?:[\d*][\w*,/~-]*|(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[\w,-]*)`;
const CRON_LINE = new RegExp(
  String.raw`^(?:@(?:reboot|hourly|daily|midnight|weekly|monthly|yearly|annually)|[\d*][\d*,/~-]*(?:\s+${CRON_FIELD}){4})\s+[^\s"']`,
  "i",
);

/** Lines that only one language has. Without a shebang, they are all there is to go by. */
const BY_CONTENT: readonly (readonly [RegExp, string])[] = [
  [
    /^[ \t]*(?:(?:un)?setopt|zstyle|zmodload|compdef|zle|_arguments|autoload +[-+]\w+|emulate +(?:-\w+ +)*zsh)\b|\$\{\([@a-z]/im,
    "zsh",
  ],
  [/^[ \t]*(?:setenv +\w+|endif$|endsw$|foreach +\w+ *\()/m, "csh"],
  [/^[ \t]*(?:end$|set +-(?:[gUl]x|x[gUl]|[gUl]) +\w+ )/m, "fish"],
];
const SHELL_WORDS =
  /\$[\w{(@?#]|; *(?:then|do)\b|^[ \t]*(?:\w+=\S|[\w-]+ *\(\) *\{|(?:export|alias|source|set|echo|printf|cd|ls|rm|cp|mv|mkdir|cat|grep|find|exec|exit|sudo|git|curl)(?:\s|$))/m;

/** Finds a file's language from its shebang or directives, then from its name and folder, then from its lines. */
export function scriptKind(path: string, text: string): ScriptKind {
  const name = basename(path).toLowerCase();
  const extension = extname(name).slice(1);
  if (extension === "bats") return { basis: "stated", dialect: "bats" };
  const language = declaredLanguage(text) ?? BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  if (language !== undefined) return kindOf(language);
  const byExtension = extension === "sh" ? undefined : DIALECTS.find((dialect) => dialect === extension);
  if (byExtension) return { basis: "stated", dialect: byExtension };
  if (extension !== "sh" && CRON_FOLDER.test(dirname(path))) return kindOf("crontab");
  if (extension !== "sh" && extension !== "") {
    return { basis: "other", reason: `it has no shebang and .${extension} is not a script's extension` };
  }
  const apparent = ZSH_FOLDER.test(dirname(path)) ? "zsh" : apparentLanguage(text);
  if (apparent !== undefined) return kindOf(apparent, "looks like");
  if (extension === "sh") return { basis: "extension", dialect: "bash" };
  return { basis: "unknown", readsLikeShell: SHELL_WORDS.test(withoutComments(text)) };
}

/** Whether a file is a crontab: `named` by its name, folder or modeline, or `apparent` from its lines alone. */
export function crontabKind(path: string, text: string): "named" | "apparent" | undefined {
  const kind = scriptKind(path, text);
  if (kind.basis !== "other" || !kind.reason.includes("a crontab") || /anacrontab$/.test(path)) return undefined;
  return kind.reason.startsWith("it is") ? "named" : "apparent";
}

/** The dialect that a shell's name or path stands for. */
export function dialectNamed(shell: string): ShellDialect | undefined {
  const name = basename(shell.trim().toLowerCase()).replace(/[-\d.]+$/, "");
  if (/^posix([ -]sh(ell)?)?$/.test(name)) return "sh";
  if (/^(ash|busybox( a?sh)?)$/.test(name)) return "dash";
  return /^[mo]ksh$/.test(name) ? "ksh" : DIALECTS.find((dialect) => dialect === name);
}

function kindOf(language: string, is = "is"): ScriptKind {
  const dialect = dialectNamed(language);
  if (dialect) return { basis: "stated", dialect };
  const what = { crontab: "a crontab, not a script", other: "not a shell script" }[language];
  return { basis: "other", reason: `it ${is} ${what ?? `a ${language} script, not sh, bash, dash, ksh or zsh`}` };
}

function declaredLanguage(text: string): string | undefined {
  const header = /^(?:[ \t]*(?:#.*)?\n){0,50}/.exec(text)?.[0] ?? "";
  const directive = /^[ \t]*#[ \t]*shellcheck\s.*\bshell=(\w+)/m.exec(header)?.[1];
  if (directive !== undefined) return directive;
  if (/^#(?:compdef|autoload)\b/.test(text)) return "zsh";
  const ends = `${text.slice(0, 1000)}\n${text.slice(-1000)}`;
  const modeline = /^#.*(?:\b(?:vim?|ex):.*\b(?:ft|filetype)=|-\*-.*?)\b(zsh|fish|t?csh|crontab)\b/m;
  // Some files have a shell's shebang only to `exec` their real interpreter.
  const handover = /^exec +(?:\S*\/)?(tclsh|wish|expect|guile|racket|scala|perl|python|ruby|node)[\d.]* [^\n]*"?\$0/m;
  return handover.exec(text.slice(0, 500))?.[1] ?? interpreterOf(text) ?? modeline.exec(ends)?.[1];
}

/** The program that a shebang names, looking through `env` and its options. */
function interpreterOf(text: string): string | undefined {
  const words = /^#![ \t]*([^\r\n]+)/.exec(text)?.[1]?.split(/\s+/) ?? [];
  const isOption = (word: string, index: number): boolean =>
    /^-|=/.test(word) || /^-[uCP]$/.test(words[index - 1] ?? "");
  const program = words.find((word, index) => basename(word) !== "env" && !isOption(word, index));
  return program && basename(program);
}

function apparentLanguage(text: string): string | undefined {
  const code = withoutComments(text);
  const lines = code.split("\n").map((line) => line.trim());
  if (CRON_LINE.test(lines.find((line) => line !== "" && !/^\w+\s*=/.test(line)) ?? "")) return "crontab";
  // A file that asks which shell reads it is meant for several, and a here-document can hold any language.
  if (/\b(?:ZSH|BASH)_VERSION\b/.test(code)) return undefined;
  const own = code.split(/(?<!<)<<-? *['"\\]?[A-Za-z_]/, 1)[0] ?? "";
  const language = BY_CONTENT.find(([pattern]) => pattern.test(own))?.[1];
  return language === "zsh" || !/^[ \t]*(?:fi|done|esac)\b/m.test(code) ? language : undefined;
}

function withoutComments(text: string): string {
  return text.replace(/^[ \t]*#.*$/gm, "");
}
