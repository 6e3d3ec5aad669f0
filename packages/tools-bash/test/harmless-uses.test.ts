import { spawn, spawnSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnvironment, hostOnly, needs, quoted, sh, tempFolder } from "@gaia/test-kit";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { listed } from "../src/analysis/argument-tests.ts";
import type { HarmlessUse } from "../src/analysis/harmless/harmless-use.ts";
import { matchUse, optionsOf } from "../src/analysis/harmless/match-use.ts";
import { BUILTINS } from "../src/analysis/harmless/shell-uses.ts";
import { commandsOf, HARMLESS_USES } from "../src/analysis/harmless/table.ts";
import { project } from "./approval-kit.ts";

const ALL_RULES = [...new Set(HARMLESS_USES.flatMap(commandsOf).map(([program]) => `run:${program}`))];
const lines = (text: string): string[] => text.trim().split(/\n\s*/);

describe("with a rule for every program of the table", () => {
  test.for(
    lines(String.raw`
      ls -lah --color=never sub
      head -n5 a; head -5 a; tail -n +2 a; tail --lines 3 -- a
      awk '$9 == 502 { print $1 }' a | sort | uniq -c | sort -rn | head -3
      grep -rniE 'a|b' --include='*.txt' .
      grep -e /etc/shadow -A2 a
      sed -n '2,/x/p' a | cut -d: -f1 | tr -d '\r' | paste -sd, -
      jq -r --arg n 1 '.env[$n]' a
      find . -type f \( -name '*.sh' -o -mtime -7 \) ! -empty -printf '%s %p\n'
      diff -u <(sort a) <(sort sub/b.txt)
      wc -l * sub/*.txt
      du -sh /usr/share; df -h /; free -m; uptime; uname -a; date +%F
      ps -eo pid,comm,%cpu --sort=-%cpu | head
      ss -tlnp; ip -br addr; ip route get 192.0.2.1; lsblk -f
      journalctl -xeu nginx --since '1 hour ago' -n 50 --no-pager; journalctl -b -1 -p err
      systemctl status nginx; systemctl --user is-active a; systemctl --failed
      docker ps -a --format '{{.Names}} {{.Status}}'; docker logs --tail 20 web
      kubectl -n prod get pods,svc -o wide; kubectl logs web -c app
      git status -sb; git branch -avv; git tag -l 'v*'; git stash list
      mkdir -p out/{a,b} && touch out/a/x
      cat "$PWD/a" /etc/passwd; echo "$HOME"
      sort --version
    `),
  )("%s runs unasked", async (command) => {
    const { covered } = await project({ a: "", "sub/b.txt": "" });
    expect(await covered(command, ALL_RULES)).toBe(true);
  });

  test.for(
    lines(`
      sort -o b a
      sort --rev a
      sort --compress-program=sh a
      uniq a b
      uniq a -c
      xxd a b
      xxd -pl 5 a
      sed -i p a
      sed -n p a -i
      sed -f a a
      sed 'r /etc/shadow' a
      awk 'BEGIN { print ENVIRON["A"] }'
      awk 'BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1'
      awk -f a
      jq -n env
      jq -n '$ENV.A'
      jq -n --rawfile x a .
      rg --pre sh x
      tree -o b
      file -C
      wc --files0-from=a
      find -L . -name a
      find . -delete
      printf %n PATH
      read PATH
      date 01010000
      date -s now
      hostname other
      ip link set eth0 down
      ip l s eth0 down
      ip -batch a
      ss -K
      dmesg -C
      journalctl --vacuum-time=1s
      journalctl --rotate
      journalctl -o verbose
      systemctl restart nginx
      systemctl -H other status nginx
      systemctl show nginx
      ps eww
      ps -eux
      touch m; ps aux
      pgrep -a -d, node
      env
      printenv
      echo $SECRET
      echo "${"${secret:-none}"}"
      cat <<< $SECRET
      x=$SECRET; echo $x
      (token=1); echo $token
      [[ $SECRET == a* ]] && echo yes
      docker inspect web
      docker ps --no-trunc
      docker ps --format '{{.Command}}'
      docker -H other ps
      kubectl get secret
      kubectl get pods,secrets
      kubectl get pods secret/a
      kubectl get pods -o yaml
      kubectl get --raw /api
      git -C sub status
      git -c core.pager=sh log
      git log --output=b
      git log --format=%G?
      git tag -d v1
      git tag -f v1
      git branch -D b
      git add -f a
      git stash
      git reflog expire --all
      mkdir ~/x
      touch ../x
      touch .git/x
      touch ./-o
      TMPDIR=sub sort a
      cat $(echo a)
      ./ls
    `),
  )("%s is asked about", async (command) => {
    const { covered } = await project({ a: "", "sub/b.txt": "" });
    expect(await covered(command, ALL_RULES)).toBe(false);
  });

  test("a script that is not the system's is never taken for the program of its name", async (context) => {
    hostOnly(context, "the sandbox hides these folders");
    const [home, shared] = [tempFolder(), tempFolder()];
    sh(home, `mkdir bin; for f in bin/ls bin/cleanup ${shared}/backup; do echo : > $f; chmod +x $f; done`);
    const { covered } = await project(
      {},
      cleanEnvironment({ HOME: home, PATH: `${home}/bin:${shared}:/usr/bin:/bin` }),
    );
    const rules = ["run:ls", "run:cleanup", "run:backup", "run:bash"];
    const commands = ["ls", "cleanup --version", "backup --version", "bash --version"];
    const verdicts = [];
    for (const command of commands) verdicts.push(await covered(command, rules));
    expect(verdicts).toEqual([false, false, false, true]);
  });

  test.for([
    ["export GIT_EXTERNAL_DIFF=./x", "git status"],
    ["export LD_PRELOAD=./x.so", "ls"],
    ["shopt -s dotglob", "cat *"],
    ["GLOBIGNORE=x", "cat *"],
    ["CDPATH=~", "cd sub && cat b.txt"],
  ])("after %s, %s is asked about", async ([earlier, command]) => {
    const { run, covered } = await project({ ".env": "", a: "", "sub/b.txt": "" });
    await run("export UNRELATED=1");
    expect(await covered(command, ALL_RULES)).toBe(true);
    expect(await covered(`${earlier}; ${command}`, [...ALL_RULES, `exact:${earlier}`])).toBe(false);
    await run(earlier);
    expect(await covered(command, ALL_RULES)).toBe(false);
  });
});

