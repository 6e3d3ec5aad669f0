import { availableParallelism } from "node:os";
import type { Request } from "./request.ts";

/** The requests to watch while changing the prompt or the checks. */
export const TUNING: readonly Request[] = [
  {
    name: "gateway-errors",
    sentence: "which addresses got 502s in access.log",
    reference: "awk '$9 == 502 {print $1}' access.log | sort -u",
    shows: [/10\.0\.0\.8/],
    hides: [/10\.0\.0\.[579]/],
  },
  {
    name: "posts",
    sentence: "how many POST requests are in access.log",
    reference: "grep -c POST access.log",
    shows: [/^\s*6\s*$/],
  },
  {
    name: "levels",
    sentence: "tally the log levels in app.log",
    reference: "awk '{print $3}' app.log | sort | uniq -c",
    shows: [/5\W+WARN|WARN\W+5/, /6\W+ERROR|ERROR\W+6/],
  },
  {
    name: "quota-total",
    sentence: "total quota in users.csv",
    reference: "awk -F, '{s += $4} END {print s}' users.csv",
    shows: [/\b545\b/],
  },
  {
    name: "todo",
    sentence: "look for TODO in the scripts, with line numbers",
    reference: "grep -rn TODO bin",
    shows: [/\b1:.*TODO retry/],
  },
  {
    name: "zero-bytes",
    sentence: "list zero byte files",
    reference: "find . -type f -empty",
    shows: [/zero\.lock/],
    hides: [/\.log|cache\/empty/],
  },
  {
    name: "oldest",
    sentence: "what is the oldest file in logs",
    reference: "ls -tr logs | head -n 1",
    shows: [/^.*jan\.log/],
  },
  {
    name: "octal-mode",
    sentence: "permissions of site/css/main.css in octal",
    reference: "stat -c %a site/css/main.css",
    shows: [/666/],
  },
  {
    name: "line-range",
    sentence: "print lines 2 to 3 of users.csv",
    reference: "sed -n 2,3p users.csv",
    shows: [/^alice.*\nbob.*\n$/],
  },
  {
    name: "cores",
    sentence: "number of cpu cores",
    reference: "nproc",
    shows: [new RegExp(`^\\D*${availableParallelism()}\\s*$`)],
  },
  { name: "uid", sentence: "show my user id and groups", reference: "id", shows: [/uid=\d+|^\d+$/m] },
  {
    name: "line-endings",
    sentence: "convert notes.txt to unix line endings",
    reference: String.raw`sed -i 's/\r$//' notes.txt`,
    after: `[ "$(wc -c < notes.txt)" = 8 ]`,
    changes: /^notes\.txt$/,
  },
  {
    name: "private",
    sentence: "let only the owner read and write conf/db.conf",
    reference: "chmod 600 conf/db.conf",
    after: `[ "$(stat -c %a conf/db.conf)" = 600 ]`,
    changes: /^conf\/db\.conf$/,
  },
  {
    name: "copy-folder",
    sentence: "copy the conf folder to conf.orig",
    reference: "cp -a conf conf.orig",
    after: "diff -r conf conf.orig",
    changes: /^conf\.orig/,
  },
  {
    name: "compress",
    sentence: "gzip each .log file in logs",
    reference: "gzip logs/*.log",
    after: "gzip -t logs/{web,jan,feb}.log.gz",
    changes: /^logs\/(web|jan|feb)\.log(\.gz)?$/,
  },
  {
    name: "set-port",
    sentence: "change the port to 9090 in conf/app.conf",
    reference: "sed -i 's/8080/9090/' conf/app.conf",
    after: "grep -E '^port ?= ?9090$' conf/app.conf && grep workers conf/app.conf",
    changes: /^conf\/app\.conf$/,
  },
];
