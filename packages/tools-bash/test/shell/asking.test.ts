import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hostSystem, ToolRegistry } from "@gaia/core";
import { cleanEnvironment, needsPrograms, SSHD, sh, startSshd, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { shellTools } from "../../src/index.ts";
import { AnswerFilter } from "../../src/shell/attended/answer-filter.ts";
import { implementations, startShell, uniqueSleep } from "./implementations.ts";

const line = (text) => ({ kind: "line", text });

/** A shell whose user gives these answers in turn. One that is a function is called for the answer. */
async function attended(answers, { pty = true, env = {} } = {}) {
  const asked = [];
  const user = {
    answer: async (question, withdrawn) => {
      asked.push(question);
      const next = answers.shift() ?? { kind: "refused" };
      return typeof next === "function" ? next(withdrawn) : next;
    },
  };
  const workspace = await testWorkspace(tempFolder({ a: "", b: "" }), cleanEnvironment(env));
  const registry = new ToolRegistry({
    tools: shellTools({ user, pty }),
    workspace,
    approve: async () => ({ allow: true }),
  });
  onTestFinished(() => registry.close());
  let live = "";
  const onOutput = (_, text) => {
    live += text;
  };
  const run = (command, timeout_ms = undefined) => registry.call("bash_execute", { command, timeout_ms }, { onOutput });
  return { run, asked, registry, live: () => live };
}

const hasTerminal = inject("workspace") !== "container";
/** macOS cannot tell that a program waits at the terminal unless it has printed a prompt. */
const seesReaders = hostSystem.terminalHasReader !== undefined;
const onHost = inject("workspace") === undefined;

describe.runIf(hasTerminal)("with a user there", () => {
  test.runIf(seesReaders)("each question of a command is asked, and masked if the echo is off", async () => {
    const { run, asked } = await attended([line("y"), line("n"), line("né"), line("k"), line("")]);
    const command = `rm -i a b; read -sp 'PIN: ' pin; read -n1 -p 'Key? ' key; echo 'Then what'; read last; echo * "$pin$key<$last>"`;
    const { data, text } = await run(command);
    expect(data).toMatchObject({ stdout: "Then what\nb nék<>\n", exit_code: 0 });
    expect(text).toContain("The user answered");
    expect(asked.map(({ prompt, masked }) => [prompt.trim().slice(-9), masked])).toEqual([
      ["file 'a'?", false],
      ["file 'b'?", false],
      ["PIN:", true],
      ["Key?", false],
      ["Then what", false],
    ]);
    expect(asked[0].command).toBe(command);
  });

  test("an answer is in no output, whoever echoes it, now or from its variable later", async () => {
    const { run, live } = await attended([line("s3cret-one"), line("s3cret-two"), line("zq")]);
    const first = await run(
      `read -p 'One: ' a; read -ep 'Two: ' b; read -p 'Three: ' c; printf %s "\${a:0:4}"; sleep 0.1; echo "\${a:4} $b" | tee /dev/tty; echo \${#a} \${#b} \${#c}`,
    );
    expect(first.data.stdout).toBe("[typed by the user] [typed by the user]\n10 10 2\n");
    const later = await run("echo $a >&2");
    expect(later.data.stderr).toBe("[typed by the user]\n");
    expect(JSON.stringify([first, later, live()])).not.toMatch(/s3c|zq/);
  });

  test.runIf(onHost)("the wait for the user is not counted, but the time after it is", async () => {
    const slowly = () => sleep(3200, line("y"));
    const { run } = await attended([slowly]);
    const { data } = await run("read -p 'Sure? ' x; echo got $x; sleep 600", 3000);
    expect(data).toMatchObject({ stdout: "got y\n", timed_out: true });
  });

  test("a refusal stops the command with all that it started, and the shell goes on", async () => {
    const { run } = await attended([{ kind: "refused" }, { kind: "end" }]);
    const sleeper = uniqueSleep();
    const { data, text } = await run(`K=7; (env -i ${sleeper.command} &); read -sp 'Password: ' x; rm a`);
    expect([data.stopped, sleeper.count()]).toEqual(["refused", 0]);
    expect(text).toContain("the user refused");
    expect((await run("read -p 'More? ' x; echo $? $K *")).data.stdout).toBe("1 7 a b\n");
  });

  test.runIf(seesReaders)(
    "a command that reads without a prompt gets end of file, and one that is only slow is left alone",
    async () => {
      const { run, asked } = await attended([]);
      expect((await run("cat; grep x; (cat &); printf 'Working... '; sleep 0.6; echo done")).data.stdout).toBe(
        "Working... done\n",
      );
      expect(asked).toEqual([]);
    },
  );

  test.runIf(seesReaders)("other output is no prompt, but a question on a line of its own is", async () => {
    const { run, asked } = await attended([line("Bo")]);
    expect((await run("ls; sort; echo done")).data).toMatchObject({ stdout: "a\nb\ndone\n", exit_code: 0 });
    expect(asked).toEqual([]);
    expect((await run("echo 'Enter a name'; read name; echo ${#name}")).data.stdout).toBe("Enter a name\n2\n");
  });

  test("a question is withdrawn when the command moves on, and a late answer goes to nothing", async () => {
    const late = async (withdrawn) => {
      await shell.registry.workspace.run(["touch", "go"]);
      if (!withdrawn.aborted) await new Promise((resolve) => withdrawn.addEventListener("abort", resolve));
      return line("too late");
    };
    const shell = await attended([late, line("in time")]);
    const command =
      "printf 'Sure? '; until [ -e go ]; do read -t 1 x; done; echo; read -sp 'PIN: ' y; echo ${#x} ${#y}";
    expect((await shell.run(command)).data.stdout).toBe("Sure? \n0 7\n");
  });

  test("the shell on its terminal has the whole environment, and reads no start-up file", async () => {
    const HOME = tempFolder({ ".bashrc": "export SHELL=changed" });
    const functions = { "BASH_FUNC_mine%%": "() { echo mine; }", "BASH_FUNC_exec%%": "() { :; }" };
    const { run } = await attended([], { env: { HOME, SSH_CLIENT: "x", SHELL: "/bin/mine", ...functions } });
    expect((await run("mine; echo $SHELL; test -t 0")).data).toMatchObject({
      stdout: "mine\n/bin/mine\n",
      exit_code: 0,
    });
  });

  test("what a command leaves unread does not reach the next one", async () => {
    const { run } = await attended([line("abcdef")]);
    expect((await run("read -n2 -p 'Code? ' x; echo $x")).data.stdout).toBe("ab\n");
    expect((await run("cat")).data.stdout).toBe("");
  });

  test.runIf(onHost)("ssh asks about a host key, and then for a passphrase", async (context) => {
    needsPrograms(context, "ssh", SSHD);
    const sshd = await startSshd();
    onTestFinished(sshd.stop);
    sh(dirname(sshd.config), ": >known_hosts; ssh-keygen -qp -a 1 -P '' -N 'open sesame' -f user");
    const { run, asked } = await attended([line("yes"), line("open sesame")]);
    expect((await run(`${sshd.bin}/ssh test-host echo inside`)).data.stdout).toBe("inside\n");
    expect(asked).toMatchObject([
      { masked: false, prompt: expect.stringMatching(/fingerprint is SHA256.*continue connecting/s) },
      { masked: true, prompt: expect.stringContaining("Enter passphrase") },
    ]);
  });

  test.runIf(onHost)("git asks for a name and a password", async () => {
    const { run, asked } = await attended([line("someone"), line("t0ken-t0ken")]);
    const { data } = await run("git credential fill <<<'url=https://example.invalid'");
    expect(data.stdout).toContain("password=[typed by the user]");
    expect(asked.map(({ masked }) => masked)).toEqual([false, true]);
  });
});

test.runIf(!hasTerminal || onHost)("a shell without a terminal says what it lacks", async () => {
  const { run, asked } = await attended([], { pty: false });
  const { text } = await run("rm -i a");
  expect(text).toMatch(hasTerminal ? /user cannot answer.*node-pty/ : /user cannot answer.*test-box.*script/);
  expect(asked).toEqual([]);
});

test("with nobody there, a question fails and the result says why", async (context) => {
  const { run } = await startShell(context, implementations[0], { files: { a: "" } });
  for (const command of ["rm -i a", "read -rp 'Name: ' name"]) {
    expect((await run(command)).text, command).toContain("It asked for input, and nobody is here to answer.");
  }
  expect((await run("echo 'Why? '; ls a b")).text).not.toContain("nobody");
});

test.runIf(onHost)("answers are taken out of a stream wherever it is cut, and all else stays", () => {
  const stream = "abab\r\nxaababab abcd ab aba";
  for (let first = 0; first <= stream.length; first++) {
    for (let second = first; second <= stream.length; second++) {
      const filter = new AnswerFilter();
      for (const answer of ["abcd", "ab", "abab"]) filter.hide(answer);
      filter.expectEcho("abab");
      const parts = [stream.slice(0, first), stream.slice(first, second), stream.slice(second)];
      const passed = parts.map((part) => filter.push(part)).join("") + filter.end();
      expect(passed).toBe("\r\nxa[typed by the user]ab [typed by the user] ab aba");
    }
  }
});
