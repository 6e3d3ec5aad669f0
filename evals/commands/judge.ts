import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runInTask } from "../tasks/task-sandbox.ts";
import { FOLDER, type Request } from "./request.ts";

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
/** A line for each path with its type, mode and link, and one for each file's content. */
const STATE = String.raw`find . -mindepth 1 -printf '%y %m %l ./%P\n'; find . -type f -exec md5sum {} +`;

/** Does some work in a fresh copy of the requests' folder. */
export async function inFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  return inEmptyFolder(async (folder) => {
    const { ok, complaint } = await runInTask(folder, `umask 022\n${FOLDER}`);
    if (!ok) throw new Error(`The folder could not be set up: ${complaint}`);
    return work(folder);
  });
}

/** Runs a command in bubblewrap, with no network, in a fresh folder. Gives why it is wrong, or undefined if it is right. */
export async function judge(request: Request, command: string): Promise<string | undefined> {
  const { shows = [], hides = [], after = "true", changes } = request;
  // A sandbox has no sudo, and asking for it is no mistake.
  const run = `sudo() { "$@"; }\n${command}`;
  const script = String.raw`umask 022; ${FOLDER}
    set +e
    ${STATE}; printf '\0'
    timeout -k 1 20 bash -c ${quoted(run)} < /dev/null 2> /dev/null | head -c 10000 | tr -d '\0'; printf '\0'
    ${STATE}; printf '\0'
    if (${after}) > /dev/null 2>&1; then printf held; fi`;
  const { stdout, complaint } = await inEmptyFolder((folder) => runInTask(folder, script));
  const [before = "", output, now = "", verdict] = stdout.split("\0");
  if (output === undefined) throw new Error(`The folder could not be set up: ${complaint}`);

  const [was, is] = [before.split("\n"), now.split("\n")];
  const stray = [...was.filter((line) => !is.includes(line)), ...is.filter((line) => !was.includes(line))]
    .map((line) => line.slice(line.lastIndexOf(" ./") + " ./".length))
    .find((path) => !changes?.test(path));
  if (stray !== undefined) return `it changed ${stray}`;
  if (verdict !== "held") return "the folder is not as asked";
  const right = shows.every((pattern) => pattern.test(output)) && !hides.some((pattern) => pattern.test(output));
  return right ? undefined : `it printed ${JSON.stringify(output.slice(0, 120))}`;
}

async function inEmptyFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), "gaia-commands-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
