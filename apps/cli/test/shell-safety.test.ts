import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { APPS, calling, type Machine, machine, needsPrograms, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";

const command = (text: string) => calling("bash_execute", { command: text });
/** What the model was told of each call. */
const results = ({ lemonade }: Machine): string[] =>
  lemonade.chats.at(-1).messages.flatMap(({ role, content }) => (role === "tool" ? content : []));

describe("commands run when the temporary folder", () => {
  const FILL = 'cat /dev/zero >"$TMPDIR/fill" 2>/dev/null';
  const NO_INODES = 'n=0; while : >"$TMPDIR/fill$((n += 1))"; do :; done 2>/dev/null';
  /** Every other place for temporary files is on the same disk. A mount on /tmp would hide the test's own folders. */
  const NO_OTHER =
    'for place in /var/tmp /dev/shm; do mount --bind "$TMPDIR" $place; done; mount -o remount,ro,bind /tmp';
  /** Longer than the block that a short command's file already has. */
  const LONG = `: ${"x".repeat(100_000)}; echo long $K`;

  it.for([
    ["is full", FILL, ":"],
    ["has no inodes left", NO_INODES, ":"],
    ["is read-only", 'mount -o remount,ro "$TMPDIR"', ":"],
    ["is missing", "export TMPDIR=$TMPDIR/gone", ":"],
    ["fills up", ":", FILL],
    ["runs out of inodes", ":", `rm "$TMPDIR"/gaia-*/shell-*; ${NO_INODES}`],
    ["is removed", 'export TMPDIR=$TMPDIR/own; mkdir "$TMPDIR"', 'rm -r "$TMPDIR"'],
    ["is full, like every other", `${NO_OTHER}; ${FILL}`, ":"],
    ["fills up, like every other", NO_OTHER, FILL],
  ] as const)("%s", async ([, before, during], context) => {
    needsPrograms(context, "bwrap", "mount");
    const calls = [
      command("K=7"),
      command(`${during}; true`),
      command("exit 3"),
      command(LONG),
      calling("bash_background", { command: "echo job $K" }),
      command('df -P / | wc -l; rm -f "$TMPDIR"/fill*'),
      calling("process_list", { filter: "echo job" }),
    ];
    const user = await machine({
      replies: [...calls, "Done."],
      contextSize: 1_000_000,
      env: { GAIA_CONTEXT_SIZE: "1000000" },
    });
    const disk = user.env.TMPDIR;
    const binds = ["/tmp", user.root, user.home].flatMap((folder) => ["--bind", folder, folder]);
    const namespace = ["--unshare-user", "--uid", "0", "--cap-add", "ALL", "--dev-bind", "/", "/", ...binds];
    const script = `mount -t tmpfs -o size=256k,nr_inodes=100 small '${disk}' || exit; ${before}; exec "$@"`;
    const app = [process.execPath, APPS.cli, "-y", "-p", "go"];
    const running = promisify(execFile)("bwrap", [...namespace, "bash", "--norc", "-c", script, "-", ...app], {
      cwd: user.root,
      env: user.env,
    });
    running.child.stdin.end();
    expect((await running).stdout).toBe("Done.\n");
    const [, , exited, long, , df, jobs] = results(user);
    expect([exited, long, df, jobs].join("\n")).toMatch(/\[exit code 3\]\nlong 7\n *2\nJob .*\njob 7/s);
  });
});

it("reports the right exit codes whatever IFS is", async () => {
  const user = await machine({ replies: [command("IFS=0123456789; (exit 31)"), command("exit 32"), "Done."] });
  await user.run(["-y", "-p", "go"]);
  expect(results(user)).toEqual(["[exit code 31]", "[exit code 32]"]);
});

it("starts none of the project's programs for its own needs, while commands still get the user's PATH", async (context) => {
  needsPrograms(context, "shellcheck", "man", "zsh");
  const log = tempFolder();
  const names =
    "bash sh uname shellcheck zsh man nroff mkfifo stty ps grep cut tr rm rmdir mkdir cp ln chmod xclip mine";
  const mark = `#!/bin/sh\n: >"${log}/\${0##*/}"\n`;
  const planted = names.split(" ").flatMap((name) => [`node_modules/.bin/${name}`, `bin/${name}`]);
  const user = await machine({
    files: {
      ...Object.fromEntries(planted.map((path) => [path, mark])),
      "a.sh": "ls $1\n",
      "a.zsh": "ls\n",
      "a.bats": '@test "a" { true; }\n',
    },
  });
  user.sh("chmod +x bin/* node_modules/.bin/*");
  const PATH = `${user.root}/node_modules/.bin:${user.root}/bin:bin::${user.env.PATH}`;
  const calls = [
    ["env_inspect", {}, "GNU bash"],
    ["script_lint", { path: "a.sh" }, "SC2086"],
    ["script_lint", { path: "a.zsh" }, "zsh -n"],
    ["man_lookup", { command: "ls" }, "ls"],
    ["man_lookup", { command: "cd" }, "working directory"],
    ["script_test", { path: "a.bats" }, 'success\\": true'],
    ["clipboard_copy", { text: "x" }, "copied"],
    ["process_list", {}, "Processes"],
    ["bash_execute", { command: "while :; do :; done", timeout_ms: 50 }, "timeout"],
    ["bash_execute", { command: "mine; echo ran" }, "ran"],
  ] as const;
  const app = user.start([], { app: "mcp", stdin: null, env: { PATH, DISPLAY: ":9999" } });
  for (const [id, [name, args, expected]] of calls.entries()) {
    const request = { jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } };
    app.child.stdin.write(`${JSON.stringify(request)}\n`);
    await expect.poll(() => app.output.stdout.split("\n").length).toBe(id + 2);
    expect(app.output.stdout.split("\n")[id].toLowerCase(), name).toContain(expected.toLowerCase());
  }
  expect(readdirSync(log)).toEqual(["mine"]);
});

