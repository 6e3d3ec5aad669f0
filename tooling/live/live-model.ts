import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { downloadFile } from "../../packages/embedded-model/src/files/download-file.ts";
import { HubRepository } from "../../packages/embedded-model/src/files/hub.ts";
import { convertCheckpoint, SOURCE_FILES } from "./gguf/convert.ts";
import { TOOL_TEMPLATE } from "./gguf/tool-template.ts";

const REPO = "HuggingFaceTB/SmolLM2-135M-Instruct";
const CONVERTER = ["convert.ts", "llama-metadata.ts", "tool-template.ts", "write-gguf.ts"];

/** The tests' GGUF file: `GAIA_LIVE_MODEL`, or else SmolLM2, downloaded and converted once. */
export async function liveModel(): Promise<string> {
  const { GAIA_LIVE_MODEL: chosen, INIT_CWD: calledFrom = "" } = process.env;
  const file = chosen ? resolve(calledFrom, chosen) : await convertedModel(process.env);
  if (!existsSync(file)) throw new Error(`GAIA_LIVE_MODEL names ${file}, which does not exist.`);
  return file;
}

async function convertedModel(env: NodeJS.ProcessEnv): Promise<string> {
  const cache = join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gaia-bash", "live");
  // A change to the converter makes a new file.
  const hash = createHash("sha256");
  for (const source of CONVERTER) hash.update(readFileSync(new URL(`gguf/${source}`, import.meta.url)));
  const target = join(cache, `SmolLM2-135M-Instruct-${hash.digest("hex").slice(0, 8)}.gguf`);
  if (existsSync(target)) return target;

  process.stderr.write(`Downloading ${REPO} (271 MB) and converting it to ${target}\n`);
  const checkpoint = join(cache, "checkpoint");
  mkdirSync(checkpoint, { recursive: true });
  const hub = new HubRepository(REPO, env);
  const { signal } = new AbortController();
  for (const file of await hub.files(signal)) {
    if (SOURCE_FILES.includes(file.path))
      await downloadFile(hub, file, checkpoint, { signal, stallTimeoutMs: 60_000 }, () => {});
  }
  // Its own template has no place for tools.
  convertCheckpoint(checkpoint, target, "SmolLM2 135M Instruct", TOOL_TEMPLATE);
  rmSync(checkpoint, { recursive: true });
  return target;
}
