import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnvironment, sh, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { RuleBook, writeScope } from "../src/index.ts";

function book({ content, file = join(tempFolder(content ? { "r.json": content } : {}), "r.json"), ...options } = {}) {
  const warnings = [];
  const rules = new RuleBook({ file, project: "/p", onWarning: (message) => warnings.push(message), ...options });
  /** What the user would be offered, or "unasked". */
  const offer = async (scopes, decision = { allow: false }) => {
    let offered = "unasked";
    const ask = async (request) => {
      offered = request.savableRules;
      return decision;
    };
    await rules.approver(ask)({ tool: "t", input: {}, intent: { summary: "", scopes }, savableRules: [] });
    return offered;
  };
  return { rules, file, warnings, offer };
}

describe("rules", () => {
  it("must cover every part of a call, and only the missing ones are offered", async () => {
    const { offer } = book({ granted: ["run:ls", "write:."] });
    expect(await offer([["run:ls"], ["write:a", "write:."]])).toBe("unasked");
    expect(await offer([["run:ls"], ["exact:rm a", "run:rm"]])).toEqual(["exact:rm a"]);
    expect(await offer([["run:wc"], []])).toEqual([]);
    expect(await offer(undefined)).toEqual(["tool:t"]);
  });

  it("are saved for one project, and can be removed", async () => {
    const { offer, file, rules } = book();
    await offer([["run:wc"]], { allow: true });
    expect(await rules.list()).toEqual([]);
    await offer([["run:wc"]], { allow: true, always: true });
    expect(await book({ file }).offer([["run:wc"]])).toBe("unasked");
    expect(await book({ file, project: "/other" }).offer([["run:wc"]])).toEqual(["run:wc"]);
    await rules.remove({ rule: "run:wc", source: "project" });
    expect(await offer([["run:wc"]])).toEqual(["run:wc"]);
  });

  it("honour the C++ agent's grants, and keep its keys", async () => {
    const { offer, file, rules } = book({ content: '\uFEFF{"allowed_tools":["t"],\r\n"version":1,"theirs":2}' });
    expect(await offer([[]])).toBe("unasked");
    await rules.save(["run:ls"]);
    expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ allowed_tools: ["t"], version: 1, theirs: 2 });
  });

  it("for a tool, once saved, cover no private file, unlike typed ones", async () => {
    const [saved, typed] = [book(), book({ granted: ["tool:t"] })];
    await saved.offer(undefined, { allow: true, always: true });
    const verdicts = async ({ offer, rules }) => [
      await offer(undefined),
      await offer([["read:.env"]]),
      await rules.covers(["read:.env"], "t"),
      await rules.covers([], "t"),
    ];
    expect(await verdicts(saved)).toEqual(["unasked", ["read:.env"], false, false]);
    expect(await verdicts(typed)).toEqual(["unasked", "unasked", true, true]);
  });

  it("lose nothing when saved at once", async () => {
    const { file, rules } = book();
    await Promise.all(["a", "b", "c", "d"].map((name) => book({ file }).rules.save([`run:${name}`])));
    expect(await rules.list()).toHaveLength(4);
  });

  it.for(["{broken", '{"version":2}', '{"allowed_tools":"t"}'])("never replace the file %s", async (content) => {
    const { offer, file, warnings } = book({ content });
    expect(await offer([["run:ls"]], { allow: true, always: true })).toEqual(["run:ls"]);
    expect(await offer([["run:ls"]])).toBe("unasked");
    expect(readFileSync(file, "utf8")).toBe(content);
    expect(warnings).toEqual([expect.stringContaining(file), expect.stringContaining("this run only")]);
  });

  it("open in version 1 of their format, as every later version must", async () => {
    const content = readFileSync(new URL("fixtures/rules-v1.json", import.meta.url));
    const listed = await book({ content, project: "/home/user/project" }).rules.list();
    expect(listed.map(({ rule, source }) => `${source} ${rule}`)).toEqual([
      "project run:ls",
      "project run:git status",
      "project exact:bash ./build.sh",
      "project write:src",
      "project tool:script_test",
      "everywhere tool:git_commit",
    ]);
  });
});

describe("write rules", () => {
  it("cover the project only: not .git, not through links, and not the rules themselves", async () => {
    const root = tempFolder();
    sh(root, `git init -q; mkdir src; ln -s ${tempFolder()} out; ln -s .git/hooks hooks; ln -s .git/none dangling`);
    const workspace = await testWorkspace(join(root, "src"), cleanEnvironment({ HOME: join(root, "home") }));
    const scope = (path) => writeScope(workspace, join(root, path));
    expect(await scope("src/new/a.sh")).toEqual(["write:src/new/a.sh", "write:src/new", "write:src", "write:."]);
    for (const path of ["../x", "out/x", ".git/config", "lib/.GIT/x", "hooks/x", "dangling", "home/.gaia/x"]) {
      expect(await scope(path), path).toEqual([]);
    }
  });
});
