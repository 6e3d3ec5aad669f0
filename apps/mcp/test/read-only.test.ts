import { APPS, machine } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { CLIENTS, connectClient } from "./clients.ts";

it.for(CLIENTS)("--read-only lists only tools that read, and refuses a change, as --deny does: $name", async (kind) => {
  const { sh, ...host } = await machine();
  const { tools, call } = await connectClient(kind, [APPS.mcp, "--read-only", "--deny", "uname"], host);
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  const fails = async (name, input) => (await call(name, input)).isError;
  expect(await fails("file_write", { path: "m", content: "x" })).toBe(true);
  const failures = [];
  for (const command of ["touch m", "uname", "df"]) failures.push(await fails("bash_execute", { command }));
  expect([failures, sh("ls")]).toEqual([[true, true, false], ""]);
});
