import { withTarget } from "@gaia/test-kit";
import { expect, it, onTestFinished } from "vitest";
import { BashAgent, loadConfig, openWorkspace, sessionStore } from "../src/index.ts";

it("shares a workspace between agents, and refuses them another machine's session", async (context) => {
  const { env, folder } = await withTarget(context, "ssh");
  const config = loadConfig(env);
  const workspace = await openWorkspace({ env, target: { ssh: "prod" }, root: folder });
  onTestFinished(() => workspace.close());
  const [ours, theirs] = [sessionStore(config), sessionStore(config, workspace.id)];
  const refused = { code: "other_target" };
  await expect(BashAgent.open({ config, env, workspace, session: await ours.create() })).rejects.toMatchObject(refused);
  await expect(BashAgent.open({ config, env, session: await theirs.create() })).rejects.toMatchObject(refused);

  await (await BashAgent.open({ config, env, workspace, session: await theirs.create() })).close();
  expect((await workspace.run(["pwd"])).stdout).toBe(`${folder}\n`);
});

it.for([
  { target: {} },
  { target: "prod" },
  { target: "" },
  { target: { ssh: undefined } },
  { target: { ssh: "a", pod: "b" } },
  { target: { ssh: "a" }, sandbox: { network: false } },
])("opens no workspace for %j", async (options) => {
  await expect(openWorkspace({ ...options, env: { PATH: "/nonexistent" } })).rejects.toMatchObject({
    name: "ConfigError",
  });
});
