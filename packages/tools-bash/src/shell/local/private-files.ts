import { execFile } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { hostSystem, systemEnvironment } from "@gaia/core";
import { filePrefix, randomName } from "../file-names.ts";
import { FIFO_STAT, Fifo } from "./fifo.ts";
import { type LocalScript, PipedScript, PrivateFile, remove } from "./script-files.ts";

const FIFO_BATCH = 6;

/**
 * A shell's files in the workspace's scratch folder. Sandboxed code can replace anything there with a symbolic link. So
 * the files have unpredictable names and no subfolder, since O_NOFOLLOW guards only the last part of a path.
 */
export class PrivateFiles {
  /**
   * Every path starts with one of these. The first is in the scratch folder; the other folders are created when needed.
   */
  readonly prefixes: readonly string[];
  #spareFifos: string[] = [];

  /** A confined shell sees no folder of ours but the scratch folder. */
  constructor(scratch: string, confined: boolean) {
    // Last first: once the scratch folder is full, the place that is least like it is the likeliest to have room.
    const others = confined ? [] : hostSystem.spareTemporaryFolders.toReversed();
    const folders = [scratch, ...others.map((parent) => join(parent, `gaia-${randomName()}`))];
    const name = filePrefix();
    this.prefixes = folders.map((folder) => join(folder, name));
  }

  file(content: string | Uint8Array, extension = ""): Promise<PrivateFile> {
    return this.#whereThereIsRoom((prefix) => new PrivateFile(prefix + randomName() + extension, content));
  }

  /** Text for an interpreter to read once. With every disk full it goes through a FIFO, which takes no room. */
  script(content: string | Uint8Array, extension = ""): Promise<LocalScript> {
    return this.file(content, extension).catch(async (error: unknown) => {
      const path = await this.fifoPath().catch(() => Promise.reject(error));
      return new PipedScript(path, content);
    });
  }

  /** The path of a new FIFO. Node cannot create one, so each run of `mkfifo` makes a batch. */
  async fifoPath(): Promise<string> {
    this.#spareFifos = this.#spareFifos.filter((path) => lstatSync(path, FIFO_STAT)?.isFIFO());
    if (this.#spareFifos.length === 0) this.#spareFifos = await this.#whereThereIsRoom(makeFifos);
    return this.#spareFifos.pop() as string;
  }

  async fifo(): Promise<Fifo> {
    return new Fifo(await this.fifoPath());
  }

  removeAll(): void {
    for (const prefix of this.prefixes) {
      const folder = dirname(prefix);
      try {
        if (!lstatSync(folder).isDirectory()) continue;
        for (const name of readdirSync(folder)) if (name.startsWith(basename(prefix))) remove(join(folder, name));
        if (prefix !== this.prefixes[0]) rmdirSync(folder);
      } catch {
        // It was never made, or a command has removed it or put something of its own there.
      }
    }
  }

  async #whereThereIsRoom<Made>(make: (prefix: string) => Made | Promise<Made>): Promise<Made> {
    let firstError: unknown;
    for (const prefix of this.prefixes) {
      try {
        ensureFolder(dirname(prefix));
        return await make(prefix);
      } catch (error) {
        firstError ??= error;
      }
    }
    throw firstError;
  }
}

async function makeFifos(prefix: string): Promise<string[]> {
  const paths = Array.from({ length: FIFO_BATCH }, () => prefix + randomName());
  // Not `mkfifo -m`, which sets the mode by path afterwards.
  const script = 'umask 077 && exec mkfifo "$@"';
  try {
    await promisify(execFile)("/bin/sh", ["-c", script, "sh", ...paths], { cwd: "/", env: systemEnvironment() });
    return paths;
  } catch (error) {
    for (const path of paths) remove(path);
    throw error;
  }
}

/** Creates the folder again if `rm -rf /tmp/*` or a temp cleaner has removed it. */
function ensureFolder(folder: string): void {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found) mkdirSync(folder, { mode: 0o700 });
  else if (!found.isDirectory() || found.uid !== (process.getuid?.() ?? found.uid)) {
    throw new Error(`The shell's private folder ${folder} has been replaced.`);
  }
}
