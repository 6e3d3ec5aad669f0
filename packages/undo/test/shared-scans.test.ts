import { intercepted } from "@gaia/test-kit";
import { expect, it, onTestFinished, vi } from "vitest";
import { BatchLock } from "../src/batch-lock.ts";
import { OpenCalls } from "../src/open-calls.ts";
import { coveredFolder } from "./folder.ts";

/** Agents that share scans. `listed` is called, and awaited, each time that a scan has listed the top folder. */
async function sharingAgents(script: string) {
  const folder = await coveredFolder(script);
  const { workspace, root, restarted } = folder;
  const listed = vi.fn();
  const listMany = async (paths, options) => {
    const listings = await workspace.unconfined.listMany(paths, options);
    if (paths.includes(root)) await listed();
    return listings;
  };
  const unconfined = intercepted(workspace.unconfined, (send) => send(), { listMany });
  const options = { workspace: intercepted(workspace, (send) => send(), { unconfined }) };
  const first = restarted(options);
  const [a, b, c] = Array.from({ length: 3 }, () => restarted({ ...options, shareScansWith: first }));
  const run = vi.spyOn(BatchLock.prototype, "run");
  onTestFinished(() => run.mockRestore());

  /** Makes the requests in order while another agent's scan is held up, so that they wait together. */
  const together = async (...requests: (() => Promise<unknown>)[]) => {
    const results: Promise<unknown>[] = [];
    listed.mockImplementationOnce(async () => {
      for (const request of requests) {
        run.mockClear();
        results.push(request().catch((error) => error));
        await vi.waitUntil(() => run.mock.calls.length > 0, { interval: 1, timeout: 30_000 });
      }
      listed.mockClear();
    });
    await first.forecast({});
    return Promise.all(results);
  };
  return { ...folder, a, b, c, listed, together };
}

it("calls that wait together share one scan before and one after, and are all taken back", async () => {
  const { a, b, listed, together, sh, tree, checkpoints } = await sharingAgents("echo a > a; echo b > b");
  const before = tree();
  await together(...[a, b].map((agent) => () => agent.begin("work")));
  expect(listed).toHaveBeenCalledTimes(1);
  sh("echo A > a; rm b; touch new");
  await together(...[a, b].map((agent) => () => agent.end()));
  expect(listed).toHaveBeenCalledTimes(1);
  while (await checkpoints.undo());
  expect(tree()).toEqual(before);
});

it("a call does not use a scan that began before it was requested", async () => {
  const { a, together, sh } = await sharingAgents("echo a > a");
  await together(() => {
    sh("echo mine > mine");
    return a.begin("work");
  });
  sh("echo A > a");
  expect((await a.end())?.changed).toEqual(["a"]);
});

it("a call does not use a scan from before an undo", async () => {
  const { a, b, c, together, sh, turn } = await sharingAgents("echo a > a");
  await turn("echo A > a");
  await together(
    () => a.forecast({}),
    () => b.undo(),
    () => c.begin("next"),
  );
  sh("touch b");
  expect([(await c.end())?.changed, sh("cat a")]).toEqual([["b"], "a\n"]);
});

it("a call does not use a scan that skipped a folder which it had saved", async () => {
  const { a, b, together, sh } = await sharingAgents("echo deps/ > .gitignore; mkdir deps; echo 1 > deps/kept");
  await a.begin("saves the folder");
  sh("touch deps/{1..600}");
  await b.begin("skips the folder");
  sh("rm deps/kept");
  const [, changes] = await together(
    () => b.end(),
    () => a.end(),
  );
  expect(changes).toMatchObject({ changed: expect.arrayContaining(["deps/kept"]) });
});

it("a call does not use a scan that is older than a recorded change", async () => {
  const { a, b, c, listed, together, naming, sh } = await sharingAgents("echo 1 > a");
  const named = await b.turn("names its file").save({ footprint: naming(["a"]) });
  await c.begin("changes nothing");
  const [, , changes] = await together(
    () => {
      listed.mockImplementationOnce(() => sh("echo 22 > a"));
      return a.forecast({});
    },
    () => named.finish(),
    () => c.end(),
  );
  expect(changes).toMatchObject({ changed: [] });
});

it("a call that is cancelled while it waits leaves the lock free", async () => {
  const { a, b, listed, together, turn } = await sharingAgents("echo a > a");
  const cancel = new AbortController();
  const [, cancelled] = await together(
    () => {
      listed.mockImplementationOnce(() => cancel.abort());
      return a.forecast({});
    },
    () => b.begin("cancelled", cancel.signal),
  );
  expect(cancelled).toBe(cancel.signal.reason);
  expect((await turn("echo A > a"))?.changed).toEqual(["a"]);
});

it("what a call creates between a shared scan and the next call's start is taken back", async () => {
  const { a, b, together, sh, tree, checkpoints } = await sharingAgents("echo a > a");
  const before = tree();
  const { open } = OpenCalls.prototype;
  const opened = vi.spyOn(OpenCalls.prototype, "open");
  onTestFinished(() => opened.mockRestore());
  opened.mockImplementationOnce(open).mockImplementationOnce(function (this: OpenCalls, ...args) {
    // The first call is running by now. The pause makes its files older than the second call.
    sh("touch new; echo A > draft; mv draft a; sleep 0.05");
    return open.apply(this, args);
  });
  await together(...[a, b].map((agent) => () => agent.begin("work")));
  await b.end();
  await a.end();
  while (await checkpoints.undo());
  expect(tree()).toEqual(before);
});
