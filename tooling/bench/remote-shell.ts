import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { openRemote, sshTarget } from "@gaia/remote";
import { Shell } from "@gaia/tools-bash";
import { startSshd } from "../test-kit/sshd.ts";
import { medians, type Row, ratio, timed } from "./measure.ts";

/** A command in the persistent shell over ssh, against the cheapest way to run one with ssh itself. */
export async function benchRemoteShell(): Promise<Row[]> {
  const server = await startSshd();
  const env = { PATH: `${server.bin}:${process.env.PATH}` };
  const workspace = await openRemote(sshTarget(server.name), { env });
  const shell = new Shell(workspace);
  // Only now, so that our own connection does not go through the master.
  appendFileSync(server.config, `ControlPath "${server.home}/master"\n`);
  const ssh = (...args: string[]): void =>
    void execFileSync("ssh", ["-F", server.config, ...args], { stdio: "ignore" });
  ssh("-MNf", server.name);
  try {
    // Bash starts ssh and times it: forking this larger process takes longer, which would flatter us.
    const loop =
      'for _ in {1..11}; do t=$EPOCHREALTIME; ssh -nF "$0" "$1" true || exit; echo "$t $EPOCHREALTIME"; done';
    const plain = async (): Promise<number> => {
      const options = { encoding: "utf8", env: { PATH: process.env.PATH } } as const;
      const lines = execFileSync("bash", ["--norc", "-c", loop, server.config, server.name], options)
        .trim()
        .split("\n");
      const spans = lines.map((line) => line.split(" ").map(Number)).map(([from = 0, to = 0]) => (to - from) * 1000);
      return spans.sort((a, b) => a - b)[spans.length >> 1] as number;
    };
    const run = async (): Promise<void> => assert.equal((await shell.run("true")).exitCode, 0);
    const times = await medians(11, { ours: async () => (await medians(21, { run: () => timed(run) })).run, plain });
    return [ratio("`true` in the shell over ssh / `ssh host true` on a ControlMaster", times.ours, times.plain, 0.5)];
  } finally {
    ssh("-O", "exit", server.name);
    await shell.close();
    await workspace.close();
    await server.stop();
  }
}
