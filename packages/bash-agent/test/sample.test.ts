import { statSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { writeSample } from "../src/checks/sample.ts";

const taskAbout = (name) => ({ words: `copy a folder's logs into ${name}`, named: [{ name, kind: "directory" }] });

describe("the sample files for a script", () => {
  it.for([
    ["out dir", " "],
    ["out_dir", "_"],
    ["others", " "],
  ])("give the script folders that exist, when the request names the folder %j", async ([name, space]) => {
    const root = tempFolder();
    const sample = await writeSample(taskAbout(name), root, space);
    const args = sample.argumentsFor([
      { name: "src", role: "folder", required: true },
      { name: "dest", role: "destination", required: true },
    ]);
    expect(args.map((arg) => statSync(join(root, arg)).isDirectory())).toEqual([true, true]);
  });
});
