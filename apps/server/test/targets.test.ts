import { writeFileSync } from "node:fs";
import { childrenOf, withTarget } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { echoingShell, inSession, startOn } from "./serving.ts";

it("serves every chat and session over one connection to the target that it names", async (context) => {
  const host = await withTarget(context, "ssh", { replies: echoingShell });
  const { send, chat, child, output } = await startOn(host, [...host.flag, "--allow", "pwd"]);
  const run = async (command, id) =>
    (await send("POST", "/v1/tools/bash_execute", { command }, id && inSession(id))).json.result.stdout;
  const [connection] = childrenOf(child.pid, "--noprofile");
  await Promise.all([run("A=one", "a"), run("A=two", "b")]);
  expect((await chat("pwd")).json.choices[0].message.content).toBe(host.folder);
  await send("DELETE", "/sessions/b");
  expect([await run("echo $A", "a"), await run('echo "[$A] $HOME"')]).toEqual(["one\n", `[] ${host.sshd.home}\n`]);
  expect(childrenOf(child.pid, "--noprofile")).toEqual([connection]);

  expect((await chat("rm x")).json.gaia_denied[0].action).toBe("[test-host (ssh)] Run a command: rm x");
  expect((await send("GET", "/health")).json.target).toBe(host.label);
  expect(output.stderr).toContain(`It works on test-host (ssh), in ${host.folder}.`);
});

it("keeps to the target's sessions, and answers 503 while it is out of reach", async (context) => {
  const host = await withTarget(context, "ssh", { replies: () => "Hello." });
  const [id] = (await host.run(["-p", "hi"]).then(() => host.run(["--list-sessions"]))).stdout.split(" ");
  const { send, chat, child } = await startOn(host, host.flag);
  expect((await send("GET", "/sessions")).json).toEqual([]);
  for (const reply of [
    await chat("hi", {}, inSession(id)),
    await send("GET", `/sessions/${id}`),
    await send("DELETE", `/sessions/${id}`),
  ]) {
    expect(reply.json.error).toMatchObject({ status: 409, code: "session_other_target" });
  }

  writeFileSync(host.sshd.config.replace(/config$/, "known_hosts"), "");
  process.kill(childrenOf(child.pid, "--noprofile")[0], "SIGKILL");
  expect((await chat("hi")).json.error).toMatchObject({ status: 503, code: "target_unreachable" });
});
