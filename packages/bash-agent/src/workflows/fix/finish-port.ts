import { decodeText, fallBackTo, printable, ReadPolicy, readBytes, type Turn } from "@gaia/core";
import { basename, dirname, join } from "@gaia/core/path";
import { MAX_SCRIPT_BYTES, type Repair } from "@gaia/tools-bash";
import { showProgress } from "../steps.ts";
import { compareShells } from "./compare-shells.ts";
import type { FixedScript } from "./report.ts";
import type { SampleFolder } from "./sample-folder.ts";

const MAX_SOURCED = 20;
/** Captures the end of a sourced path, after any expansion that stands for the script's folder. */
const SOURCED = /(?:^|[\s;&|])(?:source|\.)[ \t]+[^\n;&|]*?((?:[\w-][\w.-]*\/)*[\w-][\w.-]*)["']?[ \t]*(?=$|[;&|#])/gm;

/**
 * Compares the script under bash and sh, and changes its shebang to sh if it behaves the same. Returns sentences for
 * the report. `pending` holds the unsaved content of the run's other scripts.
 */
export async function finishPort(
  turn: Turn,
  samples: SampleFolder,
  script: Omit<FixedScript, "result">,
  repair: Repair,
  pending: ReadonlyMap<string, Buffer>,
): Promise<string[]> {
  const keeps = (why: string): string => {
    script.needsBash = true;
    return `It is not ready for sh, and keeps its shebang: ${why}.`;
  };
  const bashOnly = repair.bashOnly();
  const text = decodeText(script.before).replaceAll("\r\n", "\n");
  if (bashOnly) return [`${keeps(bashOnly)} Nothing was compared, as sh cannot run it yet.`];
  const namesSh = /^#!.*\b(da)?sh\b/.test(text);
  if (namesSh && repair.text === text) return [];
  if (!namesSh) await repair.usePrintf();

  showProgress(turn, "Comparing the shells on", script.name, 0, 1);
  const name = basename(script.path);
  const sourced = await readSourcedFiles(turn, script.realPath, text);
  const old = new Map<string, string | Buffer>(sourced.map(({ name, bytes }) => [name, bytes]));
  const made = new Map<string, string | Buffer>(
    sourced.map(({ name, path, bytes }) => [name, pending.get(path) ?? bytes]),
  );
  const { differs, notes } = await compareShells(samples, name, old.set(name, text), made.set(name, repair.text));
  const { target } = turn.tools.workspace;
  if (target) notes.push(`Scripts are compared on this machine, not on ${target}.`);
  const names = [...new Set([...text.matchAll(SOURCED)].map(([, path = ""]) => printable(path)))];
  if (names.length > 0) notes.push(`What it sources must be POSIX too: ${names.join(", ")}.`);
  const refusal = differs ? "it acts differently there" : await repair.useSh();
  return refusal ? [...notes, keeps(refusal.replace("its fix", "the new one"))] : notes;
}

/** The files below the script's folder that it sources, except private ones. */
async function readSourcedFiles(
  { tools }: Turn,
  script: string,
  text: string,
): Promise<{ name: string; path: string; bytes: Buffer }[]> {
  const { workspace } = tools;
  const policy = await ReadPolicy.open(workspace);
  const tails = [...text.matchAll(SOURCED)].flatMap(([, path = ""]) => [path, path.replace(/^[^/]*\//, "")]);
  const found = [...new Set(tails)].slice(0, MAX_SOURCED).map(async (name) => {
    const path = join(dirname(script), name);
    if ((await workspace.stat(path).catch(fallBackTo(undefined)))?.kind !== "file" || (await policy.restriction(path)))
      return [];
    return [{ name, path, bytes: (await readBytes(workspace, path, MAX_SCRIPT_BYTES)).bytes }];
  });
  return (await Promise.all(found)).flat();
}
