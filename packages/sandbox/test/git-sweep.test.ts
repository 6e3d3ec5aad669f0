import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sh, tempFolder } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { needsBubblewrap, sandbox } from "./setup.ts";

needsBubblewrap();

const repository = (name: string) =>
  `git init -q -b main ${name}; (cd ${name}; touch a; git add .; git commit -qm first)`;

/** A project with a nested repository. A program that git should never start leaves the file `ran`. */
async function arrange(prepare = ":") {
  const root = tempFolder();
  sh(root, `${repository(".")}; ${repository("nested")}; ${prepare}`);
  const warnings: string[] = [];
  const opened = await sandbox({ root, onWarning: (message) => warnings.push(message) });
  return { ...opened, warnings, ran: () => existsSync(join(root, "ran")), mark: `touch ${root}/ran` };
}

const monitor = (folder: string) => `git -C ${folder} config core.fsmonitor "$MARK; false"`;
const hook = (path: string) => `printf '#!/bin/sh\\n%s\\n' "$MARK" > ${path}; chmod +x ${path}`;
const COMMIT = "git -C nested commit -q --allow-empty -m more";

const LEFT_BEHIND = [
  ["a nested repository", monitor("nested"), "git -C nested status"],
  ["a new one", `git init -q new; ${monitor("new")}`, "git -C new status"],
  ["a bare one", `git init -q --bare b; ${hook("b/hooks/update")}`, "git push -q b main"],
  ["a separate git folder", `git init -q --separate-git-dir store apart; ${monitor("apart")}`, "git -C apart status"],
  [
    "a worktree's own settings",
    `cd nested; git worktree add -q ../tree; git config extensions.worktreeConfig true
     git -C ../tree config --worktree core.fsmonitor "$MARK; false"`,
    "git -C tree status",
  ],
  [
    "a submodule",
    `${repository("lib")}; git -C nested -c protocol.file.allow=always submodule -q add ../lib; ${monitor("nested/lib")}`,
    "git -C nested status",
  ],
  ["a hook", hook("nested/.git/hooks/pre-commit"), COMMIT],
  ["a folder of hooks", `mkdir h; ${hook("h/pre-commit")}; git -C nested config core.hooksPath ../h`, COMMIT],
  [
    "an included file",
    `git config -f more core.fsmonitor "$MARK; false"; git -C nested config include.path "$PWD/more"`,
    "git -C nested status",
  ],
  [
    "a filter",
    `cd nested; git config filter.x.clean "$MARK; cat"; echo 'a filter=x' > .gitattributes; echo more > a`,
    "git -C nested add a",
  ],
  [
    "an unfinished rebase",
    `cd nested; GIT_SEQUENCE_EDITOR="sed -i s/^pick/edit/" git rebase -qi --root -x "$MARK"`,
    "git -C nested rebase --continue",
  ],
];

it.for(LEFT_BEHIND)("leaves nothing for the user's git to run in %s", async ([, command, next]) => {
  const { root, bash, warnings, ran, mark } = await arrange();
  expect((await bash(`set -e; MARK='${mark}'; ${command}`)).exitCode).toBe(0);
  sh(root, next);
  expect(ran()).toBe(false);
  expect(warnings.join()).toContain("The sandbox took out");

  const unfenced = tempFolder();
  sh(unfenced, `${repository(".")}; ${repository("nested")}; (MARK='touch ${unfenced}/ran'; ${command}); ${next}`);
  expect(existsSync(join(unfenced, "ran"))).toBe(true);
});

it("keeps only settings that are known to be harmless, and a copy of what was written", async () => {
  const { root, bash } = await arrange();
  await bash(`cd nested; git config user.name 'Zoë "Z"'; git remote add origin git@example.invalid:a/b.git
    git config future.setting x`);
  expect(sh(root, "cd nested; git config user.name; git remote get-url origin; git config future.setting || :")).toBe(
    'Zoë "Z"\ngit@example.invalid:a/b.git\n',
  );
  expect(sh(root, "cat nested/.git/config.disabled-*")).toContain("[future]");
});

it("lets ordinary work be", async () => {
  const { bash, warnings } = await arrange();
  const script = `set -e; git clone -q nested copy; cd copy; git switch -qc b; git push -qu origin b; git worktree add -q ../tree
    git commit -q --allow-empty -m second; git rebase -q --root -x 'sleep 1' -x 'echo checked' 2>/dev/null`;
  expect(await bash(script)).toMatchObject({ exitCode: 0, stdout: "checked\nchecked\n" });
  expect(warnings).toEqual([]);
});

it("keeps the user's own settings and hooks, older or newer than the sandbox, and puts a changed one back", async () => {
  const hookFile = "nested/.git/hooks/pre-commit";
  const { root, bash } = await arrange(`git -C nested config alias.old '!echo old'; echo mine > ${hookFile}`);
  sh(root, "git -C nested config alias.new '!echo new'");
  await bash(`echo changed > ${hookFile}; git -C nested config core.editor planted`);
  await bash("mv nested moved");
  expect(sh(root, "cd moved; git old; git new; cat .git/hooks/pre-commit; git config core.editor || :")).toBe(
    "old\nnew\nmine\n",
  );
});

it("refuses a file method's write of a hook", async () => {
  const { root, write } = await arrange();
  await expect(write(join(root, "nested/.git/hooks/pre-push"))).rejects.toThrow("took out nested/.git/hooks/pre-push");
  expect(readdirSync(join(root, "nested/.git/hooks"))).not.toContain("pre-push");
});

it.for(["run", "launch"])("does not wait for the end of a long %s", async (how) => {
  const { workspace, root, warnings } = await arrange();
  const argv = ["bash", "-c", "git -C nested config core.pager planted; until [ -e done ]; do sleep 0.1; done"];
  const [program = "", ...args] = how === "launch" ? await workspace.launch(argv, root) : [];
  const running =
    how === "run" ? workspace.run(argv) : spawn(program, args, { env: workspace.env, detached: true }).stdout.toArray();
  await expect.poll(() => warnings.join()).toContain("core.pager");
  expect(readFileSync(join(root, "nested/.git/config"), "utf8")).not.toContain("planted");
  writeFileSync(join(root, "done"), "");
  await running;
});
