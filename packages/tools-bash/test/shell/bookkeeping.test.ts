import { existsSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { implementations, isBash3, startShell } from "./implementations.ts";

const BUILTINS =
  "alias cd compgen declare dirs echo eval export kill printf pwd return set shopt source trap umask wait";
const functions = (names: string) => names.replace(/\S+/g, "function $& { ((0)); };").slice(0, -1);

/** What a command may do to its shell. None of it may change what we report of that command, or of a later one. */
const SETTINGS = [
  "IFS=0123456789",
  "readonly IFS=3",
  "unset IFS PWD OLDPWD HOME",
  "PATH=/nowhere; CDPATH=/; GLOBIGNORE='*'; MSYSTEM=x; BASH_COMPAT=31",
  "export LC_ALL=C LANGUAGE=de",
  "FUNCNEST=1",
  "readonly PROMPT_COMMAND='/bin/sleep 600' TMOUT=600",
  "readonly $(compgen -v | grep -iE '^_*gaia')",
  "unset $(compgen -v | grep -i gaia) 2>/dev/null",
  "__gaia_code=9 __gaia_id=9; readonly __gaia_dir",
  "set -a -C -f -k -m -p -E -T -P +B",
  "set -u",
  "set -o posix",
  "a-b() { :; }; POSIXLY_CORRECT=1",
  "shopt -s nocasematch nullglob failglob xpg_echo lastpipe cdspell checkjobs extdebug; shopt -u sourcepath",
  "umask 777",
  "exec >&- 2>&- <&-",
  "exec 3>/dev/null 4>&3 8>&3 9>&3 10>&3 11>&3 12>&3 13>&3 14>&3",
  'for n in {3..255}; do eval "exec $n>&-"; done',
  "ulimit -f 0",
  "alias builtin=false exit=false source=false '{'=false '[['=false if=false __gaia_end=false",
  functions(BUILTINS),
  "builtin() { :; }",
  'builtin() { command builtin "$@"; }; unset() { :; }',
  "command_not_found_handle() { return 9; }",
  `enable -n ${BUILTINS.replace(" echo", "")}`,
  "enable -n builtin",
  "enable -n enable",
  "trap '' INT HUP USR2 PIPE",
  "trap - EXIT",
  "set -T; trap 'echo step' DEBUG; trap 'echo back' RETURN",
];

describe.for(implementations)("bookkeeping, $name", (kind) => {
  test.for(SETTINGS)("is not changed by: %s", async (setting, context) => {
    const { run, call, root } = await startShell(context, kind, { files: { "d/e/f": "" } });
    const job = async (command: string) => {
      const { pid } = (await call("bash_background", { command })).data;
      const find = async () => (await call("process_list")).data.jobs.find((each) => each.pid === pid);
      await expect.poll(find).toMatchObject({ state: "exited" });
      return find();
    };
    const fail = (code: number) => `/bin/sh -c 'exit ${code}'`;
    const look = `/bin/sh -c 'echo "$@"; exit 13' - "$?" "$K"`;

    expect(await job(`${setting}; ${fail(34)}`)).toMatchObject({ exit_code: 34 });
    const first = await run(`cd d; K=7; ${setting}; ${fail(31)}`);
    expect(first.data).toMatchObject({ exit_code: 31, cwd: `${root}/d` });
    expect(first.data.notes).toBeUndefined();
    const expected = { stdout: "31 7\n", stderr: "", exit_code: 13, timed_out: false, cwd: `${root}/d` };
    expect((await run(look)).data).toEqual(expected);
    expect(await job(`/bin/echo "$K"; ${fail(35)}`)).toMatchObject({ output: "7\n", exit_code: 35 });
    const ending = await run("\\command cd ./e; K=8; \\command exit 32");
    expect(ending.data).toMatchObject({ exit_code: 32, cwd: `${root}/d/e` });
    expect((await run(look)).data).toEqual({ ...expected, stdout: "32 8\n", cwd: `${root}/d/e` });
  });

  test.for([
    ["set -r", true],
    ["set -t", true],
    ["cd ..; readonly PWD OLDPWD; cd d 2>/dev/null", true],
    ["ulimit -n 12", true],
    ["ulimit -n 3", false],
    ["enable -n $(compgen -b)", false],
    [functions("builtin command unset exit"), false],
    ["builtin() { :; }; readonly -f builtin", false],
  ] as const)("the exit code is right and the next command runs once, after: %s", async ([setting, saved], context) => {
    context.skip(isBash3 && setting.startsWith("ulimit"), "bash 3.2 cannot redirect with so few descriptors");
    const { run, root } = await startShell(context, kind, { files: { "d/f": "" } });
    await run("K=7");
    const { data } = await run(`cd d; K=8; ${setting}; IFS=0123456789; ((0))`);
    expect(data).toMatchObject({ exit_code: 1, cwd: saved ? `${root}/d` : root });
    expect(data.notes).toEqual(saved ? undefined : [expect.stringContaining("without saving its state")]);
    expect((await run('echo "$K" >>log; cat log')).data).toMatchObject({ stdout: saved ? "8\n" : "7\n", exit_code: 0 });
  });

  test("a DEBUG trap that skips every command does not hang the shell", async (context) => {
    const { run } = await startShell(context, kind);
    await run("K=7");
    expect((await run("shopt -s extdebug; trap false DEBUG")).data).toMatchObject({ exit_code: 0, timed_out: false });
    expect((await run("echo $K")).data.stdout).toBe("7\n");
  });

  test("set -e and an ERR trap act on the command's own failures, and on nothing of ours", async (context) => {
    const { run } = await startShell(context, kind);
    expect((await run("set -e; (exit 3); echo on")).data).toMatchObject({ stdout: "", exit_code: 3 });
    expect((await run("trap 'echo failed' ERR; sh -c 'exit 3'")).data).toMatchObject({
      stdout: "failed\n",
      exit_code: 3,
    });
    expect((await run("set -E; trap 'exit 9' ERR; (exit 3) && true")).data.exit_code).toBe(3);
    expect((await run("echo $?")).data).toMatchObject({ stdout: "3\n", exit_code: 0 });
  });

  test("an error that ends the shell under set -e is a failure, and an exit is not", async (context) => {
    const { run, call } = await startShell(context, kind);
    for (const command of ["set -eu; echo $NOPE", "set -e; : ${NOPE:?}", "set -eu; f() { exit_code=$NOPE; }; f"]) {
      expect((await run(command)).data.exit_code, command).toBeGreaterThan(0);
    }
    for (const command of ["set -eu; exit", "set -e; f() { \\builtin exit 0; }; f", "set -eu; true"]) {
      expect((await run(command)).data.exit_code, command).toBe(0);
    }
    await call("bash_background", { command: "set -eu; echo $NOPE" });
    await expect.poll(async () => (await call("process_list")).data.jobs[0].exit_code).toBeGreaterThan(0);
  });

  test("an EXIT trap changes no exit code, and a signal's code is reported", async (context) => {
    const { run } = await startShell(context, kind);
    expect((await run("kill -HUP $$; sleep 600")).data.exit_code).toBe(129);
    expect((await run("trap 'exit 0' EXIT; (exit 3)")).data.exit_code).toBe(3);
  });

  test.runIf(kind.persistent)("an earlier EXIT trap runs, and the state is saved all the same", async (context) => {
    const { run, stdout } = await startShell(context, kind);
    await run(`trap 'echo "left with $?" >log' EXIT`);
    await run("true");
    expect((await run("K=7; set -e; (exit 3)")).data.exit_code).toBe(3);
    expect(await stdout("cat log; echo $K")).toBe("left with 3\n7\n");
  });

  test("a result says when changes were lost with the shell", async (context) => {
    const { run, root } = await startShell(context, kind);
    const { data, text } = await run("cd /; exec true");
    expect([data.cwd, text]).toEqual([root, expect.stringContaining("as they were before this command")]);
    const results = [await run("printf -v big %9000000s"), await run("exit"), await run("true")];
    expect(results.map((each) => each.text).join()).toContain("passed the limit of 8 MiB");
  });

  test("nothing inherited from the environment changes it either", async (context) => {
    const HOME = tempFolder({ ".bashrc": ': >"$HOME/ran"; exit 9' });
    const exported = `${BUILTINS} builtin exit unset enable command exec read __gaia_end`.split(" ");
    const env = {
      HOME,
      ...{ IFS: "13", FUNCNEST: "1", CDPATH: "/", BASH_COMPAT: "31", BASH: "/bin/false", fd: "mine", PS4: "$(exit)" },
      ...{ POSIX_PEDANTIC: "1", ENV: join(HOME, ".bashrc"), SSH_CLIENT: "192.0.2.1 1 22", SHLVL: "0" },
      ...Object.fromEntries(exported.map((name) => [`BASH_FUNC_${name}%%`, "() { ((0)); }"])),
    };
    const { run, root } = await startShell(context, kind, { env, files: { "d/f": "" } });
    expect((await run("builtin cd ./d; K=7; builtin exit 31")).data).toMatchObject({ exit_code: 31, cwd: `${root}/d` });
    const { data } = await run(`/bin/sh -c 'echo "$1 $fd"; exit 13' - "$K"`);
    expect(data).toMatchObject({ stdout: "7 mine\n", stderr: "", exit_code: 13 });
    expect(existsSync(join(HOME, "ran"))).toBe(false);
  });
});
