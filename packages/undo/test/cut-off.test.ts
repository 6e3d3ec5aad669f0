import type { FileOperation, Workspace } from "@gaia/core";
import { expect, inject, it } from "vitest";
import { coveredFolder } from "./folder.ts";

const SET_UP = `mkdir -p d/e ro; echo a > a; seq 50 > long; echo s > short; echo f > d/e/f; echo r > ro/r; ln -s a link
  echo k > kind; chmod 400 ro/r; chmod 555 ro`;
const TURN = `rm -r d link a kind; echo x > long; seq 99 > short; mkdir -p n kind; touch n/1 kind/2; ln -s n d
  chmod u+w ro ro/r; echo R > ro/r; chmod 500 ro`;

/** The real files, until `budget` operations have been done. The next write gets half way, and then all is over. */
function dyingAfter(workspace: Workspace, budget: number): Workspace {
  const real = workspace.unconfined;
  const apply = async (groups: FileOperation[][]) => {
    const results = [];
    for (const group of groups) {
      const [done, next] = [group.slice(0, budget), group[budget]];
      budget -= done.length;
      results.push(...(await real.apply([done])));
      if (!next) continue;
      if (next.op === "create") await real.apply([[{ op: "create", path: next.path, content: Buffer.alloc(0) }]]);
      if (next.op === "overwrite") {
        const old = Buffer.from((await real.inspect(next.path, 1000)).bytes ?? []);
        const half = next.content.subarray(0, next.content.length / 2);
        await real.apply([[{ ...next, content: Buffer.concat([half, old.subarray(half.length)]) }]]);
      }
      throw new Error("killed");
    }
    return results;
  };
  const forward = <Target extends object>(target: Target, own: object): Target =>
    new Proxy(target, {
      get(_, name) {
        const value = Reflect.get(name in own ? own : target, name);
        return typeof value === "function" ? value.bind(target) : value;
      },
    });
  return forward(workspace, { unconfined: forward(real, { apply }) });
}

it.for(["undo", "redo"] as const)("%s is finished by the next one, wherever it was cut off", async (move) => {
  const { turn, tree, workspace, restarted } = await coveredFolder(SET_UP);
  await turn("touch older");
  const before = tree();
  await turn(TURN);
  const [back, wanted] = move === "undo" ? (["redo", before] as const) : (["undo", tree()] as const);
  if (move === "redo") await restarted().undo();
  let cuts = 0;
  for (; ; cuts += inject("workspace") ? 3 : 1) {
    const dying = restarted({ workspace: dyingAfter(workspace, cuts) });
    if (await dying[move]().catch(() => undefined)) break;
    expect(await restarted()[move]()).toMatchObject({ label: expect.stringContaining("rm -r"), leftAlone: [] });
    expect(tree()).toEqual(wanted);
    expect((await restarted()[back]())?.leftAlone).toEqual([]);
  }
  expect(cuts).toBeGreaterThan(12);
  expect(tree()).toEqual(wanted);
});

it("an undo that was cut off is finished before the next call, and spares what the user wrote meanwhile", async () => {
  const { turn, sh, workspace, restarted } = await coveredFolder("echo a > a; echo b > b; echo c > c");
  await turn("rm a; echo B > b; echo C > c");
  await expect(restarted({ workspace: dyingAfter(workspace, 1) }).undo()).rejects.toThrow("Run it again to finish");
  sh("echo mine > c");
  const notices: string[] = [];
  await restarted({ onNotice: (message) => notices.push(message) }).recover();
  expect(notices).toEqual([expect.stringMatching(/was cut off.*Restored: a, b\nLeft alone: c/s)]);
  expect(sh("ls -A; cat a b c")).toBe("a\nb\nc\na\nb\nmine\n");
});
