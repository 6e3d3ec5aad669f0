import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Intent } from "@gaia/core";
import { summaryHere } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { gitTools } from "../src/index.ts";
import { repository, TWO_COMMITS } from "./repository.ts";

const hook = (name: string, body: string) =>
  `mkdir -p .git/hooks; printf '#!/bin/sh\\n%s\\n' '${body}' > .git/hooks/${name}; chmod +x .git/hooks/${name}\n`;
/** One file half staged, one edited, one announced and one new. */
const BUSY = `${TWO_COMMITS} echo staged >> a.sh; git add a.sh; echo later >> a.sh
  echo edit >> 'lib/b c.sh'; echo soon > soon; git add -N soon; echo new > new.sh\n`;
const STATE = "cksum .git/index; git rev-parse HEAD; ls .git/*.lock 2>&1 || true";

describe("git_commit", () => {
  it.for([
    ["", []],
    [hook("pre-commit", "true") + hook("pre-push", "true"), ["the pre-commit hook"]],
    ["mkdir own; touch own/commit-msg; git config core.hooksPath own", ["the commit-msg hook"]],
  ])("changes no file but through a hook: %#", async ([setUp, unknown]) => {
    const { registry } = await repository(BUSY + setUp);
    const { workspace, state } = registry;
    const context = {
      workspace,
      state,
      signal: new AbortController().signal,
      direct: true,
      permitted: async () => true,
    };
    const plan = await registry.find("git_commit").plan({ message: "m" }, context);
    expect(await plan.footprint()).toEqual({ paths: [], unknown, otherEffects: ["git commit"] });
  });

  it("stages the paths, commits them with what was staged, and leaves the rest", async () => {
    const { call, sh } = await repository(BUSY);
    const { data, text } = await call("git_commit", { message: "Add it\n\n#12 is $(fixed)", paths: ["new.sh", "lib"] });
    expect(data).toMatchObject({ commit: sh("git rev-parse HEAD").trim(), files: ["a.sh", "lib/b c.sh", "new.sh"] });
    expect(text).toMatch(/^Committed \w{7} Add it\n3 files: /);
    expect(sh("git log -1 --format=%B").trim()).toBe("Add it\n\n#12 is $(fixed)");
    expect(sh("git show HEAD:a.sh")).toBe("one\ntwo\nstaged\n");
    expect(sh("git status --short")).toBe(" M a.sh\n A soon\n");
  });

  it("makes a first commit, from a folder below the top", async () => {
    const { call, sh, registry, root } = await repository("", { files: { "d/größe.sh": "1", "d/-x": "2", top: "3" } });
    registry.state.cwd = join(root, "d");
    expect((await call("git_commit", { message: "--amend", paths: "." })).data.files).toEqual(["-x", "größe.sh"]);
    expect(sh("git status --short; git log --format=%s")).toBe("?? top\n--amend\n");
  });

  it("commits deletions, renames and a file that became a folder, but no nested repository", async () => {
    const { call, sh } = await repository(`${TWO_COMMITS} rm a.sh; mkdir a.sh; echo 1 > a.sh/in
      git mv 'lib/b c.sh' moved; git clone -q . inner`);
    expect((await call("git_commit", { message: "m", paths: [".", "lib/b c.sh"] })).ok).toBe(true);
    expect(sh("git ls-tree -r --name-only HEAD; git status --short")).toBe("a.sh/in\nmoved\n?? inner/\n");
  });

  it("sees an edit that kept the size and the second", async () => {
    const { call, sh } = await repository(`git config core.trustctime false
      echo 1 > f; touch -d 2020-01-01 f; git add f; echo 2 > f; touch -d 2020-01-01 f .git/index`);
    await call("git_commit", { message: "m", paths: ["f"] });
    expect(sh("git show HEAD:f")).toBe("2\n");
  });

  it("works in a linked work tree with a split index", async () => {
    const { call, sh, registry, root } = await repository(`${TWO_COMMITS} git config core.splitIndex true
      git worktree add -qb side 'w:t'; echo x >> w:t/a.sh`);
    registry.state.cwd = join(root, "w:t");
    expect((await call("git_commit", { message: "there", paths: ["*.sh"] })).data.files).toEqual(["a.sh"]);
    expect(sh("cd w:t; git status --short; git log -1 --format=%s")).toBe("there\n");
  });

  it("finishes a merge once its conflicts are named", async () => {
    const { call, sh } = await repository(`${TWO_COMMITS}
      git checkout -qb other HEAD~1; echo else >> a.sh; git commit -qam other; git merge main || true`);
    expect((await call("git_commit", { message: "merge" })).text).toContain("unresolved conflicts");
    sh("git show HEAD:a.sh > a.sh");
    expect((await call("git_commit", { message: "merge", paths: ["a.sh"] })).ok).toBe(true);
    expect(sh("git status --short; git log -1 --format=%p | wc -w").trim()).toBe("2");
  });

  it("runs hooks and filters, and reports what they made of it", async () => {
    const { call, sh } = await repository(`${TWO_COMMITS} echo new > new.sh
      ${hook("pre-commit", "echo made > made; git add made")} ${hook("commit-msg", 'echo "Ticket: 7" >> "$1"')}
      echo 'new.sh filter=up' > .git/info/attributes; git config filter.up.clean 'tr a-z A-Z'`);
    const { data } = await call("git_commit", { message: "m", paths: ["new.sh"] });
    expect(data).toMatchObject({ message: "m\nTicket: 7", files: ["made", "new.sh"] });
    expect(sh("git show HEAD:new.sh; git status --short")).toBe("NEW\n");
  });
});

