import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { ScratchProject, succeeded } from "../../bench/scratch-project.ts";

/** This succeeds only if node-pty was installed, since the fallback shell has no terminal. */
const COMMAND = ': </dev/tty && echo "has a terminal"';

/** Takes an installed app through one turn with a command, as an editor would. */
export function tryAcp(program: string, ...args: string[]): Promise<void> {
  const replies = [{ calls: [{ name: "bash_execute", arguments: { command: COMMAND } }] }, "All is well."];
  return ScratchProject.use(replies, async (project) => {
    const child = project.start([program, ...args, "--yes"]);
    const ended = succeeded(child);
    child.stderr.pipe(process.stderr);
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const request = async (method: string, params: object): Promise<Record<string, unknown>> => {
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
      for (;;) {
        const line = await lines.next();
        assert(!line.done, `The app exited without answering ${method}.`);
        const { id, result, error } = JSON.parse(line.value);
        assert.ifError(error);
        if (id === method) return result;
      }
    };
    await request("initialize", { protocolVersion: 1 });
    const { sessionId } = await request("session/new", { cwd: project.root, mcpServers: [] });
    const prompt = [{ type: "text", text: "Try things." }];
    assert.deepEqual(await request("session/prompt", { sessionId, prompt }), { stopReason: "end_turn" });
    assert.equal(project.lemonade.chats.at(-1)?.messages.at(-1)?.content, "has a terminal");
    child.stdin.end();
    assert(await ended, "The app exited with an error when its stdin was closed.");
  });
}
