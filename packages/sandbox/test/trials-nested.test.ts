import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { needs } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { needsOverlays } from "./setup.ts";

needsOverlays();

const NOBODY = 65534;
const ENTRY = fileURLToPath(new URL("../src/index.ts", import.meta.url));
const SETUP = `mkdir -p /var/tmp/project/{sub,shut}; cd /var/tmp/project
  echo a > sub/a; echo made-up | tee .env > shut/.env; chmod 600 shut`;
const PROGRAM = `
  const { openTrials } = await import(${JSON.stringify(ENTRY)});
  const trials = await openTrials({ root: "/var/tmp/project" });
  const run = (command) => trials.run(command, { timeoutMs: 30000 });
  const edit = await run("chmod 700 shut; cat .env shut/.env <(echo piped); rm sub/a");
  const runaway = await run("for i in {1..300}; do sleep 20 & done; wait");
  console.log(JSON.stringify({ edit, runaway }));`;

it("works for an ordinary user inside another bubblewrap sandbox", (context) => {
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  needs(
    context,
    spawnSync(process.execPath, ["-e", `fs.statSync(process.argv[1])`, ENTRY], user).status === 0,
    "the checkout is closed to other users",
  );
  const fence = "--unshare-all --die-with-parent --ro-bind / / --dev /dev --proc /proc --tmpfs /var/tmp".split(" ");
  const node = [process.execPath, "--import", "tsx", "--conditions=@gaia/source", "--input-type=module", "-e", PROGRAM];
  const { stdout, stderr } = spawnSync("bwrap", [...fence, "bash", "-c", `(${SETUP}); exec "$@"`, "bash", ...node], {
    ...user,
    env: { PATH: process.env.PATH, HOME: "/var/tmp", TMPDIR: "/var/tmp" },
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toMatchObject({
    edit: { stdout: "piped\n", changes: [{ path: "sub/a", change: "deleted" }] },
    runaway: { exitCode: 137 },
  });
});
