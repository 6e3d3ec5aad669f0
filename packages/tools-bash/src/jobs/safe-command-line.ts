const HIDDEN = "***";
const MAX_ARGUMENTS = 60;

const PROGRAM = /^[\p{L}\w./@+()[\]-]+:?$/u;
const LONG_OPTION = /^--(?:[a-z][a-z\d]{0,19}(?:[-_.][a-z\d]{1,19}){0,5})?$/;
const SHORT_OPTION = /^-[a-z]$/i;
/** What follows such a word is hidden whatever it looks like. */
const ANNOUNCES_SECRET = /pass|pwd|secret|token|key|auth|cred|cookie|bearer|session|sign|salt|otp|pin\b|^-[apPwk]$/i;
const TAKES_NUMBER = /^--(?:[a-z-]+-)?(?:port|pid|workers|jobs|threads|timeout|interval)$/;
const NUMBERS_ONLY = /(?:^|\/)(?:sleep|seq|timeout|kill)$|^http\.server$/;
const NUMBER = /^\d[\d.]*[smhd]?$/;
/** Base64 has slashes too, so a path must start as paths do, or end as the name of a script or a common file does. */
const PATH =
  /^(?:~|\.\.?|\/(?:usr|s?bin|lib\w*|etc|opt|var|run|srv|tmp|dev|home|root|mnt|nix|snap|Users|Applications|System|Library|private))(?:\/[\p{L}\w.@+-]*)+$|^[\p{L}\w./-]+\.(?:[cm]?[jt]sx?|py|rb|pl|php|go|jar|(?:ba|z)?sh|bats|json|ya?ml|toml|ini|conf|log|txt|md|csv|sql)$/u;
const COMMON_WORD =
  /^(?:run|exec|start|stop|serve|server|dev|build|test|watch|install|update|up|down|compose|status|log|logs|fetch|pull|push|clone|commit|daemon|worker|master|process|runserver|http\.server|localhost|\.)$/;
const SERVER = /^[a-z][a-z\d+]{1,15}:\/\/[\w.-]+(?::\d{1,5})?(?=$|[/?#])/;

/**
 * A process's command line, safe to show to a model. Any word could be a secret, so only known-safe ones are shown: the
 * program, the names of options and variables, paths, servers, and a few numbers and common words.
 */
export function safeCommandLine([title = "", ...rest]: readonly string[]): string {
  // A program that renames itself puts its whole command line in the first argument.
  const [program = "", ...args] = [...title.trim().split(/\s+/), ...rest];
  const shown = [PROGRAM.test(program) ? program : HIDDEN];
  for (const [index, word] of args.slice(0, MAX_ARGUMENTS).entries()) {
    const safe = safeWord(word, args[index - 1], program);
    if (safe !== HIDDEN || shown.at(-1) !== HIDDEN) shown.push(safe);
  }
  return shown.join(" ") + (args.length > MAX_ARGUMENTS ? " ..." : "");
}

function safeWord(word: string, before: string | undefined, program: string): string {
  const awaitsValue = before !== undefined && !/=./.test(before) && !PATH.test(before);
  const announced = awaitsValue && ANNOUNCES_SECRET.test(before);
  if (announced) return HIDDEN;
  if (LONG_OPTION.test(word) || SHORT_OPTION.test(word)) return word;
  const [, name = "", value = ""] = /^([^=]+)=([^=].*)$/s.exec(word) ?? [];
  if (LONG_OPTION.test(name)) return `${name}=${ANNOUNCES_SECRET.test(name) ? HIDDEN : safeValue(value, name)}`;
  if (/^[A-Z][A-Z_]{0,40}$/.test(name)) return `${name}=${HIDDEN}`;
  // As in mysql's -pSECRET.
  if (/^-[a-z]/i.test(word)) return word.slice(0, 2) + HIDDEN;
  const followsOption = awaitsValue && before.startsWith("-") && before !== "-m";
  if (COMMON_WORD.test(word) && !followsOption) return word;
  if (NUMBER.test(word) && [program, before ?? ""].some((each) => NUMBERS_ONLY.test(each))) return word;
  return safeValue(word, before ?? "");
}

function safeValue(value: string, option: string): string {
  if (PATH.test(value) || (NUMBER.test(value) && TAKES_NUMBER.test(option))) return value;
  // A URL with `@` is hidden whole: with a / or # in the password, the user's name would be mistaken for the host.
  const server = value.includes("@") ? undefined : SERVER.exec(value)?.[0];
  return server === undefined ? HIDDEN : server + (value.length > server.length + 1 ? `/${HIDDEN}` : "");
}
