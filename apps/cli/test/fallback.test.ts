import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { APPS, cleanEnvironment, needsPrograms, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { writeScriptedGguf } from "../../../tooling/scripted-gguf/scripted-gguf.ts";

const WITH_HUB = fileURLToPath(new URL("with-hub.mjs", import.meta.url));

/** A first run with no URL set. It has a network of its own, so that the default port is certainly nobody's. */
function firstRun(context) {
  needsPrograms(context, "bwrap");
  const [cwd, HOME, model] = [tempFolder(), tempFolder(), join(tempFolder(), "model.gguf")];
  writeScriptedGguf(model, ["ok"]);
  const command = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", process.execPath, WITH_HUB, model];
  return {
    downloaded: () => existsSync(join(HOME, ".gaia", "models")),
    run: (args, { input = "", env } = {}) =>
      spawnSync("bwrap", [...command, process.execPath, APPS.cli, ...args], {
        cwd,
        input,
        env: cleanEnvironment({ HOME, GAIA_TEMPERATURE: "0", ...env }),
        encoding: "utf8",
      }),
  };
}

describe("with nothing at the default address", () => {
  it("downloads nothing unless that is agreed to, and gives one message with both ways out", (context) => {
    const { run, downloaded } = firstRun(context);
    const declined = run([], { input: "hi\nn\n" });
    expect(declined.stderr).toMatch(/embedded engine with hf:.*Download it \(\d+ .B\)\?/s);
    for (const { status, stderr } of [declined, run(["-p", "hi"], { input: "log line\n".repeat(999) })]) {
      expect([status, stderr.match(/^(Error|gaia-bash):.*/gm)]).toEqual([
        1,
        [expect.stringMatching(/Start Lemonade.*--yes/)],
      ]);
    }
    expect(downloaded()).toBe(false);
  });

  it("downloads under --yes, and from then on answers unasked and names the engine", (context) => {
    const { run } = firstRun(context);
    expect(run(["-py", "hi"])).toMatchObject({
      status: 0,
      stdout: "ok\n",
      stderr: expect.stringMatching(/is a download of [\d.]+ MB.* free.*Downloading/s),
    });
    const { stdout, stderr } = run(["hi"]);
    expect([stdout, stderr]).toEqual(["ok\n", expect.stringMatching(/^hf:\S+ on .*embedded/m)]);
    expect(stderr).not.toContain("Download");
  });

  it("finds the engine after the shell has been used", (context) => {
    expect(firstRun(context).run(["-y"], { input: "/run true\nhi\n" })).toMatchObject({ status: 0, stdout: "ok\n" });
  });

  it.for([{ LEMONADE_MODEL: "Qwen3-8B-GGUF" }, { LEMONADE_BASE_URL: "http://127.0.0.1:13305" }])(
    "puts no other model in the place of %j",
    (env, context) => {
      const { status, stderr } = firstRun(context).run(["-py", "hi"], { env });
      expect([status, stderr]).toEqual([1, expect.stringMatching(/^Error: Nothing answers(?!.*embedded)/)]);
    },
  );
});
