import { expect, it } from "vitest";
import { echoingShell, inSession, serving } from "./serving.ts";

it("--read-only and --deny bind the model and direct calls", async () => {
  const { send, chat, sh } = await serving({
    args: ["--read-only", "--yes", "--deny", "uname"],
    replies: echoingShell,
  });
  const names = (await send("GET", "/v1/tools")).json.tools.map(({ name }) => name);
  expect([names.includes("bash_execute"), names.includes("file_write")]).toEqual([true, false]);
  for (const headers of [{}, inSession("one")]) {
    const call = async (name, body) => (await send("POST", `/v1/tools/${name}`, body, headers)).json.result;
    expect((await call("file_write", { path: "m", content: "x" })).error).toContain("read-only");
    expect((await call("bash_execute", { command: "touch m" })).error).toContain("read-only");
    expect((await call("bash_execute", { command: "uname" })).error).toContain("deny rule");
    expect((await call("bash_execute", { command: "echo hi" })).stdout).toBe("hi\n");
  }
  expect((await chat("touch m")).json.gaia_denied).toMatchObject([{ reason: "this run is read-only" }]);
  expect(sh("ls")).toBe("");
});
