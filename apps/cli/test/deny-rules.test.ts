import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { eventsOf } from "./shell.ts";

const commands = (...each) => ({ calls: each.flatMap((command) => calling("bash_execute", { command }).calls) });
const lines = (...each) => ({ stdin: each.map((line) => `${line}\n`).join("") });
const results = ({ lemonade }) =>
  lemonade.chats.at(-1).messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
const refused = (count, why = /deny rule/) => Array(count).fill(expect.stringMatching(why));
/** A model that runs one command in each turn. */
const always = (command) => (chat) => (chat.messages.at(-1).role === "tool" ? "Done." : commands(command));

describe("a deny rule", () => {
  it("beats --yes and --allow, and sees through wrappers", async () => {
    const removals = [
      "rm f",
      "/bin/rm f",
      "ls && \\r'm' f",
      "sudo -n -u nobody rm f",
      "echo f | xargs -n1 rm",
      "sh -c 'env A=1 timeout 5 rm f'",
      "find . -name f -exec rm {} +",
      "echo $(rm f)",
      "x=rm; $x f",
      "echo rm f | sh",
      "git -C . push origin --force",
    ];
    const host = await machine({
      files: { f: "", "s.sh": "echo ran" },
      replies: [commands(...removals, "echo rm; git push -h | head -0", "sh s.sh"), "Done."],
    });
    const flags = ["--yes", "--allow", "rm", "--deny", "rm", "--deny", "git push --force"];
    const { code, stderr } = await host.run([...flags, "-p", "go"]);
    expect(results(host)).toEqual([...refused(removals.length), expect.stringMatching(/^rm/), "ran"]);
    expect([code, host.sh("ls")]).toEqual([3, "f\ns.sh\n"]);
    expect(stderr).toContain("Not done, as the deny rule run:rm forbids it: Run a command: rm f");
    expect(stderr).toContain("Deny rules cannot see all that this does: sh");
  });

  it("beats --sandbox", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh } = await machine({ files: { f: "" }, replies: [commands("rm f", "touch g"), "Done."] });
    await run(["--sandbox", "--deny", "rm", "-p", "go"]);
    expect(sh("ls")).toBe("f\ng\n");
  });

  describe("for reading closes the path", () => {
    const files = { "hr/pay.csv": "SALARY 9000\n", "own/a": "SALARY 9000\n", open: "SALARY?\n" };
    const flags = ["--deny", "read:hr/pay.csv", "--deny", "read:own"];
    const script = { "show.sh": "cat */* open; git status --short\n" };

    it("in the sandbox, and git does not take it for deleted", async (context) => {
      needsPrograms(context, "bwrap");
      const host = await machine({ files: { ...files, ...script }, replies: always("sh show.sh") });
      host.sh("git init -q; git add .; git commit -qm one");
      await host.run(["--sandbox", ...flags, "-p", "go"]);
      expect(results(host)).toEqual([expect.stringContaining("SALARY?")]);
      expect(results(host)[0]).not.toMatch(/9000| D /);
    });

    it("in a preview", async (context) => {
      needsPrograms(context, "bwrap");
      const { run } = await machine({ files: { ...files, ...script } });
      const { stdout } = await run([...flags, "--preview", "sh show.sh"]);
      expect([stdout.includes("SALARY?"), stdout.includes("9000")]).toEqual([true, false]);
    });

    it("in a guided model's trials", async (context) => {
      needsPrograms(context, "bwrap");
      const replies = () => "```bash\ngrep -rhs SALARY . | sort\n```";
      const { run } = await machine({ files, env: { GAIA_ACTING: "guided" }, flavour: "openai", replies });
      const { stdout, stderr } = await run([...flags, "show the lines that mention SALARY"]);
      expect([stdout.includes("SALARY?"), (stdout + stderr).includes("9000")]).toEqual([true, false]);
    });

    it("to a command that gets its name from find", async () => {
      const searches = ["find . -type f | xargs cat > all", "find . -type f -exec grep SALARY {} +"];
      const host = await machine({ files, replies: [commands(...searches), "Done."] });
      await host.run(["--yes", ...flags, "-p", "go"]);
      expect(results(host)).toEqual(refused(2));
    });
  });

  it("for a path binds file tools, git tools and commands", async () => {
    const calls = [
      ...calling("file_write", { path: "conf/new", content: "x" }).calls,
      ...calling("file_read", { path: "link" }).calls,
      ...commands(
        "sed -i s/a/b/ conf/a",
        "rm -r ../*/conf",
        "cat pay*",
        "env cat < link",
        "grep -r SALARY .",
        "git diff",
      ).calls,
      ...calling("file_search", { pattern: "*", content_pattern: "SALARY" }).calls,
      ...calling("git_diff", {}).calls,
    ];
    const host = await machine({ files: { "conf/a": "a", "pay.csv": "", open: "" }, replies: [{ calls }, "Done."] });
    host.sh(
      "git init -q; git add .; git commit -qm one; ln -s pay.csv link; echo SALARY 9000 > pay.csv; echo SALARY? > open",
    );
    await host.run(["--yes", "--deny", "write:conf", "--deny", "read:pay.csv", "-p", "go"]);
    expect(results(host)).toEqual([...refused(8), ...Array(2).fill(expect.stringContaining("SALARY?"))]);
    expect([results(host).join().includes("9000"), host.sh("ls conf; cat conf/a")]).toEqual([false, "a\na"]);
  });

  it("is saved and removed with /permissions, and does not lapse when its file is damaged", async () => {
    const { run, sh } = await machine({ replies: always("touch m") });
    await run([], lines("/permissions deny --everywhere touch"));
    sh("mkdir other");
    expect((await run(["--yes", "--cwd", "other", "-p", "go"])).code).toBe(3);
    sh("cd ~/.gaia/security; cp allowed_tools.json whole; echo } >> allowed_tools.json");
    expect((await run(["--yes", "-p", "go"])).stderr).toContain("the deny rules cannot be read");
    sh("cd ~/.gaia/security; mv whole allowed_tools.json");
    expect(sh("find . -name m")).toBe("");
    const { stdout } = await run(["--yes"], lines("/permissions", "/permissions remove touch", "go"));
    expect([stdout, sh("ls m")]).toEqual([expect.stringContaining("deny  `touch` commands, in every project"), "m\n"]);
  });

  it("that is no rule stops the start", async () => {
    const { code, stderr } = await (await machine()).run(["--deny", "rm *", "-p", "go"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('"rm *" is not a deny rule')]);
  });
});

