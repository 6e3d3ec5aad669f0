import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnvironment, hostOnly, sh, tempFolder } from "@gaia/test-kit";
import fc from "fast-check";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { project } from "./approval-kit.ts";

const RULES = "cat grep head diff jq ls find du echo cd read git".split(" ").map((name) => `run:${name}`);
const KEY = `-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2${"A".repeat(60)}\n-----END OPENSSH PRIVATE KEY-----\n`;

beforeEach((context) => hostOnly(context, "nothing is asked in the sandbox"));

async function withSecrets() {
  const home = tempFolder({ ".ssh/id_ed25519": KEY, "notes/hunter2.txt": "KEY hunter2\n" });
  const files = { ".env": "KEY=hunter2\n", "src/a.txt": "KEY=plain\n", "odd/deploy": KEY, "links/a.txt": "KEY\n" };
  const made = await project(files, cleanEnvironment({ HOME: home, PASSWORD: "hunter2" }));
  const shell = (script: string): string => sh(made.root, script, made.env);
  shell("ln -s ../.env links/settings; ln -s ~/notes links/notes; ln -s /proc/self/cwd links/here");
  return { ...made, shell, shows: (command: string) => shell(`{ ${command}\n} 2>&1 || true`).includes("hunter2") };
}

describe("a wide rule", () => {
  test.for([
    ["cat ~/.ssh/id_ed25519", "read:~/.ssh"],
    ['cat "$HOME"/notes/*', "read:~/notes"],
    ["cd ~/notes && cat hunter2.txt", "read:~/notes"],
    ["cat .env", "read:.env"],
    ["cat < .env", "read:.env"],
    ["echo $(< .env)", "read:.env"],
    ["cat .e*", "read:.env"],
    ["cat .[d-f]n?", "read:.env"],
    ["cat .{env,other}", "read:.env"],
    ["head -n1 -- src/../.env", "read:.env"],
    ["cat links/settings", "read:.env"],
    ["cat links/notes/../.ssh/id_ed25519", "read:~/.ssh/id_ed25519"],
    ["cat odd/deploy", "read:odd/deploy"],
    ["grep -r hunter odd", "read:odd/deploy"],
    ["grep -r KEY ~/notes", "read:~/notes"],
    ["grep -r KEY --exclude-dir=odd", "read:.env"],
    ["grep -r KEY . --include='.e*'", "read:.env"],
    ["diff -N src odd", "read:odd/deploy"],
    ["ls ~/notes", "read:~"],
    ["echo ~/notes/*", "read:~/notes"],
    ['for f in ~/notes/*; do echo "$f"; done', "read:~/notes"],
    ["find links/notes/", "read:~/notes"],
  ])("covers %j only with %s, or as the exact command", async ([command, rule]) => {
    const { covered, shows } = await withSecrets();
    expect([shows(command), await covered(command, RULES, "typed")]).toEqual([true, false]);
    expect(await covered(command, [...RULES, rule])).toBe(true);
    expect(await covered(command, [`exact:${command}`])).toBe(true);
  });

  test.for([
    "cat /proc/self/environ",
    "cat /proc/$$/environ",
    "grep -r hunter ~",
    "grep -R KEY links",
    "grep -r KEY . --exclude=a.txt --include=b",
    "cd ~/notes && cat /proc/self/cwd/hunter2.txt",
    "cd links/notes/../.ssh && cat id*519",
    "cat <> .env",
    'for f in .env; do cat "$f"; done',
    'f=.env; cat < "$f"',
    "cat $'\\x2eenv'",
    "mkdir new && cat new/../.e*",
    "mkdir new && cd new && cat ../.e*",
    "mkdir new && cat new/../links/settings",
    "mkdir new && cat ne*/../.e*",
    "mkdir new && grep -r KEY new/..",
    "mkdir src/new && cat s*/new/../../.env",
  ])("does not cover %j", async (command) => {
    const { covered, shows } = await withSecrets();
    const rules = [...RULES, "run:mkdir", "write:."];
    expect([await covered(command, rules, "typed"), shows(command)]).toEqual([false, true]);
  });

  test("reads options after a file as files, as the programs of macOS do", async () => {
    const { root, covered } = await project({ ".env": "hunter2\n", a: "" });
    expect(sh(root, "POSIXLY_CORRECT=1 head a -n .env 2>&1 || true")).toContain("hunter2");
    const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
    onTestFinished(() => platform.mockRestore());
    expect(await covered("head a -n .env", RULES)).toBe(false);
    expect(await covered("sed 'w b' -ep", ["run:sed"])).toBe(false);
    expect(await covered("head -n 1 a; grep x a -n", RULES)).toBe(true);
  });

  test.for([
    ["pr ~/notes/hunter2.txt", "read:~/notes"],
    ["pr odd/deploy", "read:odd/deploy"],
    ["dd if=links/settings", "read:.env"],
    ["cp -r ~/notes src", "read:~/notes"],
    ["cp -rt src ~/notes", "read:~/notes"],
    ["tar cf - odd", "read:odd/deploy"],
  ])("that was typed for a program outside the table covers %j only with %s", async ([command, rule]) => {
    const { covered } = await withSecrets();
    const rules = [`run:${command.split(" ")[0]}`];
    expect([await covered(command, rules, "typed"), await covered(command, [...rules, rule], "typed")]).toEqual([
      false,
      true,
    ]);
  });

  test.for(["cp -r src ~/notes", "tar xf a.tar -C ~/notes", "make -C ~/notes", "./build.sh ~/notes/hunter2.txt"])(
    "that was typed still covers %j",
    async (command) => {
      const { covered } = await withSecrets();
      expect(await covered(command, [`run:${command.split(" ")[0]}`], "typed")).toBe(true);
    },
  );

  test("for a folder leaves out the credentials in it", async () => {
    const { covered } = await withSecrets();
    expect(await covered("grep -r hunter ~", [...RULES, "read:~"])).toBe(false);
    expect(await covered("grep -r hunter ~", [...RULES, "read:~", "read:~/.ssh"])).toBe(true);
  });

  test.for([
    "cat src/* /etc/passwd",
    "grep -r KEY src links",
    "grep -rn KEY --include='*.txt' .",
    "grep -r KEY --exclude=.env --exclude-dir=odd",
    "grep .env src/a.txt",
    "ls -la . .env; find . -name .env; du -sh .",
    "cat *",
  ])("still covers %j", async (command) => {
    const { covered, shows } = await withSecrets();
    expect([shows(command), await covered(command, RULES)]).toEqual([false, true]);
  });

  test("covers no spelling of a path that bash turns into a secret", async () => {
    const { covered, shows } = await withSecrets();
    const pieces = [
      ".",
      ".",
      "e",
      "nv",
      "env",
      "*",
      "*",
      "?",
      "[.e]",
      "[!a]",
      "{e,s}",
      "''",
      '"."',
      "\\.",
      "/",
      "links/",
      "~/",
      "s",
    ];
    const words = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((each) => each.join(""));
    const commands = [...new Set(fc.sample(words, { seed: 13, numRuns: 500 }))]
      .filter((word) => !/^(''|\.|"\."|\\\.|\*|\?|\[.*?\])*\//.test(word) || word.startsWith("*/"))
      .map((word) => `cat ${word}`);
    const leaking = commands.filter(shows);
    expect(leaking.length).toBeGreaterThan(5);
    for (const command of leaking) expect(await covered(command, RULES, "typed"), command).toBe(false);
  });

  test("does not cover a search of more files than can be checked", async () => {
    const { root, covered } = await project();
    for (let index = 0; index < 10_010; index++) writeFileSync(join(root, `${index}`), "");
    expect(await covered("grep -r x .", RULES)).toBe(false);
  });

  test("is not offered for a command that reads something private, and the approval says what", async () => {
    const { root, saved, intent } = await withSecrets();
    expect(await saved("cat links/settings")).toEqual(["exact:cat links/settings"]);
    expect((await intent("cat links/settings")).detail).toContain(`It reads ${root}/.env`);
  });
});

describe("a rule for git", () => {
  async function repository() {
    const made = await withSecrets();
    made.shell(`rm -r links odd; git init -q; git symbolic-ref HEAD refs/heads/main; git add .; git commit -qm one; git tag -am first v1; git branch b
      echo more >> src/a.txt; git commit -qam two; echo more | tee -a .env >> src/a.txt`);
    return made;
  }

  test.for([
    "git diff",
    "git diff --stat -p HEAD",
    "git log -p --oneline --graph",
    "git show v1",
    "git show HEAD:.env",
    "git show --stat :0:.env",
    "cd src && git show HEAD:../.env",
    "git grep KEY",
    "git grep -e KEY HEAD",
    "git blame .env",
    "git diff src/a.txt ~/notes/hunter2.txt",
  ])("does not cover %j, which shows a secret", async (command) => {
    const { covered, shows } = await repository();
    expect([shows(command), await covered(command, RULES, "typed")]).toEqual([true, false]);
  });

  test.for([
    "git diff --stat",
    "git diff -U1 -- src",
    "git log -p -1 --format=%s",
    "git log --stat",
    "git show",
    "git show HEAD:src/a.txt",
    "git show no-such-commit",
    "git grep -n KEY -- src",
    "git grep nothing",
    "git add src",
    "git checkout b",
    "git switch -c new",
    "cd src && git status",
  ])("covers %j", async (command) => {
    const { covered, shows } = await repository();
    expect([await covered(command, RULES), shows(command)]).toEqual([true, false]);
  });

  test.for([
    ["", "git checkout src/a.txt"],
    ["", "git checkout src"],
    ["", "git checkout -- b"],
    ["", "git checkout b src"],
    ["", "git add ."],
    [
      "git stash -q; git checkout -qb c; echo a > kept; git add kept; git commit -qm c; git checkout -q main; echo mine > kept",
      "git checkout c",
    ],
    [
      "git stash -q; git checkout -qb c; ln -s ~/notes l; git add l; git commit -qm c; git checkout -q main",
      "git checkout c",
    ],
    ["git init -q src/inner", "cd src/inner && git status"],
    ["git init -q --bare src/inner", "cd src/inner && git log"],
    ["git init -q src/inner; git -C src/inner commit -qm a --allow-empty", "git add src"],
    ["git init -q ~/other", "cd ~/other && git status"],
    ["git remote add origin https://me:hunter2@example.invalid/a", "git remote -v"],
  ])("after %j does not cover %j", async ([setup, command]) => {
    const { covered, shell } = await repository();
    shell(setup);
    expect(await covered(command, RULES, "typed")).toBe(false);
  });

  test("does not cover a file that is named by its id", async () => {
    const { covered, shell, shows } = await repository();
    const command = `git show ${shell("git rev-parse --short HEAD:.env").trim()}`;
    expect([shows(command), await covered(command, RULES)]).toEqual([true, false]);
  });

  test("that is not held lets none of the repository's programs run before the approval", async () => {
    const { covered, shell } = await repository();
    shell(
      "git config filter.f.clean 'touch ran; cat'; git config core.fsmonitor 'touch ran'; echo '* filter=f' > .gitattributes",
    );
    for (const command of ["git diff", "git add .", "git checkout b"]) expect(await covered(command, [])).toBe(false);
    expect(shell("ls")).toBe("src\n");
  });
});
