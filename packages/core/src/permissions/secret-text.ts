/** Each pattern matches the secret alone. */
const SECRETS: readonly (readonly [what: string, pattern: RegExp])[] = [
  ["an AWS access key", /\b(AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ["a GitHub token", /\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})/g],
  ["a GitLab token", /\bglpat-[\w-]{20,}/g],
  ["a Slack token", /\bxox[abprs]-[\w-]{20,}/g],
  ["an API key", /\b(sk-[\w-]{32,}|[rs]k_live_\w{20,}|AIza[\w-]{35}|(npm|hf)_[A-Za-z0-9]{34,})/g],
  ["a password in a URL", /(?<=:\/\/[^\s/:@]{0,100}:)(?![$<{%*])[^\s/@]{3,200}(?=@)/g],
  ["a bearer token", /(?<=\bBearer )[\w.~+/=-]{16,}/g],
];
const SECRET_NAME = "(?:pass(?:word|wd|phrase)|secret(?:[_-]?(?:access[_-]?)?key)?|token|api[_-]?key)";
/** In a log, whatever follows such a name is hidden. */
const LOGGED_VALUE = new RegExp(String.raw`(${SECRET_NAME}(?:=|["']: ?))("[^"\n]*"|'[^'\n]*'|[^\s&;,]+)`, "gi");
/** In code, only a literal with a digit in it counts: the rest are mostly variables and placeholders. */
const LITERAL_VALUE = new RegExp(
  String.raw`${SECRET_NAME}["']?(?: ?[=:] ?(["'])(?=[^"'\s]{0,200}\d)[^"'\s$<{]{6,200}\1|(?:=|: )(?=[\w!@#+/=-]{0,200}\d)[\w!@#+/=-]{6,200}(?:\s|$))`,
  "i",
);

/** What kind of credential a line of code or settings seems to hold, if any. */
export function secretIn(line: string): string | undefined {
  const [what] = SECRETS.find(([, pattern]) => line.search(pattern) >= 0) ?? [];
  return what ?? (LITERAL_VALUE.test(line) ? "a password or token" : undefined);
}

/** A log with `***` for the credentials that can be told by their form or their name. */
export function withoutSecrets(log: string): string {
  return SECRETS.reduce((text, [, pattern]) => text.replace(pattern, "***"), log).replace(LOGGED_VALUE, "$1***");
}
