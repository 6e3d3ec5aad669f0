import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openTrials } from "@gaia/sandbox";

const TIMEOUT_MS = 5000;
/** The last two are what dpkg gives to a package's scripts. */
const INPUTS = ["", "--help", "notes.txt", "configure", "purge"];

export interface Behaviour {
  /** Inputs on which the old script does the same each time, and how many of those end with 0. */
  compared: number;
  succeeded: number;
  /** One line for each input on which the new script differs. */
  differences: string[];
}

/** Runs both versions from the same path, in bubblewrap with no network, and compares all that can be seen of them. */
export async function compareBehaviour(folder: string, before: Buffer, after: Buffer): Promise<Behaviour> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "work"), { recursive: true });
  writeFileSync(join(folder, "before"), before, { mode: 0o755 });
  writeFileSync(join(folder, "after"), after, { mode: 0o755 });
  writeFileSync(join(folder, "work/notes.txt"), "one\ntwo words\n");
  const trials = await openTrials({ root: folder });
  const observe = async (version: string, input: string): Promise<Record<string, unknown>> => {
    const command = `cp ../${version} ../script && ../script ${input} </dev/null`;
    const { stdout, stderr, exitCode, timedOut, changes } = await trials.run(command, {
      cwd: "work",
      timeoutMs: TIMEOUT_MS,
    });
    const files = changes.filter(({ path }) => path !== "script").map(({ path, after: hash }) => `${path} ${hash}`);
    // A fix may add lines, which moves the numbers in the shell's messages.
    return { stdout, stderr: stderr.replace(/: (line )?\d+: /g, ": "), exitCode, timedOut, files };
  };
  const differing = (a: Record<string, unknown>, b: Record<string, unknown>): string[] =>
    Object.keys(a).filter((key) => JSON.stringify(a[key]) !== JSON.stringify(b[key]));

  const behaviour: Behaviour = { compared: 0, succeeded: 0, differences: [] };
  for (const input of INPUTS) {
    const old = await observe("before", input);
    if (old.timedOut) break;
    const made = await observe("after", input);
    const keys = differing(old, made);
    if (keys.length > 0 && differing(old, await observe("before", input)).length > 0) continue;
    behaviour.compared += 1;
    if (old.exitCode === 0) behaviour.succeeded += 1;
    const show = (value: unknown): string => JSON.stringify(value).slice(-160);
    behaviour.differences.push(
      ...keys.map((key) => `with "${input}", ${key} ${show(old[key])} became ${show(made[key])}`),
    );
  }
  return behaviour;
}
