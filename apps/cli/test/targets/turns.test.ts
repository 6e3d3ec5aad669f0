import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, childrenOf, machine, processesMatching, withTarget } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { eventsOf } from "../shell.ts";

const said = (chat) => chat.messages.map(({ content }) => content).join("\n");
const running = (command) => calling("bash_execute", { command });
const read = (path) => readFileSync(path, "utf8");
const skill = (name, body) => `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;
/** A script for the model that can be written once the target's paths are known. */
function later() {
  const script = [];
  return { script, replies: (_, index) => script[index] };
}

describe.for(["ssh", "container"])("a turn with --%s", (kind) => {
  it("edits a config file outside the folder and deletes another, and --undo restores both", async (context) => {
    const { script, replies } = later();
    const settings = { "gaia-app.conf": "port = 80\n", "gaia-old.conf": "keep me\n" };
    const { run, flag, etc, at, root, sh } = await withTarget(context, kind, { settings, replies });
    const [edited, removed] = Object.keys(settings).map((name) => `${etc}/${name}`);
    sh(`chmod 640 ${at(removed)}`);
    script.push(
      calling("file_read", { path: edited }),
      calling("file_edit", { path: edited, old_string: "80", new_string: "8080" }),
      running(`rm ${removed}`),
      "Done.",
    );
    expect(await run([...flag, "-p", "--yes", "go"])).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect([read(at(edited)), existsSync(at(removed))]).toEqual(["port = 8080\n", false]);

    expect((await run(["--undo"])).code).toBe(1);
    expect(existsSync(at(removed))).toBe(false);
    expect(await run([...flag, "--undo"])).toMatchObject({ code: 0 });
    expect([read(at(edited)), read(at(removed))]).toEqual(Object.values(settings));
    expect(statSync(at(removed)).mode & 0o777).toBe(0o640);
    expect(readdirSync(root)).toEqual([]);
  });

  it("reports a link that drops in a command, does not run that again, and goes on", async (context) => {
    const sleep = `sleep 81${kind.length}.${process.pid}`;
    const replies = [running("export KEPT=yes"), running(`echo ran >> log; ${sleep}`), running("echo $KEPT"), "Over."];
    const { start, flag, folder, at, lemonade, label } = await withTarget(context, kind, { replies });
    const app = start([...flag, "-p", "--yes", "go"]);
    await expect.poll(() => processesMatching(sleep)).toContain(sleep);
    const [transport] = childrenOf(app.child.pid, "--noprofile");
    process.kill(transport, "SIGKILL");
    expect(await app.ended).toMatchObject({ code: 0, stdout: "Over.\n" });
    expect(lemonade.chats[2].messages.at(-1).content).toContain(`The link to ${label} dropped`);
    expect(lemonade.chats[3].messages.at(-1).content).toMatch(/^yes$/m);
    expect([read(at(`${folder}/log`)), processesMatching(sleep)]).toEqual(["ran\n", []]);
  });

  it("ends the command over there on ctrl-c", async (context) => {
    const sleep = `sleep 82${kind.length}.${process.pid}`;
    const { start, flag } = await withTarget(context, kind, { replies: [running(`${sleep} | cat`)] });
    const app = start([...flag, "-p", "--yes", "go"]);
    await expect.poll(() => processesMatching(sleep)).toContain(sleep);
    app.child.kill("SIGINT");
    expect([(await app.ended).code, processesMatching(sleep)]).toEqual([130, []]);
  });

  it("is denied as a local one is, by the target's name", async (context) => {
    const replies = () => running("touch made");
    const { run, flag, label, folder, at } = await withTarget(context, kind, { replies, env: { GAIA_MAX_STEPS: "1" } });
    const { code, stdout, stderr } = await run([...flag, "--json-events", "go"]);
    const events = eventsOf(stdout);
    expect(events.at(-2).denied).toEqual([{ tool: "bash_execute", action: `[${label}] Run a command: touch made` }]);
    expect([code, events.at(-1).target, readdirSync(at(folder))]).toEqual([3, label, []]);
    expect(stderr).toContain(`bash_execute was denied on ${label}`);
    expect(stderr).not.toContain("--sandbox");
  });
});

describe("what the model knows of a target", () => {
  it("is its system, notes and skills, and the user's own skills from here", async (context) => {
    const { run, flag, lemonade, sh, at } = await withTarget(context, "container", {
      there: { "AGENTS.md": "Their notes.", ".agents/skills/theirs/SKILL.md": skill("theirs", "Their steps.") },
      files: { "AGENTS.md": "LOCAL notes.", ".agents/skills/near/SKILL.md": skill("near", "LOCAL"), "LOCAL.txt": "" },
      replies: [
        calling("skill_load", { name: "theirs" }),
        calling("skill_load", { name: "mine" }),
        calling("skill_load", { name: "mine", file: "more.md" }),
        calling("skill_load", { name: "mine", file: ".env" }),
        calling("skill_load", { name: "mine", file: "../../../diary" }),
        "Read.",
      ],
    });
    sh(`mkdir -p ~/.agents/skills/mine ${at("/root/.agents/skills/roots")}; cd ~/.agents/skills/mine
      printf -- '${skill("mine", "My steps.")}' > SKILL.md; echo My details. > more.md; echo K=LOCAL > .env
      echo LOCAL > ~/diary; printf -- '${skill("roots", "")}' > ${at("/root/.agents/skills/roots/SKILL.md")}`);
    expect(await run([...flag, "-p", "go"])).toMatchObject({ code: 0, stdout: "Read.\n" });
    const all = said(lemonade.chats.at(-1));
    expect(all).toMatch(
      /Machine: test-box \(container\).*System: Test Box 1, BusyBox tools\. User: root\. Folder: "\/app"/,
    );
    expect(all).toMatch(/Their notes\..*Their steps\..*My steps\..*My details\./s);
    expect(all).not.toMatch(/LOCAL|About (near|roots)/);
  });

  it("includes large piped input, which is gone from there afterwards", async (context) => {
    const replies = ({ messages }) => {
      const { role, content } = messages.at(-1);
      if (role === "tool") return content.match(/line 7777/)?.[0] ?? content;
      return calling("file_read", { start_line: 7778, end_line: 7778, path: /saved in (\S+):/.exec(content)[1] });
    };
    const { run, flag, at } = await withTarget(context, "container", { replies });
    const stdin = Array.from({ length: 9000 }, (_, index) => `line ${index}\n`).join("");
    expect(await run([...flag, "-p", "find it"], { stdin })).toMatchObject({ code: 0, stdout: "line 7777\n" });
    expect(readdirSync(at("/tmp"))).toEqual([]);
  });
});

describe("slash commands on a target", () => {
  const there = { "a.sh": "#!/bin/sh\necho there $1\n" };
  const files = { "a.sh": "#!/bin/sh\necho LOCAL\n" };

  it("lint, review and test its script", async (context) => {
    const tests = '```bash\n@test "says" {\n  run sh "$SCRIPT"\n  [ "$output" = there ]\n}\n```';
    const replies = ({ messages }) => (said({ messages }).includes("@test") ? tests : "Fine.");
    const { run, flag, lemonade, at, root } = await withTarget(context, "container", { there, files, replies });
    const { code, stdout } = await run([...flag, "--yes"], { stdin: "/lint a.sh\n/review a.sh\n/test a.sh\n" });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/SC2086.*1\/1 tests passed/s)]);
    expect(lemonade.chats.map(said).join()).not.toContain("LOCAL");
    expect([readdirSync(at("/app")), readdirSync(root)]).toEqual([["a.sh", "test_a.bats"], ["a.sh"]]);
  });

  it("edit its file in the editor here, and keep the user's version if it changed meanwhile", async (context) => {
    const { run, flag, at, root } = await withTarget(context, "container", { there, files });
    const edit = (EDITOR, name = "a.sh") => run([...flag, `/edit ${name}`], { env: { EDITOR } });
    expect((await edit("sed -i s/there/edited/")).code).toBe(0);
    expect((await edit("echo new >", "b.txt")).code).toBe(0);
    expect([read(at("/app/a.sh")), read(at("/app/b.txt")), read(join(root, "a.sh"))]).toEqual([
      "#!/bin/sh\necho edited $1\n",
      "new\n",
      files["a.sh"],
    ]);

    const { code, stderr } = await edit(`echo theirs > ${at("/app/a.sh")}; echo mine >`);
    expect([code, read(at("/app/a.sh")), read(/Your version is in (.*)\.$/m.exec(stderr)[1])]).toEqual([
      1,
      "theirs\n",
      "mine\n",
    ]);
  });

  it("refuse a preview", async (context) => {
    const { run, flag } = await withTarget(context, "ssh");
    expect(await run([...flag, "/preview ls"])).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^Error: There is no preview on test-host \(ssh\).*\n$/),
    });
  });
});

describe("a target that cannot be used", () => {
  it.for([
    [["--ssh", "a", "--pod", "b"], "two targets"],
    [["--ssh", "a", "--ssh", "b"], "two targets"],
    [["--container", "a", "--sandbox"], "cannot be used with --sandbox"],
    [["--ssh=-oProxyCommand=x"], "does not name an ssh target"],
    [["--ssh="], /needs a value|does not name/],
  ])("is a usage error in every app: %j", async ([args, message]) => {
    const { run } = await machine({ env: { PATH: "/nonexistent" } });
    for (const app of ["cli", "server", "mcp"]) {
      expect(await run(args, { app })).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
    }
  });

  it("fails every mode, and nothing runs here in its place", async (context) => {
    const { run, root, lemonade } = await withTarget(context, "container");
    const modes = [
      ["/run touch x"],
      ["-p", "q"],
      ["--no-tui"],
      ["--tui"],
      ["--json-events"],
      ["--undo"],
      ["--mcp"],
      ["--serve", "--port", "0"],
      ["--doctor"],
    ];
    for (const mode of modes) {
      expect(lemonade.requests).toEqual([]);
      const { code, stdout, stderr } = await run(["--container", "gone", "--yes", ...mode], {
        stdin: "/run touch x\n",
      });
      expect([mode, code, stdout + stderr]).toEqual([
        mode,
        1,
        expect.stringContaining("Cannot reach gone (container)"),
      ]);
    }
    expect(readdirSync(root)).toEqual([]);
  });
});

it("--doctor checks the target's shell, and this machine's ShellCheck", async (context) => {
  const replies = () => calling("bash_execute", { command: "echo ready" });
  const { run, flag } = await withTarget(context, "container", { replies });
  const { code, stdout } = await run([...flag, "--doctor"]);
  expect(stdout).toMatch(/^\[ok\] Target +test-box \(container\), as root in \/app$/m);
  expect(stdout).toMatch(/\[ok\] Shell.*\[ok\] BATS.*\[ok\] ShellCheck.*Install git on test-box/s);
  expect(code).toBe(0);
});

it("--pod goes through kubectl, and keeps to the context that it started in", async (context) => {
  const { run, bin, home } = await withTarget(context, "container", { replies: () => "Hello." });
  // As containerd does, this ends the command once its stderr is closed.
  const inPod = `exec 3>&1 4<&0; { exec "$@" <&4 2>&1 >&3 & } | cat >&2`;
  const kubectl = `#!/bin/bash
    [[ $1 == config ]] && { printf '%s\\n' "$CLUSTER" shop; exit; }
    echo "$*" >> ~/calls
    while [[ $1 != -- ]]; do shift; done
    exec podman exec -i test-box bash -c '${inPod}' bash "\${@:2}"`;
  writeFileSync(join(bin, "kubectl"), kubectl, { mode: 0o755 });
  const [staging, production] = ["staging", "production"].map((CLUSTER) => ({ env: { CLUSTER } }));
  expect((await run(["--pod", "web:/etc"], { ...staging, stdin: "/run cat os-release\nhi\n" })).stdout).toContain(
    "Test Box 1",
  );
  expect(read(join(home, "calls"))).toMatch(/^exec -i --context staging --namespace shop web -- bash [^\n]*\n$/);

  const [id] = (await run(["--pod", "shop/web", "--list-sessions"], staging)).stdout.split(" ");
  expect(await run(["--pod", "shop/web", "--resume", id, "hi"], production)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("switch to staging and start with --pod shop/web:/etc"),
  });
});
