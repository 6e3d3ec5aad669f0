import { chmodSync } from "node:fs";
import { join } from "node:path";
import { HostWorkspace, type SystemInfo } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { machineFacts } from "../src/prompts/machine-facts.ts";

async function factsWith(version: string, platform: NodeJS.Platform): Promise<string> {
  const bin = tempFolder({ bash: `@(#)Bash version ${version}(1) release GNU` });
  chmodSync(join(bin, "bash"), 0o755);
  class Machine extends HostWorkspace {
    override get system(): SystemInfo {
      return { ...super.system, platform, release: "24.0", user: "me" };
    }
  }
  return (await machineFacts(new Machine({ root: tempFolder(), env: { PATH: bin } }))).text;
}

test.skipIf(process.platform === "win32")(
  "the model is told of the shell only if it is not a recent bash",
  async () => {
    expect(await factsWith("5.2.15", "linux")).toMatch(/^System: [^:]+, GNU tools\. User: me\.$/);
    expect(await factsWith("3.2.57", "darwin")).toContain(
      "BSD tools. Shell: bash 3.2, which has no mapfile, declare -A",
    );
    expect(await factsWith("5.2.15", "win32")).toMatch(/^System: Windows 24\.0\. Shell: cmd\.exe, not bash\./);
  },
);
