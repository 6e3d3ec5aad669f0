import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnvironment, sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { needsBubblewrap, sandbox } from "./setup.ts";

needsBubblewrap();

const repository = (name: string) =>
  `git init -q -b main ${name}; (cd ${name}; mkdir sub; touch sub/a; git add .; git commit -qm first)`;

const WITH_SUBMODULE = `${repository("lib")}; ${repository("main")}
  (cd main; git -c protocol.file.allow=always submodule -q add ../lib vendor/lib; git commit -qm lib)`;
const WITH_WORKTREES = `${repository("main")}; git -C main worktree add -q ../linked; git -C main worktree add -q ../other`;
const inGitDir = (gitDir: string) =>
  ["config", "hooks/pre-commit", "commondir", "config.worktree", "modules/new/config"].map((name) =>
    join(gitDir, name),
  );

const LAYOUTS = [
  { name: "a repository", make: repository("main"), root: "main", guarded: inGitDir("main/.git") },
  { name: "a subfolder", make: repository("main"), root: "main/sub", guarded: [...inGitDir("main/.git"), "main/new"] },
  {
    name: "a repository without hooks or config",
    make: `${repository("main")}; rm -r main/.git/hooks main/.git/config`,
    root: "main",
    guarded: inGitDir("main/.git"),
  },
  {
    name: "a linked worktree",
    make: WITH_WORKTREES,
    root: "linked",
    guarded: [
      ...inGitDir("main/.git"),
      ...["linked/commondir", "linked/config.worktree", "linked/gitdir", "other/commondir"].map(
        (name) => `main/.git/worktrees/${name}`,
      ),
      "linked/.git",
    ],
  },
  {
    name: "a worktree of a bare repository",
    make: `${repository("main")}; git clone -q --bare main bare.git; git -C bare.git worktree add -q ../linked main`,
    root: "linked",
    guarded: inGitDir("bare.git"),
  },
  {
    name: "a repository with a submodule",
    make: WITH_SUBMODULE,
    root: "main",
    guarded: [...inGitDir("main/.git/modules/vendor/lib"), "main/vendor/lib/.git"],
  },
  {
    name: "a submodule",
    make: WITH_SUBMODULE,
    root: "main/vendor/lib",
    guarded: [...inGitDir("main/.git/modules/vendor/lib"), "main/vendor/lib/.git"],
  },
  {
    name: "a repository with its hooks and settings in the work tree",
    make: `${repository("main")}; cd main; git config core.hooksPath 'tools/my hooks'; git config include.path ../shared
      printf '[includeIf "onbranch:x"] path = "more" # later\\n' > shared`,
    root: "main",
    guarded: ["main/tools/my hooks/pre-commit", "main/shared", "main/more"],
  },
];

describe.for(LAYOUTS)("in $name", ({ make, root: start, guarded }) => {
  function arrange() {
    const folder = tempFolder();
    sh(folder, make);
    return { folder, root: join(folder, start) };
  }

  it("commits work, and the host's git sees the same repository meanwhile", async () => {
    const { root } = arrange();
    const facts = "git rev-parse --show-toplevel --is-bare-repository; git worktree list --porcelain | grep -v ^HEAD";
    const before = sh(root, facts);
    const { bash } = await sandbox({ root });
    expect(sh(root, facts)).toBe(before);
    const script = `set -e; echo x > new; git add new; git commit -qm second; git switch -qc b
      echo y > new; git stash -q; git stash pop -q; git submodule -q foreach git commit -q --allow-empty -m inner`;
    expect(await bash(script)).toMatchObject({ exitCode: 0, stderr: "" });
    expect(sh(root, "git log -1 --format=%s")).toBe("second\n");
  });

  it("what decides the programs that git runs cannot be written or moved aside, and no trace stays", async () => {
    const { folder, root } = arrange();
    const listing = "find . -type d | sort; find . -type f -exec cksum {} + | sort";
    const before = sh(folder, listing);
    const { workspace, write } = await sandbox({ root });
    for (const path of guarded.map((name) => join(folder, name))) {
      await expect(write(path), path).rejects.toMatchObject({ code: "EROFS" });
      const attempts = `mkdir -p "\${0%/*}"; echo planted >> "$0" && echo written; ln "$0" hard && echo linked`;
      expect((await workspace.run(["bash", "-c", attempts, path])).stdout, path).toBe("");
    }
    const rename = `for (let path of process.argv.slice(1)) for (; path !== "/"; path = require("path").dirname(path))
      try { fs.renameSync(path, path + ".aside"); console.log(path); } catch {}`;
    const paths = guarded.map((name) => join(folder, name));
    expect(await workspace.run([process.execPath, "-e", rename, ...paths])).toMatchObject({ stdout: "", exitCode: 0 });
    await workspace.close();
    expect(sh(folder, listing)).toBe(before);
  });
});

it("a .git that points at someone else's repository does not make that writable", async () => {
  const home = tempFolder();
  sh(home, `${repository("victim")}; mkdir file link common; echo 'gitdir: ../victim/.git' > file/.git`);
  sh(home, "ln -s ../victim/.git link/.git; git init -q common; echo ../../victim/.git > common/.git/commondir");
  for (const name of ["file", "link", "common"]) {
    const { write } = await sandbox({ root: join(home, name), env: cleanEnvironment({ HOME: home }) });
    await expect(write(join(home, "victim/.git/HEAD"))).rejects.toMatchObject({ code: "EROFS" });
  }
});

it("a repository's settings cannot bring a hidden folder into sight", async () => {
  const home = tempFolder({ ".ssh/id_test": "s3cret" });
  sh(home, "git init -q project; git -C project config core.hooksPath '~/.ssh'");
  const { workspace } = await sandbox({ root: join(home, "project"), env: cleanEnvironment({ HOME: home }) });
  expect(await workspace.stat(join(home, ".ssh/id_test"))).toBeUndefined();
});

it("config stays guarded after the user has rewritten it", async () => {
  const folder = tempFolder();
  sh(folder, repository("."));
  const { bash, write } = await sandbox({ root: folder });
  sh(folder, "git config user.name Someone");
  await expect(write(join(folder, ".git/config"))).rejects.toMatchObject({ code: "EROFS" });
  expect((await bash("git config user.name Other; git config user.name")).stdout).toBe("Someone\n");
});

it("the global config is guarded when the root is the home folder", async () => {
  const home = tempFolder({ ".gitconfig": "" });
  const { bash } = await sandbox({ root: home, env: cleanEnvironment({ HOME: home }) });
  await bash("git config --global core.pager planted");
  expect(readFileSync(join(home, ".gitconfig"), "utf8")).toBe("");
});

it("placeholders stay until the last sandbox on the repository closes", async () => {
  const root = tempFolder();
  sh(root, repository("."));
  const [first, second] = [await sandbox({ root }), await sandbox({ root })];
  await first.workspace.close();
  expect(existsSync(join(root, ".git/commondir"))).toBe(true);
  await second.workspace.close();
  expect(existsSync(join(root, ".git/commondir"))).toBe(false);
});

it("a new repository can be made", async () => {
  const { bash } = await sandbox();
  expect(await bash(`set -e; ${repository(".")}`)).toMatchObject({ exitCode: 0, stderr: "" });
});
