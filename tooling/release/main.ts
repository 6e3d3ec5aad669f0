import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { withRelease } from "./changelog.ts";

// Changesets would write one changelog for each package, and users want one for the product.
const PLAN = ".changeset/plan.json";

execFileSync("changeset", ["status", "--output", PLAN], { stdio: "inherit" });
const plan = readFileSync(PLAN, "utf8");
rmSync(PLAN);
writeFileSync("CHANGELOG.md", withRelease(readFileSync("CHANGELOG.md", "utf8"), JSON.parse(plan)));
execFileSync("changeset", ["version"], { stdio: "inherit" });
execFileSync("biome", ["format", "--write", "."], { stdio: "inherit" });