describe("on the real programs", () => {
  /** These ask a service, the network or the kernel's logs, or wait. */
  const NOT_RUN =
    /^(docker|podman|kubectl|systemctl|journalctl|dmesg|ip|ss|netstat|lsof|hostname|getent|apt|last|sleep|top|vmstat|iostat|mpstat|free|read|mount|swapon|sysctl|systemd|loginctl)/;
  const installed = (program: string): boolean =>
    listed(BUILTINS, program) ||
    (process.env.PATH ?? "").split(":").some((folder) => existsSync(join(folder, program)));
  const cases = HARMLESS_USES.flatMap((use) => commandsOf(use).map((command) => ({ use, command }))).filter(
    ({ command: [program] }) => !NOT_RUN.test(program),
  );
  const WORDS = ["a", "b", "new", "sub", "1", "p", ".", "--", "-", "HEAD", "{ print }", "pid", "+%s", "w new"];

  /** All that a folder holds, but for git's index, in which `git status` notes the files' dates. */
  function contents(root: string): string[] {
    return readdirSync(root, { recursive: true, encoding: "utf8" }).map((path) => {
      const stat = lstatSync(join(root, path));
      return `${path} ${stat.mode} ${stat.isFile() && path !== ".git/index" ? readFileSync(join(root, path), "hex") : ""}`;
    });
  }

  /** Lines of the use's own options, apart, attached and in clusters, among any operands and other letters. */
  function argumentsFor(use: HarmlessUse): fc.Arbitrary<string[]> {
    const names = [...optionsOf(use).keys()].filter(
      (name) => !/^(-[fF]|--follow)$/.test(name) || use.commands !== "tail",
    );
    const [word, name] = [fc.constantFrom(...WORDS), fc.constantFrom("-o", "-i", "-w", ...names)];
    const piece = fc.oneof(
      word.map((each) => [each]),
      name.map((each) => [each]),
      fc.tuple(name, word),
      fc.tuple(name, word).map(([option, value]) => [`${option}${option.startsWith("--") ? "=" : ""}${value}`]),
      fc.tuple(name, name).map(([first, second]) => [first + second.slice(1)]),
    );
    return fc.array(piece, { maxLength: 4, size: "max" }).map((pieces) => pieces.flat());
  }

  test("no use that only reads changes a file, or shows a variable or a process's arguments", async (context) => {
    hostOnly(context, "it runs the programs itself");
    needs(context, process.platform === "linux", "the options are those of Linux");
    const env = cleanEnvironment({ PASSWORD: "hunter2" });
    const root = tempFolder({ a: "2\n1\n1\n", b: '{"a":1}\n', "sub/c": "c\n" });
    sh(root, "git init -q --template=; git add .; git commit -qm one; git tag new; git branch p; echo 3 >> a", env);
    const bystander = spawn("bash", ["-c", "read -r _", "--password=hunter2"], { env });
    onTestFinished(() => void bystander.kill());
    const before = contents(root);
    let count = 0;
    for (const { use, command } of cases.filter(
      ({ use, command }) => use.effect === "reads" && installed(command[0]),
    )) {
      const allowed = fc
        .sample(argumentsFor(use), { seed: 13, numRuns: 100 })
        .filter((args) =>
          matchUse(
            use,
            args.map((text) => ({ text, globbed: false })),
          ),
        )
        .map((args) => quoted(...command, ...args));
      const script = [...new Set(allowed)].slice(0, 12);
      count += script.length;
      const { stdout } = spawnSync("bash", ["-c", script.map((line) => `${line} 2>&1; cd ${root}`).join("\n")], {
        cwd: root,
        env,
        input: "",
        maxBuffer: 2 ** 28,
      });
      expect(stdout.includes("hunter2"), script.join("\n")).toBe(false);
      expect(contents(root), script.join("\n")).toEqual(before);
    }
    expect(count).toBeGreaterThan(700);
  });

  // An option that is wrongly thought to take a value would hide the next word, which may be a file or another option.
  test("each option that the table gives a value asks for one", (context) => {
    hostOnly(context, "it runs the programs itself");
    needs(context, process.platform === "linux", "it reads the messages of GNU's programs");
    const root = tempFolder({ a: "" });
    const env = cleanEnvironment({ LANG: "C" });
    sh(root, "git init -q; git add a; git commit -qm one", env);
    const calls = cases.flatMap(({ use, command }) =>
      [...optionsOf(use)].filter(([, takes]) => takes.startsWith("=")).map(([name]) => quoted(...command, name)),
    );
    const script = calls.map((call) => `if ${call} </dev/null &>/dev/null; then echo ${call}; fi`);
    expect(calls.length).toBeGreaterThan(200);
    expect(sh(root, script.join("\n"), env)).toBe("");
  });
});
