import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { McpClient } from "./clients.ts";
import { medians, probed, type Row, ratio, timed } from "./measure.ts";
import { CLI, Site } from "./site.ts";

const ROUNDS = 31;
const TOOLS = 17;
const ANSWER = "ls -l lists them.";
const QUERY = [CLI, "--print", "How do I list files?"];

/** Whole runs of the built CLI against bare Node, and the memory and the request of a query. */
export function benchStartUp(): Promise<Row[]> {
  return Site.use(
    () => ANSWER,
    async (site) => {
      const node = process.execPath;
      const query = async (env?: NodeJS.ProcessEnv): Promise<void> =>
        assert.equal((await site.run([node, ...QUERY], env)).trim(), ANSWER);
      const listTools = async (): Promise<number> => {
        const start = performance.now();
        const client = await McpClient.connect(site.start([node, CLI, "--mcp"]));
        assert.equal((await client.toolNames()).length, TOOLS);
        const time = performance.now() - start;
        await client.close();
        return time;
      };
      site.write("empty.cjs", "");
      // clipboard_copy is offered only where there is a program for it. This one is never run.
      writeFileSync(join(site.home, "pbcopy"), "", { mode: 0o755 });
      site.env.PATH += delimiter + site.home;
      const times = await medians(ROUNDS, {
        bare: () => timed(() => site.run([node, "empty.cjs"])),
        help: () => timed(async () => assert.match(await site.run([node, CLI, "--help"]), /--print/)),
        query: () => timed(query),
        uncached: () => timed(() => query({ NODE_DISABLE_COMPILE_CACHE: "1" })),
        mcp: listTools,
      });

      const probe = probed(site, ...QUERY);
      const { peak } = await medians(5, { peak: () => site.run(probe.argv, probe.env).then(() => probe.read().peak) });
      const [request] = site.lemonade.chats;
      assert.equal(request?.tools?.length, TOOLS, "Not every tool was offered: is bash or git missing?");
      return [
        ratio("`--help` / bare Node", times.help, times.bare, 1.36),
        ratio("One `--print` query / bare Node", times.query, times.bare, 3.5),
        ratio("The same with no compile cache / bare Node", times.uncached, times.bare),
        { measure: "Peak memory of that query", value: peak, target: 90, unit: "MB" },
        { measure: "First request, all tools offered", value: request.bytes, target: 6500, unit: "bytes" },
        ratio("MCP start to tools/list / bare Node", times.mcp, times.bare, 4),
      ];
    },
  );
}
