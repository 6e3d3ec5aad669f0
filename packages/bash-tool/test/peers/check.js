// Runs the type check and the tests against other versions of the peers. The newest declare Node 22, so the
// workspace cannot hold them; they are installed in a temporary folder, which needs the registry.
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const SETS = [
  { peers: { ai: "7.1.5", "@vercel/sandbox": "5.0.0", "just-bash": "3.6.0" }, tests: "." },
  // This just-bash cannot be stopped and garbles bytes in its pipes, so the contract suite does not hold on it.
  {
    peers: { ai: "6.0.0", "@vercel/sandbox": "2.0.0", "just-bash": "2.9.5" },
    tests: "^(?!.*(busy loop|on just-bash, ))",
  },
];
const here = fileURLToPath(new URL(".", import.meta.url));
const repository = join(here, "../../../..");
const bin = (name) => join(repository, "node_modules/.bin", name);

for (const { peers, tests } of SETS) {
  console.log("Checking with", peers);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "gaia-peers-")));
  try {
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { ...peers, zod: "4.6.7" } }));
    const flags = [
      "--ignore-scripts",
      "--omit=optional",
      "--engine-strict=false",
      "--prefer-offline",
      "--no-audit",
      "--loglevel=error",
    ];
    execFileSync("npm", ["install", ...flags], { cwd: folder, stdio: "inherit" });
    checkTypes(folder, Object.keys(peers));
    const env = { ...process.env, PEERS_FOLDER: folder };
    const args = ["run", "--config", join(here, "vitest.config.ts"), "--testNamePattern", tests];
    execFileSync(bin("vitest"), args, { cwd: repository, env, stdio: "inherit" });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function checkTypes(folder, names) {
  const installed = (name) => join(folder, "node_modules", name);
  const compilerOptions = {
    typeRoots: [join(repository, "node_modules/@types")],
    paths: Object.fromEntries(names.map((name) => [name, [join(installed(name), "dist/index.d.ts")]])),
  };
  const config = join(folder, "tsconfig.json");
  writeFileSync(config, JSON.stringify({ extends: join(here, "../types/tsconfig.json"), compilerOptions }));
  execFileSync(bin("tsc"), ["-p", config], { stdio: "inherit" });
  const used = execFileSync(bin("tsc"), ["-p", config, "--listFilesOnly"], { encoding: "utf8" });
  const missed = names.filter((name) => !used.includes(`${installed(name)}/`));
  if (missed.length > 0) throw new Error(`tsc did not use the installed ${missed.join(", ")}.`);
}
