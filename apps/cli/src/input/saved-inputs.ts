import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import type { BashAgent, Config } from "@gaia/bash-agent";
import type { SessionStore } from "@gaia/core";
import { describeError, ReadPolicy } from "@gaia/core";
import { join } from "@gaia/core/path";

const RETENTION_MS = 7 * 24 * 3600 * 1000;

interface AgentAndConfig {
  agent: BashAgent;
  config: Config;
}

/**
 * Saves piped input where the model may read it without approval. It is kept in the data folder for a week, so that a
 * resumed session still finds it. It is kept for this run only under `--no-session`, if the data folder cannot be
 * written, or if the workspace is a sandbox or another machine, which cannot see that folder.
 */
export async function saveInput(
  input: Buffer,
  started: AgentAndConfig & { store: SessionStore },
  warn: (message: string) => void,
): Promise<string> {
  const { agent } = started;
  const { workspace } = agent.tools;
  const name = `${namePrefix(agent)}${Date.now()}-${process.pid}.txt`;
  const saveIn = async (folder: string): Promise<string> => {
    const path = join(folder, name);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await removeOld(folder);
    await writeFile(path, input, { mode: 0o600, flag: "wx" }).catch(async (error: unknown) => {
      await rm(path, { force: true }).catch(() => {});
      throw error;
    });
    await allowReading(agent, path);
    return path;
  };
  if (!workspace.confined && !workspace.target && !started.store.readOnly) {
    const folder = inputsFolder(started);
    try {
      return await saveIn(folder);
    } catch (error) {
      warn(`Cannot save the piped input in ${folder}: ${describeError(error)}. It is kept for this run only.`);
    }
  }
  try {
    const folder = await workspace.scratch();
    if (!workspace.target) return await saveIn(folder);
    await workspace.write(`${folder}/${name}`, input);
    await allowReading(agent, `${folder}/${name}`);
    return `${folder}/${name}`;
  } catch (error) {
    throw new Error(
      `The piped input is binary or too large for a message, and could not be saved in the temporary folder: ${describeError(error)}.`,
    );
  }
}

/** Lets the model of a resumed session read the input that was piped into that session, and no other. */
export async function allowEarlierInputs(started: AgentAndConfig): Promise<void> {
  if (started.agent.tools.workspace.target) return;
  const folder = inputsFolder(started);
  for (const name of await readdir(folder).catch(() => [])) {
    if (name.startsWith(namePrefix(started.agent))) await allowReading(started.agent, join(folder, name));
  }
}

function inputsFolder({ config }: AgentAndConfig): string {
  return join(config.dataFolder, "inputs");
}

/** A session id never contains a dot, so one session's prefix cannot match the files of another. */
function namePrefix({ session }: BashAgent): string {
  return `stdin-${session?.id ?? ""}.`;
}

async function allowReading({ tools, rules }: BashAgent, path: string): Promise<void> {
  const policy = await ReadPolicy.open(tools.workspace);
  const [narrowest] = (await policy.restriction(path))?.scope ?? [];
  if (narrowest !== undefined) rules.grant(narrowest);
}

async function removeOld(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const found = await stat(join(folder, name)).catch(() => undefined);
    if (name.startsWith("stdin-") && found && Date.now() - found.mtimeMs > RETENTION_MS)
      await rm(join(folder, name), { force: true });
  }
}
