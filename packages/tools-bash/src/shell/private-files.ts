import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { closeSync, constants, lstatSync, mkdirSync, openSync, readdirSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { systemEnvironment } from "./environment.ts";
import { FIFO_STAT, Fifo } from "./fifo.ts";

const FIFO_BATCH = 6;

/** A regular file that the host made, and reaches only through its descriptor. */
export interface PrivateFile {
  path: string;
  fd: number;
}

/**
 * A shell's files in the workspace's scratch folder. Sandboxed code can swap anything in there for a link, so they
 * have no subfolder (O_NOFOLLOW guards only the last part of a path) and their names cannot be foreseen.
 */
export class PrivateFiles {
  /** What every path starts with. */
  readonly prefix: string;
  #spareFifos: string[] = [];

  constructor(scratch: string) {
    this.prefix = join(scratch, `shell-${randomBytes(6).toString("hex")}.`);
  }

  create(content: string | Uint8Array, extension = ""): PrivateFile {
    this.#ensureFolder();
    const path = this.#newPath() + extension;
    const fd = openSync(path, constants.O_RDWR | constants.O_CREAT | constants.O_EXCL, 0o600);
    try {
      writeFileSync(fd, content);
    } catch (error) {
      discard({ path, fd });
      throw error;
    }
    return { path, fd };
  }

  /** A path at which there is a new FIFO. Node cannot make one, so they are made several to a spawn. */
  async fifoPath(): Promise<string> {
    this.#spareFifos = this.#spareFifos.filter((path) => lstatSync(path, FIFO_STAT)?.isFIFO());
    if (this.#spareFifos.length === 0) {
      this.#ensureFolder();
      const paths = Array.from({ length: FIFO_BATCH }, () => this.#newPath());
      // Not `mkfifo -m`, which sets the mode by path afterwards.
      const script = 'umask 077 && exec mkfifo "$@"';
      await promisify(execFile)("/bin/sh", ["-c", script, "sh", ...paths], { cwd: "/", env: systemEnvironment() });
      this.#spareFifos.push(...paths);
    }
    return this.#spareFifos.pop() as string;
  }

  async fifo(): Promise<Fifo> {
    return new Fifo(await this.fifoPath());
  }

  /** Bash's messages name the file that a command was read from, which means nothing to the reader. */
  unname(text: string): string {
    const [first, ...rest] = text.split(this.prefix);
    return [first, ...rest.map((part) => part.replace(/^[\da-f]+/, ""))].join("command");
  }

  removeAll(): void {
    const folder = dirname(this.prefix);
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
    for (const name of readdirSync(folder)) {
      if (name.startsWith(basename(this.prefix))) remove(join(folder, name));
    }
  }

  #newPath(): string {
    return `${this.prefix}${randomBytes(6).toString("hex")}`;
  }

  /** `rm -rf /tmp/*` and temp cleaners take the folder away. */
  #ensureFolder(): void {
    const folder = dirname(this.prefix);
    const found = lstatSync(folder, { throwIfNoEntry: false });
    if (!found) mkdirSync(folder, { mode: 0o700 });
    else if (!found.isDirectory() || found.uid !== (process.getuid?.() ?? found.uid)) {
      throw new Error(`The shell's private folder ${folder} has been replaced.`);
    }
  }
}

/** Closes and removes a file. */
export function discard({ path, fd }: PrivateFile): void {
  closeSync(fd);
  remove(path);
}

export function remove(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // Gone already, or swapped for a folder, which goes with the scratch folder.
  }
}