it.for([
  ["s", [3, 3]],
  ["a", [0, 3]],
  ["e", [0, 0]],
])("after %j in the console, later runs here and elsewhere exit with %j", async ([answer, codes]) => {
  const { run, sh, root } = await machine({ replies: always("mkdir -p m") });
  sh("mkdir other");
  expect((await run([], lines("go", answer, "again"))).stderr.match(/^Allow\?/gm)).toHaveLength(1);
  const later = [await run(["-p", "go"]), await run(["-p", "go"], { cwd: `${root}/other` })];
  expect(later.map(({ code }) => code)).toEqual(codes);
});

describe("--read-only", () => {
  it("offers no tool that changes anything, and refuses other commands even with --yes", async () => {
    const changes = ["touch m", "cat f > m", "sort -o m f", "sh -c 'touch m'", "git add f"];
    const write = calling("write_file", { path: "m", content: "x" }).calls;
    const calls = [...write, ...commands(...changes, "grep -r old . | wc -l").calls];
    const host = await machine({ files: { f: "old\n" }, replies: [{ calls }, "Done."] });
    const { stdout } = await host.run(["--read-only", "--yes", "--json-events", "go"]);
    expect(results(host)).toEqual([...refused(6, /read-only/), "1"]);
    expect([host.sh("ls"), eventsOf(stdout).at(-2).denied[0].reason]).toEqual(["f\n", "this run is read-only"]);
    const offered = host.lemonade.chats[0].tools.map((tool) => tool.function.name).join(" ");
    expect(offered).toContain("bash_execute");
    expect(offered).not.toMatch(/write|edit|commit|background|clipboard|script_test/);
  });

  it("refuses the slash commands and flags that change files", async () => {
    const { run, sh } = await machine({ files: { "a.sh": "#!/bin/sh\nif :;then echo $1;fi\n" } });
    await run([], lines("/run touch made"));
    const before = sh("ls; cat a.sh");
    const typed = ["/undo", "/fix a.sh", "/test a.sh", "/edit a.sh"];
    const { stdout, stderr } = await run(
      ["--read-only", "--yes"],
      lines(...typed, "/run rm made", "!rm made", "/help"),
    );
    expect(stderr.match(/changes files, and this run is read-only/g)).toHaveLength(typed.length);
    expect(stdout).not.toContain("/redo");
    for (const flag of ["--undo", "--fmt"]) expect((await run(["--read-only", flag])).code).toBe(2);
    expect(sh("ls; cat a.sh")).toBe(before);
  });

  it.for([
    ["delete b.tmp", "rm b.tmp", 3],
    ["write a script that says hello", "#!/bin/sh\necho hello", 0],
  ])("shows what a guided model wrote for %j, and changes nothing", async ([request, code, exitCode]) => {
    const { run, sh } = await machine({
      files: { "b.tmp": "" },
      env: { GAIA_ACTING: "guided" },
      flavour: "openai",
      replies: () => `\`\`\`bash\n${code}\n\`\`\``,
    });
    expect(await run(["--read-only", "--yes", request])).toMatchObject({
      code: exitCode,
      stdout: expect.stringContaining(code.split("\n").at(-1)),
      stderr: expect.stringContaining("read-only"),
    });
    expect(sh("ls")).toBe("b.tmp\n");
  });
});
