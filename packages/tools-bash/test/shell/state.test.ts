import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { shellState } from "../../src/index.ts";
import { quote } from "../../src/shell/quoting.ts";
import { implementations, needsInShell, startShell } from "./implementations.ts";

const DEFINE = `mkdir -p d e; cd e; pushd ../d; export K=7; plain=$'two\\nlines'; list=(a 'b c'); declare -A map=([k]=v)
shopt -s extglob nullglob; shopt -u sourcepath; set -o noclobber; umask 027; unset LANG; alias say='echo said'
greet() { case $1 in +(x)) echo "hi $1" ;; esac; }; export -f greet`;
const USE = `echo "$K $plain \${list[1]} \${map[k]} \${LANG-none} \${PWD##*/} \${OLDPWD##*/}" none*; say it; bash -O extglob -c 'greet xx'
umask; [[ -o noclobber ]] && ! shopt -q sourcepath && shopt -q cmdhist && echo careful; dirs -p | wc -l | tr -d ' '`;
const USED = "7 two\nlines b c v none d e\nsaid it\nhi xx\n0027\ncareful\n2\n";

describe.for(implementations)("state, $name", (kind) => {
  test("everything carries over as in a terminal, even past the end of the shell", async (context) => {
    const { run, stdout } = await startShell(context, kind);
    await run(DEFINE);
    expect(await stdout(USE)).toBe(USED);
    const endings = { "set -euo pipefail; false": 1, "exit 3": 3, "exec true": 0, "exec sh -c 'exit 5'": 5 };
    for (const [command, code] of Object.entries({ ...endings, "kill -9 $$": 137, "kill -9 0": 137, "return 6": 6 })) {
      expect((await run(command)).data.exit_code, command).toBe(code);
      expect((await run(USE)).data, command).toMatchObject({ stdout: USED, stderr: "" });
    }
  });

  test("what a command changed before it exited is kept, and strict modes are not", async (context) => {
    const { run } = await startShell(context, kind);
    await run("mkdir d; cd d; A=1; exit 1");
    await run("set -euxo pipefail; B=2");
    const { data } = await run("false; false | true; echo $? $A $B $UNSET ${PWD##*/}");
    expect(data).toMatchObject({ stdout: "0 1 2 d\n", stderr: "" });
  });

  test("a Python virtual environment can be entered and left", async (context) => {
    needsInShell(context, "python3");
    const { run, stdout, root } = await startShell(context, kind);
    await run("python3 -m venv --without-pip v && . v/bin/activate");
    expect(await stdout("command -v python3")).toBe(`${root}/v/bin/python3\n`);
    expect((await run("deactivate")).data.exit_code).toBe(0);
    expect(await stdout('command -v python3; echo "$VIRTUAL_ENV"')).not.toContain(root);
  });

  test("a directory that is gone gives way to its parent, and one that was made anew is entered", async (context) => {
    const { run, stdout, root } = await startShell(context, kind);
    await run("mkdir -p gone/deep && cd gone/deep && rm -r ../../gone");
    const { data, text } = await run("echo ok; pwd");
    expect(data).toMatchObject({ stdout: `ok\n${root}\n`, stderr: "", cwd: root });
    expect(text).toContain(`${root}/gone/deep no longer exists`);
    await run("mkdir out; cd out");
    rmSync(join(root, "out"), { recursive: true });
    mkdirSync(join(root, "out/new"), { recursive: true });
    expect(await stdout("ls")).toBe("new\n");
  });

  test("the shell starts in the conversation's directory and keeps it current, however it is named", async (context) => {
    const name = 'it\'s $(a) "größe" 表\n!';
    const { run, stdout, root, registry } = await startShell(context, kind, { files: { [`${name}/in`]: "" } });
    registry.state.cwd = join(root, name);
    expect(await stdout("ls")).toBe("in\n");
    await run("cd ..; PWD=/nowhere");
    expect(registry.state.cwd).toBe(root);
    if (process.platform !== "linux") return;
    await run("mkdir $'caf\\351'; cd $'caf\\351'; touch here; exit");
    expect(await stdout("ls")).toBe("here\n");
  });

  test("no state wedges the shell", async (context) => {
    const { run } = await startShell(context, kind);
    await run("K=7");
    for (const command of [
      "PROMPT_COMMAND='sleep 600'; PS1='$(sleep 600)'; PS0=$PS1; shopt -s promptvars; TMOUT=1",
      "set -o vi -o history -H -m -a -f -C",
      "IFS=0123456789; exec >/dev/null 2>&1 </dev/zero 3>&- 9>lock",
      "trap - EXIT; trap '' USR2 INT; trap : DEBUG ERR RETURN",
      "unset -f $(compgen -A function); unset $(compgen -v | grep gaia)",
      "alias builtin=false source=false '{'=false '[['=false",
      'unalias -a; for f in printf declare source eval set trap cd pwd shopt exit unset; do builtin eval "$f() { :; }"; done',
      "builtin() { :; }",
      "enable -n printf",
      "umask 777; PATH=/nowhere; export LC_ALL=xx_XX.nope",
      "FUNCNEST=1",
      "builtin set -r",
      "builtin set -t",
    ]) {
      expect((await run(command, 10_000)).data.timed_out, command).toBe(false);
      expect((await run('echo "$K"', 10_000)).data.stdout, command).toBe("7\n");
    }
  });

  test("no environment wedges it, and the user's history is left alone", async (context) => {
    const history = "ls\n".repeat(2000);
    const HOME = tempFolder({ ".bash_history": history, ".bashrc": "sleep 600" });
    const env = {
      HOME,
      BASH_ENV: join(HOME, ".bashrc"),
      ENV: join(HOME, ".bashrc"),
      SHELLOPTS: "errexit:noexec",
      PROMPT_COMMAND: "sleep 600",
      LC_ALL: "xx_XX.nope",
      "odd.name": "kept",
      "BASH_FUNC_mine%%": "() { echo mine; }",
      ...Object.fromEntries(["read", "printf", "builtin", "exec"].map((name) => [`BASH_FUNC_${name}%%`, "() { :; }"])),
    };
    const { run, stdout, registry } = await startShell(context, kind, { env });
    for (const _ of ["first", "restarted"]) {
      expect(await stdout("mine; env | grep ^odd; env | grep ^BASH_ENV")).toBe(
        `mine\nodd.name=kept\nBASH_ENV=${env.BASH_ENV}\n`,
      );
      await run("exit");
    }
    await registry.close();
    expect(readFileSync(join(HOME, ".bash_history"), "utf8")).toBe(history);
  });

  test("a huge variable does not stop the shell", async (context) => {
    const { run, stdout } = await startShell(context, kind);
    await run("K=7");
    const { data } = await run("mkdir d; cd d; big=$(head -c 9000000 /dev/zero | tr '\\0' x)");
    expect(data.cwd).toMatch(/\/d$/);
    expect(await stdout("unset big; echo $K ${PWD##*/}")).toBe("7 d\n");
  });

  test("losing the private files costs no earlier state, and links put in their place are not followed", async (context) => {
    const { run, stdout, workspace } = await startShell(context, kind);
    const outside = join(tempFolder(), "precious");
    writeFileSync(outside, "mine");
    const scratch = await workspace.scratch();
    await run("K=7");
    expect((await run(`rm -rf ${scratch} 2>/dev/null; echo removed`)).data.stdout).toBe("removed\n");
    expect(await stdout("echo $K")).toBe("7\n");
    if (!workspace.confined) return;
    await run(`for f in ${scratch}/shell-*; do ln -sf ${outside} $f; done`);
    expect(await stdout("echo $K")).toBe("7\n");
    expect(readFileSync(outside, "utf8")).toBe("mine");
  });

  test("shellState tells the directory, environment and redefined names without starting a shell", async (context) => {
    const { run, registry, workspace, root } = await startShell(context, kind, { env: { FIRST: "1" } });
    expect(await shellState(registry.state)).toMatchObject({ cwd: root, env: { FIRST: "1", PAGER: "cat" } });
    expect(readdirSync(await workspace.scratch()).filter((name) => name.startsWith("shell-"))).toEqual([]);

    const text = fc.string({ unit: fc.constantFrom(..."\"'\\$`\n\r\t\x01\x7f\u2028 aé表(=", "\ndeclare -x A=") });
    const values = Object.fromEntries(fc.sample(text, { seed: 1, numRuns: 150 }).map((value, n) => [`V${n}`, value]));
    const exports = Object.entries(values).map(([name, value]) => `export ${name}=${quote(value)}`);
    await run(`${exports.join("\n")}\nunset FIRST; hidden=1; alias ls=true; git() { :; }; exit`);
    await run("true");
    const { env, redefined } = await shellState(registry.state);
    expect(env).toMatchObject(values);
    expect(Object.keys(env).filter((name) => /^(?:A$|FIRST|hidden|GAIA_SHELL)/.test(name))).toEqual([]);
    expect(redefined).toEqual(new Set(["git", "ls"]));
  });

  test.runIf(kind.persistent)("traps, descriptors and the job table carry over too", async (context) => {
    const { run, stdout } = await startShell(context, kind);
    await run("exec 7>log; trap 'echo caught' USR1; sleep 600 &");
    await run("echo 'unclosed");
    expect(await stdout("echo in >&7; cat log; kill -USR1 $$; kill %1; wait $!; echo $?")).toBe("in\ncaught\n143\n");
  });
});
