import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { cleanEnvironment, needsPrograms, processesMatching, sh, tempFolder } from "@gaia/test-kit";
import { afterEach, describe, expect, it, vi } from "vitest";
import { openSandbox, previewCommand, SandboxError } from "../src/index.ts";
import { needsBubblewrap, sandbox } from "./setup.ts";

afterEach(() => void vi.unstubAllEnvs());

/** An environment whose only program is a bwrap that runs `script`. */
function withBubblewrap(script: string, folder = tempFolder()) {
  sh(folder, `cat > bwrap <<'END'\n#!/bin/sh\n${script}\nEND`);
  chmodSync(join(folder, "bwrap"), 0o755);
  return cleanEnvironment({ PATH: folder });
}

describe.runIf(process.platform === "linux").for([
  ["a sandbox", openSandbox],
  ["a preview", (options: { root: string }) => previewCommand({ ...options, command: "echo > ran" })],
] as const)("%s is refused", ([, start]) => {
  const refusal = async (root: string, env: NodeJS.ProcessEnv) => {
    vi.stubEnv("PATH", env.PATH);
    const error = await start({ root }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SandboxError);
    expect(existsSync(join(root, "ran"))).toBe(false);
    return `${error.code}: ${error.message}`;
  };

  it("without bubblewrap, saying how to install it", async () => {
    expect(await refusal(tempFolder(), { PATH: tempFolder() })).toMatch(/^not-installed: .*apt install bubblewrap/);
  });

  it("with only a bwrap that lies in the working folder", async () => {
    const root = tempFolder();
    expect(await refusal(root, withBubblewrap(`echo > ${root}/ran`, root))).toMatch(/^not-installed/);
  });

  it("where bubblewrap cannot run, with its reason and a remedy", async () => {
    const env = withBubblewrap("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    expect(await refusal(tempFolder(), env)).toMatch(/^cannot-run: .*uid map.*user namespaces/);
  });

  it("on a folder that is missing, or is the whole machine", async () => {
    expect(await refusal(join(tempFolder(), "gone"), {})).toMatch(/^bad-request: .*gone: no such file/);
    expect(await refusal("/", {})).toMatch(/^bad-request: .*whole machine/);
  });
});

it.runIf(process.platform === "linux")("a preview is refused by a bubblewrap without overlays", async () => {
  const env = withBubblewrap(`case "$*" in *--overlay*) echo 'bwrap: Unknown option --overlay-src' >&2; exit 1; esac`);
  const bwrap = join(env.PATH as string, "bwrap");
  await expect(previewCommand({ root: tempFolder(), bwrap, command: "true" })).rejects.toMatchObject({
    code: "no-overlay",
    message: expect.stringContaining("0.11 or later"),
  });
});

describe("a program inside", () => {
  needsBubblewrap();

  it("is reported like one on the host when it or its directory is missing", async () => {
    const { workspace, root } = await sandbox();
    expect(await workspace.run(["no-such-program"])).toMatchObject({ exitCode: 127 });
    await expect(workspace.run(["true"], { cwd: join(root, "gone") })).rejects.toMatchObject({ code: "ENOENT" });
  });

  it("ends with the sandbox, even in a session of its own", async () => {
    const { workspace, bash } = await sandbox();
    const running = bash("setsid sleep $((9740 + 1)) & wait").catch(() => {});
    await expect.poll(() => processesMatching("sleep 9741")).toHaveLength(1);
    await workspace.close();
    await running;
    await expect.poll(() => processesMatching("sleep 9741")).toEqual([]);
  });

  it("has job control when it is launched on a terminal", async (context) => {
    needsPrograms(context, "python3");
    const { workspace, root } = await sandbox();
    const argv = await workspace.launch(["bash", "--norc", "-ic", 'sleep 0.1 & fg; echo "flags $- $?"'], root);
    const onTerminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", ...argv];
    const { stdout } = spawnSync("python3", onTerminal, { env: workspace.env, encoding: "utf8" });
    expect(stdout).toMatch(/flags \w*m\w* 0/);
    expect(stdout).not.toContain("no job control");
  });
});
