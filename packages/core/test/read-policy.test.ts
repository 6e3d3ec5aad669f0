import { closeSync, existsSync, mkdtempSync, openSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cleanEnvironment, needs, sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";
import { defineTool, HostWorkspace, planRead, ReadPolicy, ToolRegistry } from "../src/index.ts";

const pem = (label, headers = "") =>
  `-----BEGIN ${label}-----\n${headers}${"QUJD".repeat(16)}\n-----END ${label}-----\n`;
const KEY = pem("OPENSSH PRIVATE KEY");

/** A home folder with a project in it, and the policy of someone who starts in `start`. */
async function machineWith({ files = {}, script = "", start = "project", homeAs = (home) => home } = {}) {
  const home = join(tempFolder({ "me/project/a.sh": "", "me/diary": "dear", "me/.bashrc": "", "you/notes": "" }), "me");
  sh(join(home, "project"), `cp -R ${tempFolder(files)}/. .; ${script}`, cleanEnvironment({ HOME: home }));
  const workspace = new HostWorkspace({ root: resolve(home, start), env: cleanEnvironment({ HOME: homeAs(home) }) });
  onTestFinished(() => workspace.close());
  const policy = await ReadPolicy.open(workspace);
  const full = (path) => resolve(workspace.root, path.replace(/^~/, home));
  const judge = (path) => policy.restriction(full(path));
  /** Those of the paths that ask. */
  const asking = async (...paths) => {
    const verdicts = await Promise.all(paths.map(judge));
    return paths.filter((_, index) => verdicts[index]);
  };
  return { home, workspace, policy, full, judge, asking };
}

describe("in a project", () => {
  it("source files are free, whatever they are called or mention", async () => {
    const files = {
      "secrets.py": "import os\n",
      "key.sh": `grep -q -- '-----BEGIN RSA PRIVATE KEY-----' "$1"\n`,
      "id_rsa_setup.sh": "ssh-keygen\n",
      ".env.example": "KEY=\n",
      ".env/bin/activate": "",
      "credentials/index.ts": "",
      "ca.pem": pem("CERTIFICATE").repeat(2),
      ".git/config": '[remote "a"]\n url = ssh://git@example.com/a\n',
    };
    const { asking } = await machineWith({ files, script: "chmod 600 key.sh" });
    expect(await asking(...Object.keys(files), ".", ".env", "credentials", "not/there")).toEqual([]);
  });

  it("credentials ask, by name in any case or by content however it was saved", async () => {
    const encrypted = pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,AB\n\n");
    const files = {
      ".ENV": "A=1",
      "sub/ID_RSA": "x",
      "site.pem": pem("CERTIFICATE") + KEY,
      "odd.pem": `${pem("CERTIFICATE")}password: a\n`,
      deploy: KEY,
      "crlf.txt": encrypted.replaceAll("\n", "\r\n"),
      "wide.txt": Buffer.from(`\uFEFF${KEY}`, "utf16le"),
      "account.json": JSON.stringify({ private_key: KEY }),
      "long.yaml": `key: |\n${KEY.replace(/^/gm, "    ")}\n${"# more\n".repeat(20_000)}`,
      ".git/config": '[remote "a"]\n url = https://me:hunter2@example.com/a\n',
    };
    const { asking } = await machineWith({ files });
    expect(await asking(...Object.keys(files))).toEqual(Object.keys(files));
  });

  it("links are judged by where they lead", async () => {
    const script = `echo A=1 > .env; ln -s .env settings; ln -s ~/diary notes; ln -s ~ up; ln -s ~/later dangling
      ln -s a.sh same; ln -s /etc/passwd users; ln -s ~/project ~/shortcut; ln -s loop loop`;
    const { asking, judge, home } = await machineWith({ script });
    const restricted = ["settings", "notes", "up/diary", "dangling"];
    expect(await asking(...restricted, "same", "users", "~/shortcut/a.sh", "loop")).toEqual(restricted);
    expect(await judge("notes")).toMatchObject({ path: join(home, "diary"), reason: "it is in your home folder" });
  });

  it("a link whose path is too long to resolve asks", async () => {
    const script = `name=$(printf 'd%.0s' $(seq 240)); top=$PWD
      for n in $(seq 20); do mkdir "$name"; ln -s "$name" l; cd -P "$name"; done; ln -s ~/diary end`;
    const { judge, full } = await machineWith({ script });
    onTestFinished(() => sh(full("."), "rm -rf ddd*"));
    const path = `${"l/".repeat(20)}end`;
    expect(sh(full("."), `cat ${path}`)).toBe("dear");
    expect(await judge(path)).toBeDefined();
  });

  it("a rule for a folder covers what lies in it, but not its credentials", async () => {
    const { judge } = await machineWith({ script: "mkdir ~/docs ~/.ssh" });
    expect((await judge("~/docs/a")).scope.slice(0, 3)).toEqual(["read:~/docs/a", "read:~/docs", "read:~"]);
    expect((await judge("~/.ssh/config")).scope).toEqual(["read:~/.ssh/config", "read:~/.ssh"]);
    expect((await judge("sub/.env")).scope).toEqual(["read:sub/.env"]);
  });

  it("a walk gets the same verdicts by path", async () => {
    const { policy, full } = await machineWith();
    const verdicts = await Promise.all(
      ["a.sh", "/etc/passwd", ".env", "~/diary"].map((path) => policy.restrictionByPath(full(path))),
    );
    expect(verdicts.map((each) => each?.scope[0])).toEqual([undefined, undefined, "read:.env", "read:~/diary"]);
  });

  it("the saved rest of a long result is free, and nothing else in the scratch folder", async () => {
    const { asking, workspace } = await machineWith();
    const scratch = await workspace.scratch();
    expect(await asking(`${scratch}/output-c1.txt`, `${scratch}/state`)).toEqual([`${scratch}/state`]);
  });
});

describe("where work starts", () => {
  it("in the home folder, its settings still ask", async () => {
    const { asking } = await machineWith({ start: "." });
    const restricted = [".bashrc", ".config/a", "Library/Cookies/a", "snap/firefox/a", "../you/notes"];
    expect(await asking(...restricted, "diary", "project/.gitignore", "snapshots/a")).toEqual(restricted);
  });

  it.for(["/", ".."])("in %s, nobody's files become the project", async (start) => {
    const { asking } = await machineWith({ start });
    expect(await asking("~/diary", "~/../you/notes", "/etc/passwd")).toEqual(["~/diary", "~/../you/notes"]);
  });

  it("in a repository that holds the home folder, the rest of it is free", async () => {
    const { asking } = await machineWith({ start: "..", script: "git init -q ~/.." });
    expect(await asking("~/diary", "you/notes")).toEqual(["~/diary"]);
  });

  it.for([
    ["plainly", (home) => home],
    ["with a slash", (home) => `${home}/`],
    ["through a link", (home) => join(dirname(home), "link")],
  ])("below a home that is a repository and is named %s, the home still asks", async ([, homeAs]) => {
    const { asking } = await machineWith({ script: "git init -q ~; ln -s me ~/../link", homeAs });
    expect(await asking("~/diary", "a.sh")).toEqual(["~/diary"]);
  });

  /** A new folder in one of the system's. */
  function folderIn(context, parent) {
    if (sh("/", `test ! -w ${parent} || echo yes`) === "") context.skip(`this user may not write in ${parent}`);
    const folder = realpathSync(mkdtempSync(join(parent, "gaia-test-")));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const script = `mkdir project open closed; touch project/own open/all open/own closed/all
      chmod 755 . open; chmod 700 closed; chmod 644 ./*/all; chmod 600 ./*/own`;
    sh(folder, script);
    return folder;
  }

  it("under /var/tmp, the project is free and its neighbours are not", async (context) => {
    const { asking } = await machineWith({ start: join(folderIn(context, "/var/tmp"), "project") });
    expect(await asking("own", "../open/all")).toEqual(["../open/all"]);
  });

  it("under /opt, the project is free, and so is what every user may read, also for root", async (context) => {
    const { asking } = await machineWith({ start: join(folderIn(context, "/opt"), "project") });
    const restricted = ["../open/own", "../closed", "../closed/all"];
    expect(await asking("own", "../open/all", ...restricted)).toEqual(restricted);
  });

  it("in /opt itself, private files are not made the project's", async (context) => {
    const folder = folderIn(context, "/opt");
    const { asking } = await machineWith({ start: "/opt" });
    expect(await asking(`${folder}/open/all`, `${folder}/open/own`)).toEqual([`${folder}/open/own`]);
  });
});

describe("/proc", () => {
  const withProc = (context, options) => {
    needs(context, existsSync("/proc/self/environ"), "there is no /proc");
    return machineWith(options);
  };

  it("is free where it tells of the machine", async (context) => {
    const { asking } = await withProc(context);
    const paths = "mounts net net/dev cpuinfo self/status self/mountinfo thread-self/stat".split(" ");
    expect(await asking(...paths.map((path) => `/proc/${path}`), "/dev/null")).toEqual([]);
  });

  it("asks where it tells a process's secrets, under a rule that holds for the next run", async (context) => {
    const { asking, judge } = await withProc(context, { script: "ln -s /proc/self/environ vars" });
    const paths = ["self/environ", "thread-self/environ", "self/mem", "self/fd", `${process.ppid}/cmdline`];
    const restricted = [...paths.map((path) => `/proc/${path}`), "vars"];
    expect(await asking(...restricted)).toEqual(restricted);
    const { scope } = await judge("/proc/self/environ");
    expect([scope[0], scope.includes("read:/")]).toEqual(["read:/proc/self/environ", false]);
  });

  it("is no way round by its links", async (context) => {
    const { asking, home, full } = await withProc(context, { script: "echo A=1 > .env" });
    const [diary, script, deleted] = ["~/diary", "a.sh", ".env"].map((path) => openSync(full(path), "r"));
    onTestFinished(() => [diary, script, deleted].forEach(closeSync));
    rmSync(full(".env"));
    const restricted = [
      `/proc/self/root${home}/diary`,
      `/proc/${process.ppid}/root/etc/passwd`,
      `/proc/self/fd/${diary}`,
      `/dev/fd/${diary}`,
      `/dev/fd/${deleted}`,
    ];
    expect(await asking(...restricted, `/proc/self/root${full("a.sh")}`, `/dev/fd/${script}`)).toEqual(restricted);
  });

  it("asks for self/cwd, which is another folder in a shell that has moved", async (context) => {
    const { asking } = await withProc(context, { start: process.cwd() });
    expect(await asking("package.json", "/proc/self/cwd/package.json")).toEqual(["/proc/self/cwd/package.json"]);
  });
});

it("asks before a tool reads what is restricted, unless the call is direct", async () => {
  const { workspace, full } = await machineWith();
  const tool = defineTool({
    name: "read",
    description: "Reads",
    input: z.object({ path: z.string() }),
    policy: "allow",
    plan: ({ path }, context) =>
      planRead(context, [full(path)], async () => ({ ok: true, data: {}, text: "read", summary: "" })),
  });
  const tools = new ToolRegistry({ tools: [tool], workspace });
  expect(await tools.call("read", { path: "a.sh" })).toMatchObject({ ok: true });
  expect(await tools.call("read", { path: "~/diary" })).toMatchObject({ unapproved: `Read ${full("~/diary")}` });
  expect(await tools.call("read", { path: "~/diary" }, { approved: true })).toMatchObject({ ok: true });
});
