import { type Reporter, withoutQuoted } from "../line-check.ts";

const CHOICES: ReadonlyMap<string, string> = new Map([
  ["Type", "simple exec forking oneshot dbus notify notify-reload idle"],
  ["Restart", "no always on-success on-failure on-abnormal on-abort on-watchdog"],
  ["KillMode", "control-group mixed process none"],
]);
const COMMAND_KEY = /^Exec(Start(Pre|Post)?|Stop(Pre|Post)?|Reload(Post)?|Condition)$/;
const OPERATOR = /(?<=^|\s)(\|\|?|&&?|&>>?|\d?>>?(&\d)?|<)(?=\s|$|[/$])|\$\(|`/;
const BUILTIN = /^(cd|source|\.|export|exec|ulimit|umask|if|for|while)$/;
const IN_A_SHELL = "Put the command in a script, or run it with /bin/sh -c '...'.";

/** Checks the value of a key. `flag` takes an index into the value. */
export function checkValue(section: string, key: string, value: string, report: Reporter): void {
  if (value === "" || key === "Description") return;
  const comment = withoutQuoted(value).search(/\s#(\s|$)/);
  if (comment >= 0) {
    report(comment + 1, "warning", "unit-comment", "This comment becomes part of the value. Move it to its own line.");
    return;
  }
  const choices = section === "Service" ? CHOICES.get(key)?.split(" ") : undefined;
  if (choices && !choices.includes(value)) {
    report(0, "error", "unit-value", `${key}= must be one of ${choices.join(", ")}.`);
  } else if (COMMAND_KEY.test(key)) checkCommand(value, report);
  else if (key === "Environment") checkEnvironment(value, report);
  else if (/^(WorkingDirectory|EnvironmentFile)$/.test(key) && !/^-?([/%@]|~$)/.test(value)) {
    report(0, "error", "unit-path", `${key}= needs an absolute path, without quotes or variables.`);
  } else if (key === "OnCalendar" && /^([\d*,/-]+\s+){4}\S+$/.test(value)) {
    report(0, "error", "unit-value", "This is cron's notation. systemd's is such as daily, or Mon *-*-* 03:00.");
  }
}

function checkCommand(value: string, report: Reporter): void {
  const bare = withoutQuoted(value);
  const [, prefix = "", program = ""] = /^([-@:+!|]*)(\S*)/.exec(value) ?? [];
  // Inside single quotes too, systemd lets a backslash escape the quote.
  const unclosed = value.replace(/\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, (part) => "_".repeat(part.length));
  const quote = unclosed.search(/["']/);
  const operator = OPERATOR.exec(bare.includes("'") ? unclosed : bare);
  const home = bare.search(/(?<=\s)~\//);
  if (quote >= 0) report(quote, "error", "unit-quote", "This quote is never closed.");
  // With a leading `|`, systemd 258 and later hand the command to the user's shell.
  else if (prefix.includes("|")) return;
  else if (operator) {
    report(
      operator.index,
      "error",
      "unit-shell",
      `systemd runs no shell, so ${operator[0]} is a plain argument. ${IN_A_SHELL}`,
    );
  } else if (BUILTIN.test(program) || /^(\w+=|\$)/.test(program)) {
    report(
      prefix.length,
      "error",
      "unit-shell",
      `systemd runs no shell, so the first word must name a program. ${IN_A_SHELL}`,
    );
  } else if (/^[^/%"'@].*\//.test(program)) {
    report(prefix.length, "error", "unit-path", "The program needs an absolute path, or a name without a slash.");
  } else if (home >= 0) report(home, "warning", "unit-shell", "systemd does not expand ~. Write the path out.");
  const percent = value.replaceAll("%%", "__").search(/(?<=\+["']?)%[a-zA-Z]|%[ceFkKOxXzZ\d]/);
  if (percent >= 0)
    report(percent, "error", "unit-percent", "systemd reads a % as a specifier of its own. Write each as %%.");
}

function checkEnvironment(value: string, report: Reporter): void {
  const variable = value.search(/\$\{?(PATH|HOME|USER)\b/);
  if (variable >= 0) {
    report(
      variable,
      "warning",
      "unit-variable",
      "systemd does not expand variables in Environment=. Write the value out.",
    );
  }
  const stray = [...withoutQuoted(value).matchAll(/\S+/g)].find(
    (word) => !/^["']?[\w%.-]+=/.test(value.slice(word.index)),
  );
  if (stray) {
    const message = 'This word is no assignment, and is ignored. Quote a value with spaces: Environment="NAME=a b".';
    report(stray.index, "warning", "unit-value", message);
  }
}
