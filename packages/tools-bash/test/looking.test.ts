import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { RuleBook, ToolRegistry } from "@gaia/core";
import { cleanEnvironment, hostOnly, needsPrograms, sh, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";
import { isAwkFilter } from "../src/analysis/harmless/awk-filter.ts";
import { shellTools } from "../src/index.ts";

const lines = (text: string): string[] => text.trim().split(/\n\s*/);
const FILES = { "a.log": "1 502\n", "sub/b.txt": "", "secret/.env": "KEY=hunter2\n" };

/** A shell with no rules at all, and nobody who says yes. */
async function shell(setUp = "", env = cleanEnvironment()) {
  const root = tempFolder(FILES);
  sh(root, setUp || ":", env);
  const rules = new RuleBook({ file: join(tempFolder(), "rules.json"), project: root });
  const approve = rules.approver(async () => ({ allow: false }));
  let runs = true;
  const registry = new ToolRegistry({
    tools: shellTools().map((tool) => ({ ...tool, mend: undefined })),
    workspace: await testWorkspace(root, env),
    permitted: (scope, tool) => rules.covers(scope, tool),
    approve,
    middleware: [async (_, next) => (runs ? next() : { ok: true, data: {}, text: "", summary: "" })],
  });
  onTestFinished(() => registry.close());
  const call = (command: string, tool = "bash_execute") => registry.call(tool, { command });
  /** Those of the commands that would run unasked. None is run. */
  const unasked = async (commands: string[], tool?: string) => {
    runs = false;
    const found = [];
    for (const command of commands) if ((await call(command, tool)).ok) found.push(command);
    runs = true;
    return found;
  };
  return { root, call, unasked };
}

describe("with no rule", () => {
  test("commands that only look run unasked", async () => {
    const commands = lines(String.raw`
      df -h; du -sh * | sort -h; du -sh /var/log/* 2>/dev/null; free -m; uptime
      grep ' 502' a.log | cut -d' ' -f1 | LC_ALL=C sort | uniq -c | sort -rn | head
      awk '$2 == 502 { n[$1]++ } END { for (a in n) print n[a] " -> " a }' a.log
      df -P | awk '/Filesystem/ { print; next } $5+0 > 90 { printf "%s | %d\n", $6, ($3 + $4) / 1024 }'
      LOG=a.log; grep -c 502 "$LOG"; for f in *.log sub/*; do echo "$f: $(wc -l < "$f")"; tail -n 1 $f; done
      cd sub && ls -la && wc -l < b.txt
      while read -r line; do echo "$line"; done < a.log
      echo "lines: $(wc -l < a.log)"; tail -n 5 /etc/passwd
      journalctl -u nginx --since today --no-pager | tail; systemctl status nginx
      ss -tlnp; ss -tn state established '( dport = :443 )'; vmstat 1 3; top -bn1 | head
      ps aux --sort=-%mem | head -5; ps -ef | grep -v grep | grep nginx
      git log --oneline -5; git status -s; git diff; git show HEAD; git --version
      docker ps -a; docker logs --tail 5 web
      du -h --max-depth=1 / 2>/dev/null | sort -h; du -sh /var/* | sort -h; find / -maxdepth 1 -type d
      mount | grep ' / '; swapon --show; sysctl vm.swappiness; getconf LONG_BIT; mpstat 1 2; getfacl a.log
      cat current.log; wc -l < current.log
      pgrep -af nginx; ps -u root; sed -n '/a/I,/b/{s/x/y/;p}' a.log
    `);
    const { unasked } = await shell("git init -q; git add a.log; git commit -qm one; ln -s a.log current.log");
    expect(await unasked(commands)).toEqual(commands);
    expect(await unasked(["ls", "ps aux"], "bash_background")).toEqual([]);
  });

  test("what writes, runs a program, uses the network, never ends or shows a secret is asked about", async () => {
    const commands = lines(`
      ls > list
      ls; touch m
      mkdir new
      git add a.log
      echo x >&5
      sort -o a.log a.log
      sudo df
      find . -exec cat {} +
      awk '{ print > "out" }' a.log
      awk '{ print $1 | "sh" }' a.log
      LD_PRELOAD=x ls
      terraform --version
      kubectl get pods
      ss dst example.invalid
      lsof -i@example.invalid
      cat < /dev/tcp/127.0.0.1/1
      tail -f a.log
      tail -n5 -F a.log
      journalctl -fu nginx
      docker logs -f web
      docker stats
      vmstat 1
      top -b
      free -s 1
      sleep infinity
      cat /dev/zero
      cat /dev/tty
      wc -c < /dev/urandom
      cat pipe
      cat to-pipe
      while true; do date; done
      ls &
      awk 'BEGIN { while (1) n++ }'
      cat secret/.env
      grep -r KEY .
      f=secret/.env; cat "$f"
      for f in a.log secret/.e*; do cat "$f"; done
      f=a.log; f=secret/.env; cat "$f"
      f=a.log; read -r f < a.log; cat "$f"
      f=a.log; r=read; $r f; cat "$f"
      false && f=a.log; cat "$f"
      _=a.log; echo secret/.env; cat "$_"
      o=-o; sort $o a.log a.log
      o='-o a.log'; sort $o a.log
      for o in -n -o; do sort "$o" a.log a.log; done
      n=/dev/tcp/127.0.0.1/1; cat < $n
      ls ~
      cat /etc/shadow
      cat /proc/1/cmdline
      echo $TOKEN
      env
      printenv
      ps e
      ps auxe
      ps -eo pid,args,environ
      sleep 1; ps aux
      ps aux >&2
      systemctl show nginx
      systemctl cat nginx
      systemctl status nginx -H other
      docker inspect web
      du -h --max-depth=2 /
      names=~/*; echo $names
      names="$HOME/*"; for name in $names; do echo "$name"; done
      names=(~/*); echo $names
      zcat secret/passwords.txt
      zgrep . secret/passwords.txt.gz
      mount -a
      mount /dev/x /mnt
      swapon -a
      sysctl vm.swappiness=1
      sysctl net.ipv4.tcp_fastopen_key
      sed -n '1{p;w out' -e '}' a.log
      sed -n '1{s/a/b/e}' a.log
    `);
    expect(await (await shell("git init -q; mkfifo pipe; ln -s pipe to-pipe")).unasked(commands)).toEqual([]);
  });

  test("gzip's programs are judged by the compressed file that they fall back on", async () => {
    const { unasked } = await shell("gzip -c secret/.env > secret/x.gz; ln -s secret/.env.gz old.gz; gzip -k a.log");
    expect(await unasked(["zcat old", "zgrep KEY old", "zcat a.log.gz"])).toEqual(["zcat a.log.gz"]);
  });

  test("top is asked about once its saved settings may show arguments", async (context) => {
    hostOnly(context, "a target does not get this environment");
    const { unasked } = await shell("", cleanEnvironment({ HOME: tempFolder({ ".config/procps/toprc": "" }) }));
    expect(await unasked(["top -bn1", "df"])).toEqual(["df"]);
  });

  test("docker is asked about when its engine is elsewhere", async (context) => {
    hostOnly(context, "a target does not get this environment");
    const { unasked } = await shell("", cleanEnvironment({ DOCKER_HOST: "ssh://example.invalid" }));
    expect(await unasked(["docker ps", "df"])).toEqual(["df"]);
  });

  test.for([
    "git config core.fsmonitor 'touch ran'",
    "git config filter.x.clean 'touch ran'; echo '* filter=x' > .gitattributes",
    "git config include.path ../more",
    "mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch ran' > .git/hooks/post-index-change; chmod +x .git/hooks/*",
    "(cd sub; git init -q; git add .; git commit -qm one); git add sub 2>&1; git -C sub config core.fsmonitor 'touch ../ran'",
  ])("git is asked about, and nothing runs, after %s", async (setUp) => {
    const { root, unasked } = await shell(`git init -q; git add a.log; git commit -qm one; ${setUp}; echo 2 >> a.log`);
    expect(await unasked(["git status", "git diff"])).toEqual([]);
    expect(sh(root, "find . -name ran")).toBe("");
  });
});

describe("a list of file names that is handed on", () => {
  const SET_UP = "echo 502 > 'sub/c d.txt'; ln -s secret/.env link.cfg; mkdir odd; touch 'odd/x link.cfg' ./-o.bak";

  test("needs no approval if each may be read", async () => {
    const commands = lines(String.raw`
      find . -name '*.log' | xargs grep -c 502
      find sub -type f -print0 2>/dev/null | xargs -0r wc -l
      find sub -type f -exec grep -l 502 {} +
      find . -name '*.log' -exec ls -lh {} \; 2>/dev/null | sort -k5 -h
      ls -t *.log | head -3 | xargs -I{} du -sh {}
      grep -l 502 *.log | xargs tail -n 1
      wc -l $(ls *.log)
      tail -n 5 "$(ls -t *.log | head -1)"
      for f in $(find . -name '*.log'); do wc -l "$f"; done
      latest=$(ls -t *.log | head -1); tail -n 5 "$latest"
      grep "$(date +%d/%b/%Y)" "$(pwd)/a.log"; day=$(date -d yesterday +%F); journalctl --since "$day"; wc app-$day.log
      ls -l $(which bash); cat a.log | xargs
      find . -name '*.none' | xargs grep x
    `);
    const { unasked, call } = await shell(SET_UP);
    expect(await unasked(commands)).toEqual(commands);
    expect((await call("find sub -type f -exec grep -l 502 {} +")).text).toBe("sub/c d.txt");
  });

  test("is asked about if a name is private, is an option or would be split, or the program does more", async () => {
    const commands = lines(String.raw`
      find . -type f -name '.e*' | xargs grep KEY
      find secret -type f -exec cat {} +
      cat $(ls *.cfg)
      for f in $(ls *.cfg); do cat "$f"; done
      latest=$(ls -t *.cfg | head -1); cat "$latest"
      none=$(ls *.log | grep none); cat "link.cfg$none"
      cat "$(date +link.cfg)"
      sort $(date +-o) a.log a.log
      ls odd | xargs cat
      cat $(ls odd)
      ls | grep bak | xargs sort a.log
      ls *.log | sed s/a.log/link.cfg/ | xargs cat
      ls *.log | xargs cat < a.log
      echo link.cfg | xargs cat
      echo link.cfg | cat $(grep -el)
      cat $(ls *.log; echo link.cfg)
      cat $(ls -d secret)/.env
      ls -d secret | xargs -I{} cat {}/.env
      ls -d secret | xargs grep -r KEY
      ls *.log | grep none | xargs grep -r KEY
      grep -r KEY $(find . -name '*.none')
      ls *.log | xargs uniq a.log
      ls *.log | xargs sed -i p
      ls *.log | xargs rm
      ls *.log | xargs sh -c 'cat "$0"'
      ls *.log | xargs -a a.log cat
      ls *.log | xargs tail -f
      ls *.log | xargs git log -p
      find ~ -name x | xargs wc -l
      find . -name '*.log' -exec cat {} + -delete
      find . -name '*.log' -delete -exec cat {} +
      find . -name '*.log' -exec cat {} \; -exec rm {} \;
      find . -name '*.log' -execdir cat .env {} +
    `);
    const { unasked, root } = await shell(SET_UP);
    expect(await unasked(commands)).toEqual([]);
    expect(sh(root, "cat a.log")).toBe("1 502\n");
  });
});

test.for([
  'BEGIN { if (1) /"/; system("x"); /"/ }',
  '{ print length /"/; system("x"); y = "/" }',
  '{ a++ /"/; system("x"); /"/ }',
  '/[/]"/ { system("x") } /"/',
  '{ print 1,\n2 > "f" }',
  '{ print(1) > "f" }',
  '{ print ";" >> "f" } # "',
])("the awk program %s is no filter", (program) => {
  expect(isAwkFilter(program)).toBe(false);
});

describe("secrets", () => {
  test("in a process's arguments reach no later stage, though grep finds the process", async (context) => {
    hostOnly(context, "the process runs on this machine");
    needsPrograms(context, "ps");
    const worker = spawn("bash", [
      "-c",
      "echo; read -r _",
      `worker${process.pid}`,
      "--password=hunter2",
      "-p",
      "hunter2",
    ]);
    onTestFinished(() => void worker.kill());
    await once(worker.stdout, "data");
    const { call } = await shell();
    const name = `worker${process.pid}`;
    for (const command of [
      `ps aux | grep ${name}`,
      `ps -ef 2>/dev/null | grep -v grep | grep ${name} | head -3`,
      `(ps -o pid,cmd:200,%mem -p ${worker.pid})`,
      `echo "$(ps axww)" | grep -w ${worker.pid}`,
      `pgrep -af ${name}`,
      `ps -fp ${worker.pid} | rev | rev`,
    ]) {
      const result = await call(command);
      expect(result.text, command).toMatch(new RegExp(`${worker.pid} .*bash -c .*--password=\\*\\*\\*`));
      expect(JSON.stringify(result), command).not.toContain("hunter2");
    }
    expect((await call(`ps aux | grep ${name} | grep -v grep | awk '{ print $2 }'`)).data.stdout).toBe(
      `${worker.pid}\n`,
    );
    expect((await call(`ps aux | grep -q '[n]o-such-${name}'`)).data.exit_code).toBe(1);
  });

  test("in a service's status and log are masked, and its exit code is kept", async (context) => {
    hostOnly(context, "the stand-ins lie on this machine");
    const status = `● db.service - A database
     Active: failed (Result: exit-code)
    Process: 11 ExecStartPre=/usr/bin/check --token hunter2 (code=exited, status=1/FAILURE)
     CGroup: /system.slice/db.service
             ├─12 /usr/bin/db --port 5432 hunter2
             └─13 "db: worker hunter2"

Jan 01 10:00:00 host db[12]: cannot reach postgres://app:hunter2@db/main password=hunter2
Jan 01 10:00:01 host sudo[14]: ann : PWD=/ ; USER=root ; COMMAND=/usr/bin/mysql -phunter2`;
    const script = `#!/bin/sh\ncat <<'END'\n${status}\nEND\nexit 3\n`;
    const bin = tempFolder({ systemctl: script, journalctl: script.replace(/●.*\n\n/s, "") });
    sh(bin, "chmod +x *");
    const { call } = await shell("", cleanEnvironment({ PATH: `${bin}:/usr/bin:/bin` }));
    const [service, log] = [await call("systemctl status db"), await call("journalctl -u db")];
    expect(service.text).toMatch(/status=1\/FAILURE[\s\S]*12 \/usr\/bin\/db --port 5432 \*\*\*[\s\S]*exit code 3/);
    expect(log.text).toContain("cannot reach postgres://app:***@db/main");
    expect(JSON.stringify([service, log])).not.toContain("hunter2");
    for (const source of ["journalctl -u db", "journalctl 2>&1 | grep hunter", "systemctl status db | tail -n 2"]) {
      const { text } = await call(`${source} | tr '=:' '  '`);
      expect(text, source).toMatch(/cannot reach postgres[\s\S]*\/usr\/bin\/mysql/);
      expect(text, source).not.toContain("hunter2");
    }
  });
});
