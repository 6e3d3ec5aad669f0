import { readFileSync } from "node:fs";
import { join } from "node:path";
import { machine, tempFolder } from "@gaia/test-kit";
import { expect, it } from "vitest";

/** Preloaded into the app: keeps the text of every chunk that it compiles, and the list of Node's own modules. */
const PROBE = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    require("node:fs").appendFileSync(__dirname + "/chunks", source);
  }
};
process.on("exit", () => require("node:fs").writeFileSync(__dirname + "/node", process.moduleLoadList.join()));`;

async function loadedBy(args, what = "chunks") {
  const folder = tempFolder({ "probe.cjs": PROBE });
  const { run } = await machine({ replies: () => "ok" });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "probe.cjs"))}` };
  expect(await run(args, { env })).toMatchObject({ code: 0, stderr: "" });
  return readFileSync(join(folder, what), "utf8");
}

it.for([["--help"], ["--version"], ["--completion", "bash"]])(
  "%s loads neither the agent nor the core library",
  async (args) => {
    expect((await loadedBy(args)).length).toBeLessThan(30_000);
  },
);

it("a query without MCP servers loads none of the client", async () => {
  expect(await loadedBy(["--print", "How do I list files?"])).not.toMatch(/Find tools of MCP|tools\/list/);
});

it("a look at the server, which streams nothing, does not load Node's fetch", async () => {
  const modules = await loadedBy(["--list-models"], "node");
  expect(modules).toContain("_http_client");
  expect(modules).not.toContain("undici");
});
