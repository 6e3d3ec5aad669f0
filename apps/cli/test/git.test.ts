import { calling, machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

/** A repository after `script`, with a model that makes the `calls` one by one and then ends its turn. */
async function inRepository(script, ...calls) {
  const host = await machine({ replies: (_, n) => calls[n] ?? "Done." });
  host.sh(`git init -q; echo one > a.sh; git add .; git commit -qm first\n${script}`);
  const results = () =>
    host.lemonade.chats
      .at(-1)
      .messages.filter(({ role }) => role === "tool")
      .map(({ content }) => content);
  return { ...host, results };
}

describe("the model is told what git would say", () => {
  it("of an edit inside a submodule", async () => {
    const { run, results } = await inRepository(
      `git clone -q . ~/lib; git -c protocol.file.allow=always submodule add -q ~/lib lib; git commit -qm lib
       echo two >> lib/a.sh`,
      calling("git_status"),
      calling("git_diff"),
    );
    await run(["-p", "what changed?"]);
    expect(results()).toEqual([expect.stringContaining("modified: lib/a.sh"), expect.stringContaining("+two")]);
  });

  it("or that a touched file with a clean filter was not checked", async () => {
    const { run, results } = await inRepository(
      `git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .gitattributes; echo quiet > b.txt
       git add .; git commit -qm filter; touch -d tomorrow b.txt`,
      calling("git_diff"),
    );
    await run(["-p", "what changed?"]);
    expect(results()).toEqual([expect.stringMatching(/Not checked.*b\.txt/)]);
    expect(results()[0]).not.toContain("quiet");
  });
});

describe("credentials", () => {
  const tracked = "echo KEY=hunter2 > .env; git add .; git commit -qm env; echo KEY=hunter3 > .env; echo two >> a.sh";

  it("reach neither the model nor the saved session through git", async () => {
    const calls = [calling("git_diff"), calling("git_show"), calling("git_show", { ref: "HEAD:.env" })];
    const { run, sh, results } = await inRepository(tracked, ...calls);
    await run(["what changed?"]);
    expect(results()).toHaveLength(3);
    expect(results()[0]).toMatch(/left out.*\.env.*\+two/s);
    expect(results().join()).not.toContain("hunter");
    const saved = sh("find ~/.gaia -type f -exec cat {} +");
    expect(saved).toContain("+two");
    expect(saved).not.toContain("hunter");
  });

  it("are shown under a rule for their file", async () => {
    const { run, results } = await inRepository(tracked, calling("git_diff"));
    await run(["--allow", "read:.env", "-p", "what changed?"]);
    expect(results()[0]).toContain("+KEY=hunter3");
  });

  it("stay out of a commit of everything, and the user is told", async () => {
    const commit = calling("git_commit", { message: "Add two", paths: ["."] });
    const { run, sh } = await inRepository("echo KEY=hunter2 > .env; echo two >> a.sh", commit);
    const { stderr } = await run(["-y", "commit it all"]);
    expect(sh("git log -1 --format=%s; git ls-files; git status --porcelain")).toBe("Add two\na.sh\n?? .env\n");
    expect(stderr).toContain("without .env");
  });

  it.for([[["--yes"]], [["--allow", "git_commit"]]])("are not committed by name under %j", async ([flags]) => {
    const commit = calling("git_commit", { message: "Add it", paths: [".env"] });
    const { run, sh, results } = await inRepository("echo KEY=hunter2 > .env", commit);
    await run([...flags, "-p", "commit it"]);
    expect([results().length, sh("git ls-files")]).toEqual([1, "a.sh\n"]);
  });
});

it("the git tools run nothing of the project's unasked, through the PATH or git's settings", async () => {
  const { run, sh, root, env, results } = await inRepository(
    `mkdir -p node_modules/.bin bin; printf '#!/bin/sh\\necho "$0" >> ~/ran\\n' > spy; chmod +x spy; : > ~/ran
     for name in git cp mkdir rm; do cp spy node_modules/.bin/$name; cp spy bin/$name; done
     echo '*.sh diff=spy' > .gitattributes; echo two >> a.sh
     for key in core.fsmonitor core.pager diff.external diff.spy.textconv; do git config $key "$PWD/spy"; done`,
    ...["git_status", "git_diff", "git_log", "git_show"].map((name) => calling(name)),
    calling("git_commit", { message: "Denied", paths: ["a.sh"] }),
  );
  await run(["-p", "look around"], { env: { PATH: `${root}/node_modules/.bin:${root}/bin:${env.PATH}` } });
  expect(results().join()).toMatch(/modified: a\.sh.*\+two.*first.*\+one/s);
  expect([results().length, sh("cat ~/ran")]).toEqual([5, ""]);
});
