// Writes a megabyte over a plain, a hard-linked and a missing file in a folder, and prints what came of it.
import { linkSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { ToolRegistry } from "@gaia/core";
import { fsTools } from "../src/index.ts";

process.chdir(process.argv[2]);
writeFileSync("plain", "old plain");
writeFileSync("linked", "old linked");
linkSync("linked", "twin");

const registry = new ToolRegistry({ tools: fsTools() });
const errors = [];
for (const path of ["plain", "linked", "new"]) {
  const { data } = await registry.call("file_write", { path, content: "x".repeat(2 ** 20) }, { approved: true });
  errors.push(data.error);
}
const files = Object.fromEntries(readdirSync(".").map((name) => [name, readFileSync(name, "utf8")]));
console.log(JSON.stringify({ errors, files }));
