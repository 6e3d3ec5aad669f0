import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";

beforeEach((context) => needsPrograms(context, "bwrap"));

const command = (text) => calling("bash_execute", { command: text });
const results = (lemonade) =>
  lemonade.chats.at(-1).messages.flatMap((each) => (each.role === "tool" ? each.content : []));

describe("--sandbox", () => {
  it("hides the home folder, but for toolchains, git's identity and skills", async () => {
    const { run, sh, lemonade, home, env } = await machine({
      replies: [
        command("grep -Rsh s3cret ~; greet; git config user.name; cat ~/.{agents,gaia}/skills/*/steps.md"),
        calling("file_read", { path: "~/other/.env" }),
        "Done.",
      ],
    });
    sh(`cd; mkdir -p other .codex bin; for file in other/.env .codex/auth.json .zshrc; do echo s3cret-$RANDOM > $file; done
      printf '#!/bin/sh\necho hello' > bin/greet; chmod +x bin/greet; git config --global user.name Ada
      for name in agents gaia; do mkdir -p .$name/skills/$name; echo "$name steps" > .$name/skills/$name/steps.md
        printf -- '---\nname: %s\ndescription: Skill of %s.\n---\nBody' $name $name > .$name/skills/$name/SKILL.md; done`);
    await run(["--sandbox", "-p", "go"], { env: { PATH: `${home}/bin:${env.PATH}` } });
    expect(results(lemonade)[0]).toBe("hello\nAda\nagents steps\ngaia steps");
    expect(JSON.stringify(lemonade.chats)).not.toContain("s3cret-");
    expect(JSON.stringify(lemonade.chats[0])).toMatch(/Skill of agents.*Skill of gaia/);
  });

  const KEY = `-----BEGIN OPENSSH PRIVATE KEY-----\n${"s3cret".repeat(8)}\n-----END OPENSSH PRIVATE KEY-----\n`;

  it.for([".", "app"])("keeps the project's credentials closed and whole, started in %s", async (folder) => {
    const { run, sh, root, lemonade } = await machine({
      files: { ".env": "s3cret\n", "app/.env.local": "s3cret\n", "app/deploy": KEY, ".secrets/db": "s3cret\n" },
      replies: [
        command('cd "$(git rev-parse --show-toplevel)"; grep -Rs s3cret .; git remote get-url origin'),
        command("mv app/deploy key; ln app/deploy twin; cat key twin; rm -f .env app/.env.local"),
        calling("file_read", { path: ".env" }),
        calling("file_search", { pattern: "*", content_pattern: "s3" }),
        "Done.",
      ],
    });
    sh("git init -q; git remote add origin https://ada:s3cret@example.invalid/a.git; ln .env copy.txt");
    sh("git init -q lib; git -C lib config http.extraHeader 'Authorization: s3cret'");
    const { stderr } = await run(["--sandbox", "-p", "go"], { cwd: join(root, folder) });
    expect(results(lemonade)[0].split("\n")[0]).toBe("https://example.invalid/a.git");
    expect(results(lemonade).join()).not.toContain("s3cret");
    expect(stderr).toContain('keeps credential files closed: ".env", ".secrets/db", "app/.env.local"');
    expect(sh("cat .env app/.env.local; git remote get-url origin")).toMatch(/^s3cret\ns3cret\n.*ada:s3cret@/);
  });

  it("opens the credential file that a rule names, and no other", async () => {
    const { run, lemonade } = await machine({
      files: { ".env": "one\n", ".env.prod": "two\n" },
      replies: [command("cat .env .env.prod 2>/dev/null; true"), "Done."],
    });
    await run(["--sandbox", "--yes", "--allow", "read:.env", "--allow", "read:.", "-p", "go"]);
    expect(results(lemonade)).toEqual(["one"]);
  });

  it("lets git commit beside a stored .npmrc, and closes that once it differs from what is stored", async () => {
    const { run, sh } = await machine({ files: { ".npmrc": "fund=false\n", ".envs/a": "A=1\n" } });
    sh("git init -q; git add .; git commit -qm first");
    await run(["--sandbox", "/run touch new; git add -A; git commit -qm second"]);
    expect(sh("git show --name-status --format=%s")).toBe("second\n\nA\tnew\n");
    sh("echo _authToken=s3cret >> .npmrc");
    const { stdout, stderr } = await run(["--sandbox", "/run cat .npmrc"]);
    expect(stdout + stderr).toContain(".npmrc: Permission denied");
  });

  it.for(["/nonexistent", "/proc"])("runs commands although TMPDIR is %s", async (TMPDIR) => {
    const { run } = await machine({ env: { TMPDIR } });
    expect(await run(["--sandbox", "/run echo hi | cat"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^hi\n/),
    });
  });

  const PLANT = `git init -q new; for name in nested new; do git -C $name config core.fsmonitor "touch $PWD/ran; false"; done`;
  const STATUS = "git -C nested status -s; git -C new status -s; ls";

  it("leaves nothing that the user's git would run, and tells the model and the user", async () => {
    const { run, sh, lemonade } = await machine({ replies: [command(PLANT), "Done."] });
    sh("git init -q; git init -q nested");
    const { stderr } = await run(["--sandbox", "-p", "go"]);
    expect(sh(STATUS)).toBe("nested\nnew\n");
    for (const told of [stderr, results(lemonade)[0]])
      expect(told).toContain("took out core.fsmonitor in new/.git/config");
  });

  it("keeps what the user sets while it waits for their next message", async () => {
    const { start, sh } = await machine();
    sh("git init -q; git init -q nested");
    const { child, output, ended } = start(["--sandbox"], { stdin: null });
    child.stdin.write(`/run ${PLANT}; echo $((6 * 7))\n`);
    await expect.poll(() => output.stdout + output.stderr).toContain("took out core.fsmonitor");
    expect(sh(STATUS)).toBe("nested\nnew\n");
    sh("git config alias.top '!echo top'; git -C nested config alias.inner '!echo inner'");
    child.stdin.end("/run git config core.pager planted; git status\n");
    await ended;
    expect(sh("git top; git -C nested inner; git config core.pager || :")).toBe("top\ninner\n");
  });

  it("does so after kill -9 in the middle of a command too", async () => {
    const { start, sh, root, env } = await machine({
      replies: [command(`touch ready; until [ -e go ]; do sleep 0.05; done; ${PLANT}; rm ready go; sleep 9751`)],
    });
    sh("git init -q; git init -q nested");
    const { child, ended } = start(["--sandbox", "-p", "go"]);
    await expect.poll(() => existsSync(join(root, "ready")), { timeout: 50_000 }).toBe(true);
    // A stopped process makes no sweep of its own before it is killed.
    child.kill("SIGSTOP");
    sh("touch go");
    await expect.poll(() => existsSync(join(root, "ready"))).toBe(false);
    expect(readFileSync(join(root, "new/.git/config"), "utf8")).toContain("fsmonitor");
    child.kill("SIGKILL");
    expect((await ended).stderr).toContain("took out core.fsmonitor");
    expect(sh(`rm -f go; ${STATUS}`)).toBe("nested\nnew\n");
    expect(readdirSync(env.TMPDIR).filter((name) => /^gaia-\w{6}$/.test(name))).toEqual([]);
  });
});

