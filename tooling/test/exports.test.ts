import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import promised from "./exports.json" with { type: "json" };

// A name in exports.json is never removed, and one is added only if we will support it for good.
it.for(Object.entries(promised))("%s exports what it has promised, and no more", async ([specifier, names]) => {
  expect(Object.keys(await import(specifier)).sort()).toEqual(names);
});

it("has a list for every library", () => {
  const libraries = readdirSync(new URL("../../packages", import.meta.url)).map((folder) => `@gaia/${folder}`);
  expect(Object.keys(promised)).toEqual(expect.arrayContaining(libraries));
});
