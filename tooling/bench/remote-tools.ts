import assert from "node:assert/strict";
import { join } from "node:path";
import { BashAgent, loadConfig } from "@gaia/bash-agent";
import { ToolRegistry, type Workspace } from "@gaia/core";
import { openRemote, sshTarget } from "@gaia/remote";
import { fsTools } from "@gaia/tools-fs";
import { countingRoundTrips } from "../test-kit/round-trips.ts";
import { startSshd } from "../test-kit/sshd.ts";
import { medians, type Row, ratio, timed } from "./measure.ts";
import { ScratchProject } from "./scratch-project.ts";
import { createSearchTree, FILES_PER_MATCH, NEEDLE } from "./tools.ts";

const FILES = 10_000;

/** A model's edit and search over real ssh. The search is set against grep on an open ControlMaster connection. */
export function benchRemoteTools(): Promise<Row[]> {
  return ScratchProject.use([], async (project) => {
    const server = await startSshd();
    const ssh = [join(server.bin, "ssh"), "-S", join(project.folder, "control"), server.name] as const;
    let workspace: Workspace | undefined;
    try {
      const env = { ...project.env, PATH: `${server.bin}:${project.env.PATH}` };
      workspace = await openRemote(sshTarget(`${server.name}:${project.root}`), { env });
      await project.run([ssh[0], "-o", "ControlMaster=yes", "-o", "ControlPersist=60", ...ssh.slice(1), "true"]);
      await createSearchTree(project, "tree", FILES);
      const tools = new ToolRegistry({ tools: fsTools(), workspace });
      const search = async (): Promise<void> => {
        const { data } = await tools.call("file_search", { path: "tree", pattern: "*", content_pattern: NEEDLE });
        assert.equal(data.total, FILES / FILES_PER_MATCH);
      };
      const grep = async (): Promise<void> => {
        const stdout = await project.run([...ssh, `grep -rnF ${NEEDLE} '${project.root}/tree'`]);
        assert.equal(stdout.trimEnd().split("\n").length, FILES / FILES_PER_MATCH);
      };
      const times = await medians(21, { ours: () => timed(search), grep: () => timed(grep) });
      return [
        await editRow(project, workspace),
        ratio("file_search by content in 10,000 files over ssh / grep there", times.ours, times.grep, 3),
      ];
    } finally {
      await project.run([ssh[0], "-O", "exit", ...ssh.slice(1)]).catch(() => {});
      await workspace?.close();
      await server.stop();
    }
  });
}

/**
 * The most costly ordinary edit: an agent's first, which is approved, saved for undo, and linted with a .shellcheckrc.
 */
async function editRow(project: ScratchProject, remote: Workspace): Promise<Row> {
  project.write("job.sh", "#!/bin/sh\necho one\n");
  project.write(".shellcheckrc", "disable=SC2086\n");
  const { workspace, take } = countingRoundTrips(remote);
  const config = loadConfig(project.env);
  const agent = await BashAgent.open({ config, workspace, env: project.env, ask: async () => ({ allow: true }) });
  try {
    await agent.tools.available();
    take();
    const { text } = await agent.tools.call("file_edit", { path: "job.sh", old_string: "one", new_string: "two" });
    const value = take();
    assert.match(text, /^Edited .*\n.*found no errors/);
    assert.deepEqual((await agent.undo.takeBack())?.report.restored, ["job.sh"]);
    const measure = "Round trips of a script's file_edit over ssh, with its approval, undo and lint";
    return { measure, value, target: 4, unit: "count" };
  } finally {
    await agent.close();
  }
}
