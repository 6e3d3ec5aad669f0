import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { FINGERPRINT, repository, TWO_COMMITS } from "./repository.ts";

const CALLS = [
  ["git_status", {}],
  ["git_diff", {}],
  ["git_diff", { ref: "HEAD~1" }],
  ["git_diff", { staged: true, path: "a.sh" }],
  ["git_log", { oneline: false, path: "a.sh" }],
  ["git_show", {}],
  ["git_show", { ref: "HEAD~1:a.sh" }],
] as const;

/** `$SPY` leaves a file behind when it runs. One file has new content, and one only a new time. */
const PRELUDE = `${TWO_COMMITS}
  SPY=$PWD/.git/spy; printf '#!/bin/sh\\necho >> %s/.git/ran\\nexit 1\\n' "$PWD" > "$SPY"; chmod +x "$SPY"
  printf 'one\\nTWO\\n' > a.sh; touch -d 2001-01-01 a.sh lib/*
`;
const SIGNED = `git update-ref HEAD "$(git cat-file commit HEAD |
  sed '/^committer/a gpgsig -----BEGIN PGP SIGNATURE-----\\n x\\n -----END PGP SIGNATURE-----' |
  git hash-object -w -t commit --stdin)"; git config gpg.program "$SPY"`;
const SUBMODULE = `git init -q sub; (cd sub; echo 1 > f; git add f; git commit -qm f); git add sub 2>&1; git commit -qm sub
  cd sub; echo 2 > f; git commit -qam g; echo 3 > f; touch -d 2001-01-01 f`;

/** Each trap, and a plain command that falls into it. */
const TRAPS: Record<string, [setUp: string, plain: string]> = {
  "a stale index": ["", "git diff"],
  "an untracked cache": ["git config core.untrackedCache true; git config core.splitIndex true", "git status"],
  fsmonitor: ['git config core.fsmonitor "$SPY"', "git status"],
  "an external diff": ['git config diff.external "$SPY"', "git diff"],
  "a diff driver": ["echo '* diff=x' > .gitattributes; git config diff.x.command \"$SPY\"", "git diff"],
  textconv: [
    "echo '* diff=x' > .gitattributes; git config diff.x.textconv \"$SPY\"; git config diff.x.cachetextconv true",
    "git show",
  ],
  "a clean filter": [
    "echo '* filter=X.y' > .gitattributes; git config filter.X.y.clean \"$SPY\"; git config filter.X.y.required true",
    "git diff",
  ],
  "a process filter in an included file": [
    "echo '* filter=é' > .git/info/attributes; git config -f .git/more filter.é.process \"$SPY\"; git config include.path more",
    "git diff",
  ],
  "a filter with no name": ["echo '* filter=' > .gitattributes; git config filter..clean \"$SPY\"", "git diff"],
  "log.showSignature": [`${SIGNED}; git config log.showSignature true`, "git log"],
  "a %G format": [`${SIGNED}; git config format.pretty '%G?'; git config pretty.medium '%G?'`, "git show"],
  "a hook": ['mkdir -p .git/hooks; cp "$SPY" .git/hooks/post-index-change', "git status"],
  "a submodule's filter": [
    `${SUBMODULE}; echo '* filter=s' > .gitattributes; git config filter.s.clean "$SPY"
     cd ..; git config -f .gitmodules submodule.sub.path sub; git config submodule.sub.ignore none`,
    "git status",
  ],
  "a submodule's diff": [
    `${SUBMODULE}; git config diff.external "$SPY"; git -C .. config diff.submodule diff`,
    "git diff",
  ],
  "trace2 targets": [
    'for t in normal perf event; do git config --global trace2.${t}Target "$PWD/.git/ran"; done',
    "git log",
  ],
};

