import { readFileSync } from "node:fs";
import { join } from "node:path";
import { machine, tempFolder } from "@gaia/test-kit";
import { expect, it } from "vitest";

/** Preloaded into the app: keeps the text of every chunk that it compiles. */
const PROBE = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    require("node:fs").appendFileSync(__dirname + "/loaded", source);
  }
};`;

async function codeLoadedBy(args) {
  const folder = tempFolder({ "probe.cjs": PROBE });
  const { run } = await machine({ replies: () => "ok" });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "probe.cjs"))}` };
  expect(await run(args, { env })).toMatchObject({ code: 0, stderr: "" });
  return readFileSync(join(folder, "loaded"), "utf8");
}

it.for([["--help"], ["--version"], ["--completion", "bash"]])(
  "%s loads neither the agent nor the core library",
  async (args) => {
    expect((await codeLoadedBy(args)).length).toBeLessThan(30_000);
  },
);

it("a query without MCP servers loads none of the client", async () => {
  expect(await codeLoadedBy(["--print", "How do I list files?"])).not.toMatch(/Find tools of MCP|tools\/list/);
});

it("a query loads OpenAI's chat API and none of its others", async () => {
  const code = await codeLoadedBy(["--print", "How do I list files?"]);
  const routes = ["/chat/completions", "/vector_stores", "/audio/speech", "/fine_tuning"];
  expect(routes.filter((route) => code.includes(route))).toEqual(["/chat/completions"]);
});
