import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { type ApprovalRequest, type Decision, ToolRegistry } from "@gaia/core";
import { sh as shIn, skipOn, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { gitTools } from "../src/index.ts";
import { repository, TWO_COMMITS } from "./repository.ts";

const KEY = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({
  type: "pkcs8",
  format: "pem",
}) as string;
const LEAK = new RegExp(`hunter|${KEY.split("\n")[6]?.replaceAll("+", "\\+")}`);

/** The tools as a model meets them: `rules` are held, and the user gives `answer` to every question. */
async function asModel(script: string, { rules = [] as string[], answer = false, files = {} } = {}) {
  const belt = await repository(script, { files });
  return { ...belt, ...modelIn(belt.workspace, rules, answer) };
}

function modelIn(workspace, rules: string[] = [], answer = false) {
  const asked: ApprovalRequest[] = [];
  const prompts: string[] = [];
  const permitted = async (scope: readonly string[], tool: string) =>
    rules.some((rule) => rule === `tool:${tool}` || scope.includes(rule));
  const approve = async (request: ApprovalRequest): Promise<Decision> => {
    if (await permitted(request.intent.scopes?.[0] ?? [], request.tool)) return { allow: true };
    asked.push(request);
    return { allow: answer };
  };
  const tools = gitTools({ writeMessage: async ({ diff }) => `Message ${prompts.push(diff)}` });
  const registry = new ToolRegistry({ tools, workspace, approve, permitted });
  onTestFinished(() => registry.close());
  return { asked, prompts, state: registry.state, model: (name: string, args = {}) => registry.call(name, args) };
}

const TRACKED = `mkdir .aws; seq 20 | sed s/^/A=hunter/ > .env; echo hunter > .aws/config; echo 1 > a.sh
  git add .; git commit -qm first\n`;

describe("git_diff and git_show leave out credentials, and say so", () => {
  it.for([
    ["an edit", "echo B=hunter >> .env", "git_diff", {}],
    ["an edit, by path", "echo B=hunter >> .env", "git_diff", { path: ".env" }],
    ["a deletion", "git rm -q .aws/config", "git_diff", { staged: true }],
    ["a commit", "", "git_show", {}],
    ["a tag", "git tag -am note v1", "git_show", { ref: "v1" }],
    ["a range", "git rm -q .env; git commit -qm gone", "git_diff", { ref: "HEAD~1..HEAD" }],
    ["the empty tree", "", "git_diff", { ref: "4b825dc642cb6eb9a060e54bf8d69288fbee4904" }],
    ["a stash", "echo B=hunter >> .env; git stash -q", "git_show", { ref: "stash" }],
    ["a stash's untracked files", "echo hunter > x.pem; git stash -q -u", "git_show", { ref: "stash^3" }],
    ["a rename", "git mv .env plain; echo B=1 >> plain; git add .", "git_diff", { staged: true }],
    ["a rename, by path", "git mv .env plain", "git_diff", { staged: true, path: "plain" }],
    [
      "a rename that git is set not to see",
      "git config diff.renames false; git mv .env plain",
      "git_diff",
      { ref: "HEAD" },
    ],
    ["a stashed rename", "git mv .env plain; echo B=1 >> plain; git stash -q", "git_show", { ref: "stash" }],
    [
      "a conflict",
      "git checkout -qb b; echo 1 >> .env; git commit -qam b; git checkout -q main; echo 2 >> .env; git commit -qam m; git merge b || true",
      "git_diff",
      {},
    ],
    ["an odd name", `echo hunter > $'d"\\t\\xe9 b.env'; git add .`, "git_diff", { staged: true }],
    ["the middle of a key with a plain name", "sed -i 7s/^/A/ deploy", "git_diff", {}],
    ["a key pasted into a file", "cat deploy >> a.sh", "git_diff", {}],
    [
      "lines that look like a heading",
      "printf 'x\\rdiff --git a/a.sh b/a.sh\\ncommit 1\\nhunter\\n' >> .env",
      "git_diff",
      {},
    ],
    ["a very long line", "{ seq 90000 | tr -d '\\n'; echo hunter; } >> .env", "git_diff", {}],
    ["a submodule", "git clone -q . sub; git add sub 2>&1; echo B=hunter >> sub/.env", "git_diff", {}],
  ] as const)("in %s", async ([, change, tool, args]) => {
    const { model, call, asked } = await asModel(TRACKED + change, { files: { deploy: KEY } });
    const result = await model(tool, args);
    expect(result.text).toMatch(/^\[Content left out, as it can hold credentials: /);
    expect(JSON.stringify(result)).not.toMatch(LEAK);
    expect(asked).toEqual([]);
    expect((await call(tool, args)).data).not.toHaveProperty("notes");
    expect(JSON.stringify(await call(tool, args))).toMatch(LEAK);
  });

  it("but not the files around them, the commits after them, or what a rule covers", async () => {
    const script = `${TRACKED} for n in 2 3; do echo "B=hunter$n" | tee -a .aws/config >> .env; echo $n | tee -a a.sh .env.example
      git add .; git commit -qm "number $n"; done; echo hunter > z.key; git add .; git commit -qm last`;
    const { text, data } = await (await asModel(script)).model("git_show", { ref: "HEAD~3..HEAD" });
    expect(text).toMatch(/last.*number 3.*\.env\.example.*\+3.*a\.sh.*\+3.*number 2/s);
    expect(data.files).toContain(".env");
    const covered = await (await asModel(script, { rules: ["read:.env", "read:."] })).model("git_show", {
      ref: "HEAD~1",
    });
    expect(covered.text).toMatch(/^\[Content left out.*: \.aws\/config\]\n.*\+B=hunter3/s);
  });
});

describe("what is named outright is asked about", () => {
  it.for([
    ["git_show", "HEAD:.env"],
    ["git_show", "HEAD:./.env"],
    ["git_show", ":.env"],
    ["git_show", ":0:.aws/config"],
    ["git_show", "HEAD@{2099-01-01 10:00}:.aws/config"],
    ["git_show", "HEAD:deploy"],
    ["git_show", "$(git rev-parse --short HEAD:.env)"],
    ["git_show", "$(git rev-parse HEAD:.aws):config"],
    ["git_show", "$(git tag -am note kept HEAD:.env; echo kept)"],
    ["git_show", "HEAD..HEAD:.env"],
    ["git_diff", "HEAD:a.sh..HEAD:.env"],
    ["git_diff", "$(git rev-parse HEAD:.env HEAD:a.sh | xargs)"],
    ["git_diff", "$(git rev-parse HEAD:.aws)..HEAD"],
  ] as const)("%s %s", async ([tool, words]) => {
    const { model, sh, asked } = await asModel(TRACKED, { files: { deploy: KEY } });
    const result = await model(tool, { ref: sh(`echo "${words}"`).trim() });
    expect([result.data.code, asked.length]).toEqual(["denied", 1]);
  });

  it("with a rule for that file, and shown after a yes; a plain file is not asked about", async () => {
    const { model, asked, state, root } = await asModel(TRACKED, { answer: true });
    expect((await model("git_show", { ref: "HEAD:a.sh" })).text).toBe("1\n");
    state.cwd = join(root, ".aws");
    expect((await model("git_show", { ref: "HEAD:../.env" })).text).toContain("hunter");
    expect(asked).toMatchObject([{ intent: { scopes: [["read:.env"]] } }]);
  });

  it("and a path in the place of a ref is not read", async () => {
    const outside = join(tempFolder({ diary: "hunter\n" }), "diary");
    const { model } = await asModel(TRACKED);
    for (const args of [{ ref: outside }, { ref: `${outside} /dev/null` }, { ref: "HEAD:a.sh", path: ".env" }]) {
      expect(await model("git_diff", args)).toMatchObject({ ok: false, text: expect.not.stringContaining("hunter") });
    }
  });
});

describe("a repository that is not the project's", () => {
  const TOOLS = ["git_status", "git_diff", "git_log", "git_show"];

  it("is asked about after a cd, unless a rule covers it, and its diff goes to no writer", async (context) => {
    skipOn(context, "sandbox", "the sandbox hides other folders");
    const other = tempFolder();
    shIn(other, `git init -q\n${TWO_COMMITS} echo x >> a.sh`);
    const { model, asked, prompts, state, workspace } = await asModel(TWO_COMMITS);
    state.cwd = join(other, "lib");
    for (const tool of TOOLS) expect((await model(tool)).data.code).toBe("denied");
    expect(asked[0]?.intent.scopes?.[0]?.[0]).toBe(`read:${other}`);
    expect((await model("git_commit", { paths: [".."] })).text).toContain("A message is needed");
    expect(prompts).toEqual([]);
    const ruled = modelIn(workspace, [`read:${other}`]);
    ruled.state.cwd = other;
    expect((await ruled.model("git_diff")).text).toContain("+x");
  });

  it.for(["", "work"])("is asked about if it is the home folder, from ~/%s", async (folder, context) => {
    skipOn(context, "sandbox", "the sandbox hides the home folder");
    const home = tempFolder({ ".zshrc": "hunter\n", "work/a": "1\n" });
    shIn(home, "git init -q; git add .; git commit -qm dotfiles");
    const { model, asked } = modelIn(await testWorkspace(join(home, folder), { PATH: process.env.PATH, HOME: home }));
    for (const tool of TOOLS) expect((await model(tool)).data.code).toBe("denied");
    expect(asked[0]?.intent.scopes?.[0]?.[0]).toBe("read:~");
  });

  it("is not a linked work tree, or a repository inside the project", async (context) => {
    skipOn(context, "sandbox", "the sandbox has its own tests of linked work trees");
    const linked = join(tempFolder(), "linked");
    const { env } = await repository(
      `${TWO_COMMITS} git worktree add -q '${linked}'; git clone -q . '${linked}/inner'`,
    );
    const { model, state } = modelIn(await testWorkspace(linked, env));
    expect((await model("git_show")).text).toContain("+two");
    state.cwd = join(linked, "inner");
    expect((await model("git_show")).text).toContain("+two");
  });
});

describe("git_commit", () => {
  const files = { ".env": "A=hunter\n", "conf/prod.pem": "hunter\n", "conf/deploy": KEY, ".env.example": "A=\n" };
  const START = "echo 1 > a.sh; git add a.sh; git commit -qm first; echo 2 >> a.sh\n";
  const RULE = { files, rules: ["tool:git_commit"] };

  it.for([[["."]], [["conf", "*.sh", ".env*"]]])(
    "of %j leaves untracked credentials out, whoever calls",
    async ([paths]) => {
      for (const caller of ["model", "call"] as const) {
        const belt = await asModel(`${START} git add -N .env`, RULE);
        const { data, text } = await belt[caller]("git_commit", { paths, ...(caller === "call" && { message: "m" }) });
        expect(data.files).toEqual([".env.example", "a.sh"]);
        expect(text).toMatch(/Left out.*credentials: .env, conf\/deploy, conf\/prod.pem$/);
        expect(belt.sh("git cat-file --batch-all-objects --batch | tr -d '\\0'") + belt.prompts).not.toMatch(LEAK);
      }
    },
  );

  it("says so when only credentials are left, and keeps one that was taken out of the index out", async () => {
    const { model, sh } = await asModel(`${START} git add .; git commit -qm all; git rm -q --cached .env`, RULE);
    expect((await model("git_commit", { paths: ["."] })).data.files).toEqual([".env"]);
    expect(sh("git status --short")).toBe("?? .env\n");
    expect((await model("git_commit", { paths: ["."] })).text).toMatch(/nothing to commit. Left out.*: .env$/);
  });

  const NEW = [
    ["named", "", [".env"]],
    ["already staged", "git add conf/deploy", ["a.sh"]],
    ["a key pasted into a tracked file", "cat conf/deploy >> a.sh", ["a.sh"]],
  ] as const;

  it.for(NEW)("warns the user of one that is %s, and keeps it from the writer", async ([, setUp, paths]) => {
    const { model, asked, prompts } = await asModel(START + setUp, { files, answer: true });
    expect((await model("git_commit", { paths })).data.warning).toMatch(/^Committed what can hold credentials/);
    expect(asked[0]?.intent).toMatchObject({ scopes: [[]], diff: expect.stringMatching(LEAK) });
    expect(asked[0]?.intent.warnings?.[0]).toMatch(/^Commits what can hold credentials/);
    expect(prompts).toEqual([expect.not.stringMatching(LEAK)]);
  });

  it.for(NEW)("is not covered by a rule for one that is %s", async ([, setUp, paths]) => {
    const { model, call, sh } = await asModel(START + setUp, RULE);
    expect(await model("git_commit", { paths })).toMatchObject({ ok: false, unapproved: expect.any(String) });
    expect(sh("git log --format=%s")).toBe("first\n");
    expect((await call("git_commit", { paths, message: "mine" })).ok).toBe(true);
  });

  it("commits an edit of one that is tracked, with a warning", async () => {
    const { model, prompts } = await asModel(`${START} git add .; git commit -qm all; echo B=hunter >> .env`, RULE);
    expect((await model("git_commit", { paths: ["."] })).data.warning).toMatch(/credentials: .env$/);
    expect(prompts).toEqual([expect.not.stringMatching(LEAK)]);
  });
});
