import * as fs from "node:fs";
import { pathFromBytes } from "@gaia/core";
import fc from "fast-check";
import { expect, inject, it } from "vitest";
import { coveredFolder } from "./folder.ts";

/** Few names, so that changes collide. They are Latin-1 strings of bytes, and one is not UTF-8. */
const NAMES = ["a", "b", "c d", "\xfc\n", ".gitignore"];
const name = fc.constantFrom(...NAMES);
const path = fc.array(name, { minLength: 1, maxLength: 3 });
const content = fc.oneof(
  fc.constantFrom("1\n", "2\n", "x\r\n", "", "*\n").map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 50 }),
);
const step = fc.record({
  act: fc.constantFrom("write", "write", "edit", "mkdir", "symlink", "hardlink", "remove", "chmod", "move"),
  path,
  other: path,
  content,
  mode: fc.constantFrom(0o600, 0o644, 0o640, 0o750, 0o755, 0o700),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

function apply(root: string, { act, path, other, content, mode }: Step) {
  const at = (parts: string[]) => Buffer.from([root, ...parts].join("/"), "latin1");
  const look = (parts: string[]) => fs.lstatSync(at(parts), { throwIfNoEntry: false });
  for (const parts of /move|hardlink/.test(act) ? [path, other] : [path]) {
    for (let depth = 1; depth < parts.length; depth++) {
      if (look(parts.slice(0, depth))?.isDirectory()) continue;
      if (look(parts.slice(0, depth))) fs.unlinkSync(at(parts.slice(0, depth)));
      fs.mkdirSync(at(parts.slice(0, depth)));
    }
  }
  const remove = (parts: string[]) => {
    if (!look(parts)?.isDirectory()) return look(parts) && fs.unlinkSync(at(parts));
    for (const child of fs.readdirSync(at(parts), "latin1")) remove([...parts, child]);
    fs.rmdirSync(at(parts));
  };
  const found = look(path);
  const related = path.every((part, index) => other[index] === part || index >= other.length);
  if (/write|mkdir|symlink|remove/.test(act)) remove(path);
  if (act === "write") fs.writeFileSync(at(path), content, { mode });
  if (act === "mkdir") fs.mkdirSync(at(path), mode | 0o700);
  if (act === "symlink") fs.symlinkSync(Buffer.from(other.join("/"), "latin1"), at(path));
  if (act === "edit" && found?.isFile()) fs.writeFileSync(at(path), content);
  if (act === "chmod" && found && !found.isSymbolicLink()) fs.chmodSync(at(path), found.isFile() ? mode : mode | 0o700);
  if (related || !found || !(act === "move" || (act === "hardlink" && found.isFile()))) return;
  remove(other);
  (act === "move" ? fs.renameSync : fs.linkSync)(at(path), at(other));
}

it.for(["scanned", "named"])("undo and redo walk a random tree through random turns that are %s", async (kind) => {
  const steps = fc.array(step, { minLength: 1, maxLength: 25, size: "max" });
  const property = fc.asyncProperty(steps, fc.array(steps, { minLength: 1, maxLength: 3 }), async (setUp, turns) => {
    const { root, tree, checkpoints, restarted } = await coveredFolder();
    for (const each of setUp) apply(root, each);
    const paths = NAMES.map((each) => ({ path: `${root}/${pathFromBytes(Buffer.from(each, "latin1"))}`, tree: true }));
    const footprint = kind === "named" ? { paths, unknown: [], otherEffects: [] } : undefined;
    const history = new Map<string, Record<"before" | "after", object>>();
    for (const [index, turn] of turns.entries()) {
      const before = tree();
      const record = checkpoints.turn(String(index));
      for (const call of [turn.slice(0, 5), turn.slice(5)]) {
        const saved = await record.save({ footprint });
        expect(saved.notUndoable).toBeUndefined();
        for (const each of call) apply(root, each);
        await saved.finish();
      }
      await record.end();
      history.set(String(index), { before, after: tree() });
    }
    for (const [move, side, end] of [
      ["undo", "before", "0"],
      ["redo", "after", String(turns.length - 1)],
    ] as const) {
      for (let report = await restarted()[move](); report; report = await restarted()[move]()) {
        expect(report).toMatchObject({ leftAlone: [], notCovered: [] });
        expect(tree()).toEqual(history.get(report.label)?.[side]);
      }
      expect(tree()).toEqual(history.get(end)?.[side]);
    }
  });
  const numRuns = Number(process.env.GAIA_PROPERTY_RUNS ?? (inject("workspace") ? 3 : 30));
  await fc.assert(property, { seed: 20_260_601, numRuns, endOnFailure: true });
});
