import { HostWorkspace, type SystemInfo } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { openGuard } from "../src/guard.ts";
import { createToolbelt } from "../src/toolbelt.ts";

class WindowsWithoutGit extends HostWorkspace {
  override get system(): SystemInfo {
    return { ...super.system, platform: "win32" };
  }
}

test.each([
  ["echo x>data/kept", true],
  ['copy notes "data/kept"', true],
  ["del data/ke^pt", true],
  ["RD /s /q data", true],
  ["dir data", false],
  ["del data/other", false],
])("under cmd.exe, whether a write: rule refuses `%s` is %s", async (command, refused) => {
  const workspace = new WindowsWithoutGit({ root: tempFolder(), env: {} });
  const guard = await openGuard(workspace, { dataFolder: tempFolder(), deny: ["write:data/kept"] });
  const approve = vi.fn(async () => ({ allow: false }));
  const tools = createToolbelt({ workspace, guard, approve });
  onTestFinished(() => tools.close());
  const { text } = await tools.call("bash_execute", { command });
  expect(text.includes("write:data/kept")).toBe(refused);
  expect(approve).toHaveBeenCalledTimes(refused ? 0 : 1);
});