describe("the tools that run unasked write nothing and run nothing", () => {
  it.for(Object.entries(TRAPS))("despite %s", async ([name, [setUp, plain]]) => {
    const { call, sh, root } = await repository(`${PRELUDE}\n${setUp}\nrm -f "\${SPY%spy}ran"`);
    const before = sh(FINGERPRINT);
    for (const [tool, args] of CALLS) expect(await call(tool, args)).toMatchObject({ ok: true });
    const isFiltered = /^a (\w+ )?filter/.test(name);
    expect((await call("git_diff")).text).toMatch(isFiltered ? /Not checked.*a\.sh/ : /-two\n\+TWO/);
    expect(sh(FINGERPRINT)).toBe(before);

    sh(`${plain} || true`);
    expect(sh(FINGERPRINT)).not.toBe(before);
    expect(existsSync(join(root, ".git/ran"))).toBe(!/index|cache/.test(name));
  });

  it("despite an object that a partial clone would fetch", async () => {
    const { call, sh, root } = await repository(`${PRELUDE}
      git config remote.origin.url "$PWD"; git config remote.origin.promisor true
      git config remote.origin.uploadpack "$SPY"
      rm -f ".git/objects/$(git rev-parse HEAD~1:a.sh | sed 's|..|&/|')"`);
    const before = sh(FINGERPRINT);
    for (const [tool, args] of CALLS) await call(tool, args);
    expect((await call("git_show")).ok).toBe(false);
    expect(sh(FINGERPRINT)).toBe(before);
    sh("GIT_NO_LAZY_FETCH=0 git show || true");
    expect(existsSync(join(root, ".git/ran"))).toBe(true);
  });

  it("despite the environment, and a git in a relative PATH entry", async () => {
    const env = { PATH: `.:bin::${process.env.PATH}`, GIT_EXTERNAL_DIFF: ".git/spy", GIT_PAGER: ".git/spy" };
    const { call, sh } = await repository(`${PRELUDE} mkdir bin; cp "$SPY" git; cp "$SPY" bin/git`, { env });
    const before = sh(FINGERPRINT);
    for (const [tool, args] of CALLS) expect(await call(tool, args)).toMatchObject({ ok: true });
    expect(sh(FINGERPRINT)).toBe(before);
  });

  it("despite trace variables", async () => {
    const traces = tempFolder();
    const names = ["GIT_TRACE", "GIT_TRACE_SETUP", "GIT_TRACE2", "GIT_TRACE2_EVENT"];
    const { call, sh } = await repository(PRELUDE, { env: Object.fromEntries(names.map((n) => [n, join(traces, n)])) });
    sh(`rm '${traces}'/*`);
    for (const [tool, args] of CALLS) expect(await call(tool, args)).toMatchObject({ ok: true });
    expect(readdirSync(traces)).toEqual([]);
  });

  it("refusing a filter whose name cannot be overridden", async () => {
    const { call, root } = await repository(`${PRELUDE}
      echo '* filter=a=b' > .gitattributes; git config filter.a=b.clean "$SPY"`);
    expect((await call("git_diff")).text).toContain('"filter.a=b" cannot be turned off');
    expect(existsSync(join(root, ".git/ran"))).toBe(false);
  });

  it("whatever the arguments", async () => {
    const { call, sh } = await repository(PRELUDE);
    const before = sh(FINGERPRINT);
    for (const value of ["--output=made", " --output=made", "HEAD --output=made", "$(touch made)", "a\0b"]) {
      expect((await call("git_show", { ref: value })).ok).toBe(false);
      expect((await call("git_diff", { ref: value })).ok).toBe(false);
      await call("git_diff", { path: value });
      await call("git_log", { path: value });
    }
    expect(sh(FINGERPRINT)).toBe(before);
  });

  it("and print plain diffs whatever the user's taste", async () => {
    const { call, root } = await repository(`${PRELUDE}
      for key in ui diff status; do git config color.$key always; done
      git config core.pager "$SPY"; git config pager.show "$SPY"; git config diff.orderFile missing
      git config i18n.logOutputEncoding UTF-16; git config status.branch true`);
    for (const [tool, args] of CALLS) expect(JSON.stringify(await call(tool, args))).not.toMatch(/\\u00|\^\[|error/);
    expect((await call("git_show")).text).toContain("    second");
    expect(existsSync(join(root, ".git/ran"))).toBe(false);
  });
});