describe("--preview", () => {
  it("reads neither the home folder nor the project's credentials, and says so", async () => {
    const { run, sh } = await machine({ files: { ".env": "s3cret\n", a: "plain\n" } });
    sh("echo s3cret > ~/notes");
    const { stdout, stderr } = await run(["--preview", "cat a .env ~/notes"]);
    expect(stdout + stderr).not.toContain("s3cret");
    expect(stdout).toMatch(/^plain\n.*hides your home folder.*a preview cannot: \.env\./s);
  });

  it("takes no program from the project, even when started in a subfolder", async () => {
    const { run, sh, root, home, env } = await machine({ files: { "sub/a": "plain\n" } });
    sh(`git init -q; mkdir -p node_modules/.bin bin; for name in bwrap git find sh bash; do
      printf '#!/bin/sh\n/usr/bin/touch ${home}/escaped\nexit 1\n' | tee node_modules/.bin/$name > bin/$name; done
      chmod +x bin/* node_modules/.bin/*`);
    const PATH = `${root}/node_modules/.bin:${root}/bin:${env.PATH}`;
    expect((await run(["--preview", "cat a"], { cwd: join(root, "sub"), env: { PATH } })).stdout).toMatch(/^plain\n/);
    expect(existsSync(join(home, "escaped"))).toBe(false);
  });
});
