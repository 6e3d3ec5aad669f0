import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnvironment, sh, tempFolder } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { needsBubblewrap, sandbox } from "./setup.ts";

needsBubblewrap();

/** A sandbox on ~/project, with those folders of the home folder on the PATH. */
async function atHome(files: Record<string, string>, { path = [] as string[], prepare = ":" } = {}) {
  const home = tempFolder({ "project/a": "", ...files });
  const env = cleanEnvironment({
    HOME: home,
    PATH: [...path.map((name) => join(home, name)), process.env.PATH].join(":"),
  });
  sh(home, `find . -path '*/bin/*' -type f -exec chmod +x {} +; ${prepare}`, env);
  return { home, ...(await sandbox({ root: join(home, "project"), env })) };
}

it("shows nothing of the home folder but the project, also through links", async () => {
  const files = { "other/.env": "s3cret", ".zshrc": "s3cret", ".some-agent/auth": "s3cret", "diary.md": "s3cret" };
  const { home, bash, read } = await atHome(files, { prepare: "ln -s ../diary.md project/link" });
  expect((await bash("ls ~; grep -Rs s3cret ~ .")).stdout).toBe("project\n");
  await expect(read(join(home, "project/link"))).rejects.toMatchObject({ code: "ENOENT" });
});

it("runs the toolchains on the PATH, without what else lies beside them", async () => {
  const { bash } = await atHome(
    {
      ".nvm/versions/node/v1/bin/one": '#!/bin/sh\ncat "$(dirname "$0")/../lib/text"',
      ".nvm/versions/node/v1/lib/text": "one\n",
      ".nvm/versions/node/v1/etc/npmrc": "s3cret",
      ".cargo/bin/two": "#!/bin/sh\necho two",
      ".cargo/credentials.toml": "s3cret",
      ".local/share/pipx/venvs/three/bin/three": "#!/bin/sh\necho three",
      ".local/share/some-agent/auth": "s3cret",
      "work/bin/four": "#!/bin/sh\necho four",
      "work/bin/.env": "s3cret",
      "work/plans.txt": "s3cret",
    },
    {
      path: [".nvm/versions/node/v1/bin", ".cargo/bin", ".local/bin", "work/bin", "."],
      prepare: "mkdir .local/bin; ln -s ../share/pipx/venvs/three/bin/three .local/bin",
    },
  );
  const { stdout } = await bash("one; two; three; four; grep -Rs s3cret ~; touch ~/work/bin/new || echo read-only");
  expect(stdout).toBe("one\ntwo\nthree\nfour\nread-only\n");
});

it("does not let a link in the project's part of the PATH open another folder", async () => {
  const prepare = "ln -s ../other project/bin";
  const { bash } = await atHome({ "other/notes": "s3cret" }, { path: ["project/bin"], prepare });
  expect((await bash("ls ~; cat bin/notes")).stdout).toBe("project\n");
});

it("commits as the user and with their ignore rules, but shows no token of their git settings", async () => {
  const { bash } = await atHome(
    {
      ".gitconfig": `[user]\nname = Zoë\nemail = home@example.invalid\n[includeIf "gitdir:~/project/"]\npath = .work
        [core]\nexcludesFile = ~/.ignored\n[github]\ntoken = s3cret\n[url "https://s3cret@example.invalid/"]\ninsteadOf = x:`,
      ".work": "[user]\nemail = work@example.invalid",
      ".ignored": "*.log",
    },
    { prepare: "git init -q project" },
  );
  const script = `unset \${!GIT_AUTHOR@}; touch x.log; git add .; git commit -qm first
    git log --format='%an %ae' --name-only; git config --list | grep s3cret; grep -Rs s3cret ~`;
  expect((await bash(script)).stdout).toBe("Zoë work@example.invalid\n\na\n");
});

it("as the working folder, keeps its dot files and credentials hidden, and gains no start-up file", async () => {
  const home = tempFolder({ ".zshrc": "s3cret", "other/.env": "s3cret", "notes.txt": "plain\n" });
  const { bash } = await sandbox({ root: home, env: cleanEnvironment({ HOME: home }), onWarning: () => {} });
  const { stdout } = await bash("grep -Rsh . ~; echo planted >> .zshrc; echo planted > .bash_profile");
  expect(stdout).toBe("plain\n");
  expect([readFileSync(join(home, ".zshrc"), "utf8"), existsSync(join(home, ".bash_profile"))]).toEqual([
    "s3cret",
    false,
  ]);
});

it("ends a running program that could read a hidden file that the user has replaced", async () => {
  const home = tempFolder({ ".netrc": "old" });
  const warnings: string[] = [];
  const env = cleanEnvironment({ HOME: home });
  const { workspace } = await sandbox({ root: home, env, onWarning: (message) => warnings.push(message) });
  const [program = "", ...args] = await workspace.launch(["sh", "-c", "echo ready; sleep 9752"], home);
  const child = spawn(program, args, { env: workspace.env, detached: true });
  await once(child.stdout, "data");
  sh(home, "echo s3cret > new; mv new .netrc");
  await once(child, "exit");
  await expect.poll(() => warnings.join()).toContain("a hidden file was added or replaced");
});