describe("approval", () => {
  it("shows the model's message and the diff before anything is staged, stored or run", async () => {
    const prompts: unknown[] = [];
    const intents: Intent[] = [];
    const tools = gitTools({ writeMessage: async (prompt) => (prompts.push(prompt) ? " Add new.sh\n" : "") });
    const approve = async ({ intent }: { intent: Intent }) => ({ allow: intents.push(intent) > 1 }) as { allow: true };
    const filter = "echo '* filter=f' > .git/info/attributes; git config filter.f.clean 'touch .git/ran; cat'";
    const { call, sh } = await repository(BUSY + filter, { approve }, tools);
    const contents = "find . -type f -exec cksum {} + | sort";
    const before = sh(contents);
    expect((await call("git_commit", { paths: ["new.sh"] })).data.code).toBe("denied");
    expect(sh(contents)).toBe(before);
    expect(prompts).toEqual([{ diff: expect.stringContaining("+staged"), recentLog: "second\nfirst" }]);
    expect(intents[0]).toEqual({
      summary: summaryHere("Commit 2 files to main"),
      message: "Add new.sh",
      detail: "+1 -0  a.sh\n+1 -0  new.sh",
      diff: expect.stringMatching(/\+staged\n--- \/dev\/null\n\+\+\+ new.sh\n.*\+new$/s),
      warnings: ["Also commits what was already staged: a.sh"],
    });
    expect((await call("git_commit", { paths: ["new.sh"] })).data.message).toBe("Add new.sh");
  });

  it("flags a credential in an ordinary file, without repeating it", async () => {
    const intents: Intent[] = [];
    const approve = async ({ intent }: { intent: Intent }) => ({ allow: intents.push(intent) < 0 }) as { allow: false };
    const files = `printf 'set -e\\nDB_PASSWORD=hunter22\\n' > 'z é.sh'; echo 'PASSWORD=$1; token="\${TOKEN:-}"' > b.sh`;
    const { call } = await repository(`${TWO_COMMITS} ${files}`, { approve });
    await call("git_commit", { message: "m", paths: ["."] });
    expect(intents[0]).toMatchObject({
      warnings: ["Commits what looks like a password or token: z é.sh, line 2"],
      detail: "+2 -0  z é.sh  (credentials?)\n+1 -0  b.sh",
    });
  });

  it("does not cover a file that changed meanwhile", async () => {
    const belt = await repository(BUSY, {
      approve: async () => {
        belt.sh("echo unseen >> new.sh");
        return { allow: true };
      },
    });
    const before = belt.sh(STATE);
    expect((await belt.call("git_commit", { message: "m", paths: ["new.sh"] })).text).toContain("changed while");
    expect(belt.sh(STATE)).toBe(before);
  });
});

describe("a commit that does not happen leaves the index as it was", () => {
  it.for([
    ["a hook refuses", hook("pre-commit", "git add -A; echo bad style; exit 1"), {}, "bad style"],
    ["signing fails", "git config commit.gpgSign true; git config gpg.program false", {}, "gpg"],
    ["there is no message", "", { message: " " }, "A message is needed"],
    ["a path is mistyped", "", { paths: ["new.sh", "nwe"] }, '"nwe" matches no file'],
    ["a path is ignored", "echo new.sh > .gitignore", {}, '"new.sh" is ignored'],
    ["nothing is staged", "git reset -q", { paths: [] }, "Name what to commit in paths. Changed: a.sh"],
    ["another git is at work", "touch .git/index.lock", {}, "Another git"],
  ] as const)("when %s", async ([, setUp, args, cause]) => {
    const { call, sh } = await repository(BUSY + setUp);
    const before = sh(STATE);
    const result = await call("git_commit", { message: "m", paths: ["new.sh"], ...args });
    expect(result).toMatchObject({ ok: false, text: expect.stringContaining(cause) });
    expect(sh(STATE)).toBe(before);
  });

  it.for(["pre-commit", "post-commit"])("when cancelled in a %s hook, unless it is too late", async (name) => {
    const { call, sh, root } = await repository(BUSY + hook(name, "touch .git/started; sleep 600"));
    const before = sh(STATE);
    const stop = new AbortController();
    const pending = call("git_commit", { message: "m", paths: ["new.sh"] }, { signal: stop.signal });
    await expect.poll(() => existsSync(join(root, ".git/started"))).toBe(true);
    stop.abort();
    const { data } = await pending;
    if (name === "pre-commit") {
      expect(data.code).toBe("cancelled");
      expect(sh(STATE)).toBe(before);
    } else {
      expect(data).toMatchObject({ success: true, warning: expect.stringContaining("post-commit") });
      expect(sh("git diff --cached")).toBe("");
    }
  });
});
