import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { McpClient } from "./clients.ts";
import { medians, type Row, ratio, timed, withMemoryProbe } from "./measure.ts";
import { CLI, ScratchProject } from "./scratch-project.ts";

const ROUNDS = 31;
const TOOLS = 17;
const ANSWER = "ls -l lists them.";
const QUERY = [CLI, "--print", "How do I list files?"];

/** Whole runs of the built CLI against bare Node, and the memory and the request of a query. */
export function benchStartUp(): Promise<Row[]> {
  return ScratchProject.use(
    () => ANSWER,
    async (project) => {
      const node = process.execPath;
      const query = async (): Promise<void> => assert.equal((await project.run([node, ...QUERY])).trim(), ANSWER);
      const listTools = async (): Promise<number> => {
        const start = performance.now();
        const client = await McpClient.connect(project.start([node, CLI, "--mcp"]));
        assert.equal((await client.toolNames()).length, TOOLS);
        const time = performance.now() - start;
        await client.close();
        return time;
      };
      project.write("empty.cjs", "");
      // clipboard_copy is offered only where there is a program for it. This one is never run.
      writeFileSync(join(project.home, "pbcopy"), "", { mode: 0o755 });
      project.env.PATH += delimiter + project.home;
      const times = await medians(ROUNDS, {
        bare: () => timed(() => project.run([node, "empty.cjs"])),
        help: () => timed(async () => assert.match(await project.run([node, CLI, "--help"]), /--print/)),
        query: () => timed(query),
        mcp: listTools,
      });

      const probe = withMemoryProbe(project, ...QUERY);
      const { peak } = await medians(5, {
        peak: () => project.run(probe.argv, probe.env).then(() => probe.read().peak),
      });
      const [request] = project.lemonade.chats;
      assert.equal(request?.tools?.length, TOOLS, "Not every tool was offered: is bash or git missing?");
      return [
        ratio("`--help` / bare Node", times.help, times.bare, 1.36),
        ratio("One `--print` query / bare Node", times.query, times.bare, 3.5),
        { measure: "Peak memory of that query", value: peak, target: 90, unit: "MB" },
        { measure: "First request, all tools offered", value: request.bytes, target: 6500, unit: "bytes" },
        ratio("MCP start to tools/list / bare Node", times.mcp, times.bare, 4),
      ];
    },
  );
}