it("unasked, the model gets no secret from processes or the environment, and runs no script of the user's", async () => {
  const other = spawn("sh", ["-c", "read line", "zz-server.js", "--password=hunter2", "db://me:hunter2@host"]);
  onTestFinished(() => void other.kill());
  await once(other, "spawn");
  const list = (filter: string) => calling("process_list", { filter });
  const calls = [list(String(other.pid)), list("=hunt"), list("=wrong"), calling("env_inspect")];
  const user = await machine({
    replies: [...calls, calling("man_lookup", { command: "cleanup" }), "Done."],
    env: { API_TOKEN: "hunter2" },
  });
  user.sh(`mkdir ~/bin; printf '#!/bin/sh\n# no --help yet\n: >"$0.ran"\n' >~/bin/cleanup; chmod +x ~/bin/cleanup`);
  await user.run(["-p", "look"], { env: { PATH: `${user.home}/bin:${user.env.PATH}` } });
  const [listed, rightGuess, wrongGuess] = results(user);
  expect(listed).toContain(`${other.pid} sh -c *** zz-server.js --password=*** ***`);
  expect(rightGuess).toBe(wrongGuess);
  expect(JSON.stringify(user.lemonade.chats)).not.toContain("hunter2");
  expect(readdirSync(join(user.home, "bin"))).toEqual(["cleanup"]);
});

it("lint knows zsh and crontabs, refuses settings that never end, and asks before a private script", async (context) => {
  needsPrograms(context, "shellcheck", "zsh");
  const files = { _a: "#compdef a\nfor f (*) print $f\n", "cron.d/a": "* * * * * root a\n", "a.sh": "ls $1\n" };
  const paths = [...Object.keys(files), "~/.bashrc"];
  const user = await machine({ files, replies: [...paths.map((path) => calling("script_lint", { path })), "Done."] });
  user.sh("ln -s /dev/zero .shellcheckrc; echo MY_SECRET=1 >~/.bashrc");
  await user.run(["-p", "lint"]);
  const expected = [/\(zsh\): no syntax errors/, /crontab/, /shellcheckrc was refused.*SC2086/s, /denied|approval/];
  expect(results(user)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});
