import { basename } from "@gaia/core/path";
import { parse } from "unbash";
import { type Reporter, reporterFor, withoutQuoted } from "../line-check.ts";
import type { Diagnostic } from "../script-file.ts";
import { checkSchedule, type Field } from "./schedule.ts";

const NICKNAMES = "@reboot @yearly @annually @monthly @weekly @daily @midnight @hourly".split(" ");
const SETTING = /^\s*["']?(\w+)["']?\s*=\s*(.*)$/;
const USER_NAME = /^[a-z_][\w.@-]*\$?(:[\w.-]+)?$/i;
/** Programs that often start a cron job's command, and that are unlikely to be a user's name. */
const COMMAND =
  /^(cd|test|echo|command|exec|env|sudo|nice|ionice|flock|timeout|sleep|find|rm|cp|mv|tar|rsync|curl|wget|date|systemctl|run-parts|(ba|da|z)?sh|perl|php[\d.]*|python[\d.]*|ruby|certbot|mysqldump|pg_dump)$|\.(sh|py|pl|php)$/;
const BASHISM = /&>|\[\[ |<<<|<\(|\|&|(?<=^|[;&|]\s*)source\s/;

/** Finds what makes cron skip a job, or run something other than was meant. */
export function checkCrontab(path: string, text: string): Diagnostic[] {
  const found: Diagnostic[] = [];
  const lines = text.split("\n");
  const owner = ownerOf(path, text);
  let shell = "/bin/sh";
  for (const [index, line] of lines.entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const report = reporterFor(found, index + 1, line);
    const [, name, value = ""] = SETTING.exec(line) ?? [];
    if (name === "SHELL") shell = value;
    if (name === undefined) checkJob(line, owner, shell, report);
    else checkSetting(line, name, report);
    if (index === lines.length - 1) {
      const message = "The last line has no newline, so cron ignores it or refuses the whole file. Add one.";
      report(line.length, "error", "cron-last-newline", message);
    }
  }
  const isBackup = /~$|\.(bak|old|orig|disabled|dpkg-\w+|rpm\w+)$/.test(path);
  if (/\/etc\/cron\.d\/[^./][^/]*\.[^/]*$/.test(path) && !isBackup) {
    const message = `Debian's cron skips a file in /etc/cron.d with a dot in its name. Rename ${basename(path)}.`;
    reporterFor(found, 1, "")(0, "warning", "cron-file-name", message);
  }
  return found;
}

/**
 * Whether a crontab is the system's, with a user in each job. A file in a project counts as such if a job names root.
 */
function ownerOf(path: string, text: string): "system" | "user" {
  if (/[\\/]etc[\\/]crontab$|[\\/]cron\.d[\\/][^\\/]+$|\.cron\.d$/.test(path)) return "system";
  if (/[\\/](crontabs|spool[\\/]cron)[\\/][^\\/]+$/.test(path)) return "user";
  return /^[ \t]*(@\w+|[\d*]\S*([ \t]+\S+){4})[ \t]+root[ \t]/m.test(text) ? "system" : "user";
}

function checkSetting(line: string, name: string, report: Reporter): void {
  const variable = line.search(/\$\{?[A-Z_]/);
  if (variable >= 0 && /^(PATH|HOME|SHELL|\w+_PATH)$/.test(name)) {
    report(variable, "warning", "cron-variable", "cron does not expand variables in a setting. Write the value out.");
  }
  const comment = withoutQuoted(line).search(/\s#/);
  if (comment >= 0) {
    report(comment + 1, "warning", "cron-comment", "This comment becomes part of the value. Move it to its own line.");
  }
}

function checkJob(line: string, owner: "system" | "user", shell: string, report: Reporter): void {
  // In cronie, a leading dash turns off the job's logging.
  const words = [...line.replace(/^(\s*)-(?=[\d*@])/, "$1 ").matchAll(/\S+/g)];
  const fields = words.map((word): Field => ({ text: word[0], at: word.index }));
  const [first] = fields as [Field];
  if (first.text === "export") {
    return void report(first.at, "error", "cron-field", "A crontab is not a script. Write NAME=value, without export.");
  }
  const named = first.text.startsWith("@");
  if (named && !NICKNAMES.includes(first.text)) {
    return void report(
      first.at,
      "error",
      "cron-field",
      `There is no ${first.text}. Use one of ${NICKNAMES.join(", ")}.`,
    );
  }
  if (!named && !checkSchedule(fields, report)) return;
  const [next, after] = fields.slice(named ? 1 : 5);
  if (!next) return void report(line.length, "error", "cron-command", "The job has no command.");
  if (/^(\*(\/\d+)?|\?)$/.test(next.text)) {
    return void report(
      next.at,
      "error",
      "cron-field",
      "This is a sixth time field. cron has five, and none for seconds.",
    );
  }
  let command = next;
  if (owner === "user" && next.text === "root") {
    report(next.at, "error", "cron-user", "A user's crontab has no user field, so cron would run `root` as a command.");
  } else if (owner === "system" && after && USER_NAME.test(next.text) && !COMMAND.test(next.text)) command = after;
  else if (owner === "system") {
    const message = "A system crontab needs a user, such as root, and then a command after the schedule.";
    report(next.at, "error", "cron-user", message);
  }
  checkCommand(line.slice(command.at), shell, (at, ...finding) => report(command.at + at, ...finding));
}

function checkCommand(text: string, shell: string, report: Reporter): void {
  const percent = text.replace(/\\./g, "__").indexOf("%");
  const command = (percent < 0 ? text : text.slice(0, percent)).replaceAll("\\%", "_%");
  const bare = withoutQuoted(command);
  const comment = bare.search(/(^|\s)#/);
  const code = comment < 0 ? bare : bare.slice(0, comment);
  const [error] = parse(command).errors ?? [];
  // The text after a % is the command's input, which is how a job hands `mail` a message.
  const meantAsInput = !error && /(^|[\s/])(mailx?|sendmail|wall|write|cat|tee)(\s|$)/.test(code);
  if (percent >= 0 && comment < 0 && !meantAsInput) {
    report(percent, "error", "cron-percent", "cron ends the command at a %, even within quotes. Write each as \\%.");
  } else if (comment < 0 && /(?<!\\)\\$/.test(text)) {
    report(
      text.length - 1,
      "error",
      "cron-command",
      "cron does not join lines. Put the command on one, or in a script.",
    );
  } else if (error) {
    report(error.pos, "error", "cron-command", `The command does not parse: ${error.message}.`);
  }
  const bashism = BASHISM.exec(code);
  if (bashism && /(^|\/)(da)?sh\W*$/.test(shell)) {
    const message = `cron runs this with sh, which may not have ${bashism[0].trim()}. Set SHELL=/bin/bash above it.`;
    report(bashism.index, "warning", "cron-bashism", message);
  }
}
