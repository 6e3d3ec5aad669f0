import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkCrontab } from "../src/lint/crontab/check-crontab.ts";
import { checkUnit, unitKind } from "../src/lint/systemd/check-unit.ts";

const brief = (found) => found.map(({ line, column, code }) => `${line}:${column} ${code}`).join(", ");

describe("a crontab", () => {
  test.for([
    ["60 * * * * job", "1:1 cron-field"],
    ["0 24 0 13 8 job", "1:3 cron-field, 1:6 cron-field, 1:8 cron-field, 1:11 cron-field, 1:6 cron-either-day"],
    ["0 22-2 * * * job", "1:3 cron-field"],
    ["*/0 * * * * job", "1:1 cron-field"],
    ["5/10 * * * * job", "1:1 cron-field"],
    ["*/90 * * * * job", "1:1 cron-step"],
    ["0 3 * * /bin/job", "1:9 cron-field"],
    ["0 0 3 * * * job", "1:11 cron-field"],
    ["@dayly job", "1:1 cron-field"],
    ["export A=1", "1:1 cron-field"],
    ["0 3 * * *", "1:10 cron-command"],
    ["0 0 30 feb * job", "1:5 cron-never"],
    ["* 3 * * * job", "1:1 cron-every-minute"],
    ['0 3 * * * tar cf "b-$(date +%F).tar" .', "1:29 cron-percent"],
    ["0 3 * * * echo 'a", "1:16 cron-command"],
    ["0 3 * * * job \\", "1:15 cron-command"],
    ["0 3 * * * job &>/dev/null", "1:15 cron-bashism"],
    ["PATH=$PATH:/opt/bin", "1:6 cron-variable"],
    ["MAILTO=me # not root", "1:11 cron-comment"],
  ])("has a fault in %s", ([line, expected]) => {
    expect(brief(checkCrontab("/p/crontab", `${line}\n`))).toBe(expected);
  });

  test("has none in what cron runs as meant", () => {
    const lines = [
      "# 99 * * * * commented out",
      'MAILTO=""',
      "@reboot sleep 5 && job",
      "0,30 9-17/2 * jan-mar,DEC Mon-Fri job >/dev/null 2>&1 # 100% sure",
      "0 3 * * sat-sun date +\\%F",
      "0~30 0 29 2 * job '&>'",
      '0 22 * * 7 mail -s "Late" me%Go home.%',
      "SHELL=/bin/bash",
      "0 3 * * * source ~/env; job &>log",
    ];
    expect(checkCrontab("/p/crontab", `${lines.join("\n")}\n`)).toEqual([]);
  });

  test.for([
    ["/etc/cron.d/a", "0 3 * * * /bin/job now\n", "1:11 cron-user"],
    ["/etc/crontab", "@daily cd /tmp && job\n", "1:8 cron-user"],
    ["/etc/cron.d/a", "0 3 * * * www-data job\n", ""],
    ["/p/jobs.cron", "0 3 * * * root job\n0 4 * * * /bin/job\n", "2:11 cron-user"],
    ["/var/spool/cron/crontabs/me", "0 3 * * * root job\n", "1:11 cron-user"],
    ["/etc/cron.d/a.cron", "0 3 * * * root job\n", "1:1 cron-file-name"],
    ["/p/crontab", "0 3 * * * job", "1:14 cron-last-newline"],
  ])("at %s is judged by its place and its end: %j", ([path, text, expected]) => {
    expect(brief(checkCrontab(path, text))).toBe(expected);
  });
});

describe("a systemd unit", () => {
  const service = (lines: string) => `[Service]\n${lines}\n${/^ExecStart=/m.test(lines) ? "" : "ExecStart=/bin/a\n"}`;

  test.for([
    ["ExecStart=/bin/a | tee log", "2:18 unit-shell"],
    ["ExecStart=/bin/a \\\n# why\n  --x >/var/log/a", "4:7 unit-shell"],
    ["ExecStop=/bin/kill $(cat pid)", "2:20 unit-shell"],
    ["ExecStartPre=-cd /srv", "2:15 unit-shell"],
    ["ExecStart=./run.sh", "2:11 unit-path"],
    ["ExecStart=/bin/sh -c 'a", "2:22 unit-quote"],
    ["ExecStart=/bin/sh -c 'date +%Y'", "2:29 unit-percent"],
    ["ExecStart=/bin/a\nExecStart=/bin/b", "3:1 unit-exec-start"],
    ["After=network.target", "2:1 unit-misplaced-key"],
    ["StartLimitIntervalSec=0", "2:1 unit-misplaced-key"],
    ["Restrat=always", "2:1 unit-unknown-key"],
    ["user=me", "2:1 unit-unknown-key"],
    ["Restart=yes", "2:9 unit-value"],
    ["Type=oneshot\nRestart=always", "3:1 unit-value"],
    ["User=me # not root", "2:9 unit-comment"],
    ["Environment=PATH=$PATH:/opt", "2:18 unit-variable"],
    ["Environment=OPTS=-a -b", "2:21 unit-value"],
    ["WorkingDirectory=~/app", "2:18 unit-path"],
    ["  --port 80", "2:3 unit-syntax"],
  ])("has a fault in %j", ([lines, expected]) => {
    expect(brief(checkUnit("/p/a.service", service(lines)))).toBe(expected);
  });

  test.for([
    ["a.service", "[service]\nExecStart=/bin/a\n", "1:1 unit-section"],
    ["a.service", "Description=a\n[Service]\nExecStart=/bin/a\n", "1:1 unit-section"],
    ["a.service", "[Service]\nUser=me\n", "1:1 unit-missing-key"],
    ["a.timer", "[Timer]\nPersistent=true\n", "1:1 unit-missing-key"],
    ["a.timer", "[Timer]\nOnCalendar=0 3 * * *\n", "2:12 unit-value"],
    ["a.timer", "[Timer]\nOnCalendar=Mon *-*-* 03:00\n[X-Mine]\nany thing\n", ""],
    ["a.service.d/x.conf", "[Service]\nExecStart=/bin/b\n", "2:1 unit-exec-start"],
    ["a.service.d/x.conf", "[Service]\nExecStart=\nExecStart=/bin/b\n", ""],
    ["masked.service", "", ""],
  ])("%s is judged as a whole: %j", ([name, text, expected]) => {
    expect(brief(checkUnit(`/p/${name}`, text))).toBe(expected);
  });

  test("has none in what systemd runs as meant, or in a key that is not known here", () => {
    const lines = [
      "ExecStart=-/bin/sh -c 'a | b > \"$$(date +%%F)\" && echo \\'x\\'' %i ${A}",
      "ExecReload=kill -HUP $MAINPID",
      'Environment="A=b c" D=e',
      "StartLimitBurst=3",
      "KeyOfTheFuture=yes",
    ];
    expect(checkUnit("/p/a@.service", service(lines.join("\n")))).toEqual([]);
    expect(unitKind("/p/a.service", "[D-BUS Service]\nExec=/bin/a\n")).toBeUndefined();
  });

  test("that comes with this machine's systemd has no error", (context) => {
    const folder = "/lib/systemd/system";
    const names = existsSync(folder)
      ? readdirSync(folder).filter((name) => /^systemd-.*\.(service|timer|socket)$/.test(name))
      : [];
    if (names.length === 0) context.skip("systemd is not installed");
    const found = names.flatMap((name) => checkUnit(name, readFileSync(`${folder}/${name}`, "utf8")));
    expect(found.filter(({ severity }) => severity === "error")).toEqual([]);
  });
});
