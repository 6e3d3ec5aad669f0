import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import type { TestContext } from "vitest";

/** Skips the test with the reason on a user's machine, and fails it in CI, where nothing may be missing. */
export function needs(context: Pick<TestContext, "skip">, met: boolean, reason: string): void {
  if (met) return;
  if (process.env.CI) throw new Error(`${reason}; .ci/run must provide it.`);
  context.skip(reason);
}

/** As `needs`, for programs on the PATH. `bwrap` must also be able to run. */
export function needsPrograms(context: Pick<TestContext, "skip">, ...programs: string[]): void {
  for (const program of programs) {
    needs(context, spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0, `${program} is not installed`);
    if (program !== "bwrap") continue;
    const works = spawnSync("bwrap", ["--ro-bind", "/", "/", "--unshare-all", "true"]).status === 0;
    needs(context, works, "bubblewrap cannot create namespaces here");
  }
}

/** The host's live processes whose command line holds `marker`, such as an odd number given to `sleep`. */
export function processesMatching(marker: string): string[] {
  return commandLines().filter((line) => line.includes(marker));
}

/** A slim Linux has no `ps`, so there they come from /proc, where a zombie's is empty. */
function commandLines(): string[] {
  if (process.platform !== "linux") {
    const listing = execFileSync("ps", ["-A", "-ww", "-o", "stat=,args="], { encoding: "utf8" });
    return [...listing.matchAll(/^ *[^Z\s]\S* +(.*)$/gm)].map(([, command = ""]) => command);
  }
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim();
      } catch {
        // It has just ended.
        return [];
      }
    });
}
