import * as fs from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { coveredFolder } from "./folder.ts";

/** Few names, so that changes collide. They are Latin-1 strings of bytes, and one is not UTF-8. */
const name = fc.constantFrom("a", "b", "c d", "\xfc\n", ".gitattributes");
const path = fc.array(name, { minLength: 1, maxLength: 3 });
const content = fc.oneof(
  fc.constantFrom("1\n", "2\n", "x\r\n", "", "* text eol=crlf ident\n").map((text) => Buffer.from(text)),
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

it("undo restores a random tree after random turns, one turn at a time", async () => {
  const steps = fc.array(step, { minLength: 1, maxLength: 25, size: "max" });
  const property = fc.asyncProperty(steps, fc.array(steps, { minLength: 1, maxLength: 3 }), async (setUp, turns) => {
    const { root, tree, checkpoints, restarted } = coveredFolder();
    for (const each of setUp) apply(root, each);
    const history = [];
    for (const turn of turns) {
      const before = tree();
      expect(await checkpoints.begin("random")).toEqual({ covered: true, skipped: [] });
      for (const each of turn) apply(root, each);
      if ((await checkpoints.end())?.changed.length) history.push(before);
      else expect(tree()).toEqual(before);
    }
    for (const before of history.reverse()) {
      expect(await restarted().undo()).toMatchObject({ leftAlone: [], notCovered: [] });
      expect(tree()).toEqual(before);
    }
    expect(await checkpoints.undo()).toBeUndefined();
  });
  await fc.assert(property, { seed: 20_260_601, numRuns: Number(process.env.GAIA_PROPERTY_RUNS ?? 40) });
});
