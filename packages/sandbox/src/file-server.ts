import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { DirEntry, FileStat } from "@gaia/core";
import { fileError } from "@gaia/core";
import { cannotRun } from "./bubblewrap.ts";

const START_TIMEOUT_MS = 30_000;

/** What the program below answers. A name that it does not define is the `node:fs` function of that name. */
interface Calls {
  inspect(path: string, followLinks: boolean): FileStat;
  list(path: string): DirEntry[];
  /** Names are Latin-1 both ways, so that any bytes survive. */
  rawNames(path: string): string[];
  resolve(path: string): string;
  /** The start of a regular file, and a descriptor if there may be more. Most files so take one round trip. */
  begin(path: string): { bytes: Uint8Array; fd?: number };
  more(fd: number): Uint8Array;
  head(fd: number, length: number): { bytes: Uint8Array; size: number };
  put(fd: number, bytes: Uint8Array, position: number): void;
  /** The mode, ACL and extended attributes. Node cannot see the last two, but GNU's cp can. */
  copyAttributes(from: string, fd: number): void;
  readlink(path: string): string;
  mkdir(path: string): void;
  open(path: string, flags: number, mode?: number): number;
  fchown(fd: number, uid: number, gid: number): void;
  fchmod(fd: number, mode: number): void;
  ftruncate(fd: number, length: number): void;
  fsync(fd: number): void;
  close(fd: number): void;
  rename(from: string, to: string): void;
  unlink(path: string): void;
}

/** The server's code, as a string, because a bundled app has no separate file for a second process to load. */
const PROGRAM = `
const fs = require("node:fs");
const kind = (it) => (it.isFile() ? "file" : it.isDirectory() ? "directory" : it.isSymbolicLink() ? "symlink" : "other");
const chunk = Buffer.allocUnsafe(256 * 1024);
const calls = {
  inspect(path, followLinks) {
    const it = followLinks ? fs.statSync(path) : fs.lstatSync(path);
    const { size, mtimeMs, ctimeMs, uid, gid, ino: inode, dev: device, nlink: links } = it;
    return { kind: kind(it), mode: it.mode & 0o7777, size, mtimeMs, ctimeMs, uid, gid, inode, device, links };
  },
  list: (path) => fs.readdirSync(path, { withFileTypes: true }).map((it) => ({ name: it.name, kind: kind(it) })),
  rawNames: (path) => fs.readdirSync(Buffer.from(path, "latin1"), "latin1"),
  resolve: (path) => fs.realpathSync.native(path),
  begin(path) {
    const it = fs.statSync(path);
    if (!it.isFile()) throw { code: it.isDirectory() ? "EISDIR" : "ENOTFILE" };
    const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    let keep = false;
    try {
      const bytes = calls.more(fd);
      keep = bytes.length === chunk.length;
      return keep ? { bytes, fd } : { bytes };
    } finally {
      if (!keep) fs.closeSync(fd);
    }
  },
  more(fd) {
    let size = 0;
    for (let got = 1; got > 0 && size < chunk.length; size += got) got = fs.readSync(fd, chunk, size, chunk.length - size);
    return chunk.subarray(0, size);
  },
  head(fd, length) {
    const bytes = Buffer.alloc(length);
    return { bytes: bytes.subarray(0, fs.readSync(fd, bytes, 0, length, 0)), size: fs.fstatSync(fd).size };
  },
  put(fd, bytes, at) {
    for (let done = 0; done < bytes.length; ) done += fs.writeSync(fd, bytes, done, bytes.length - done, at + done);
  },
  copyAttributes(from, fd) {
    const args = ["--attributes-only", "--preserve=mode,xattr", "--", from, "/proc/self/fd/3"];
    const options = { stdio: ["ignore", "ignore", "pipe", fd], timeout: 10000 };
    const { status, stderr } = require("node:child_process").spawnSync("/bin/cp", args, options);
    if (status !== 0 || stderr.length > 0) throw { code: "EPERM" };
  },
};
process.on("message", ([name, ...args]) => {
  try {
    process.send({ value: (calls[name] ?? fs[name + "Sync"])(...args) });
  } catch (error) {
    process.send({ code: error.code ?? "EIO" });
  }
});
`;

interface Waiter {
  resolve(reply: { value?: unknown; code?: string }): void;
  reject(error: Error): void;
}

/**
 * A process inside the sandbox that makes file system calls for us. The kernel resolves each path in there, so swapping
 * a link cannot race any check of ours. It has its own pid namespace, so commands cannot see or signal it.
 */
export class FileServer {
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  /** Replies come in the order of the calls. */
  readonly #waiting: Waiter[] = [];
  #failure: Error | undefined;
  #users = 0;
  #retired = false;

  /** `prefix` is bubblewrap and its options. */
  constructor([program = "", ...options]: readonly string[]) {
    // Detached, so that Ctrl-C at the user's terminal does not reach it.
    const child = spawn(program, [...options, "--chdir", "/", "--", process.execPath, "-e", PROGRAM], {
      cwd: "/",
      env: {},
      detached: true,
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      serialization: "advanced",
    });
    this.#child = child;
    let complaint = "";
    const slowStart = setTimeout(() => {
      complaint = `it did not start within ${START_TIMEOUT_MS / 1000} s`;
      this.#kill();
    }, START_TIMEOUT_MS).unref();
    child.stderr?.on("data", (chunk: Buffer) => {
      complaint = (complaint + chunk.toString()).slice(0, 2000);
    });
    child.once("message", () => clearTimeout(slowStart));
    child.on("message", (reply: Parameters<Waiter["resolve"]>[0]) => this.#waiting.shift()?.resolve(reply));
    child.on("error", (error) => {
      complaint ||= error.message;
    });
    this.#exited = new Promise((resolve) => {
      child.on("close", () => {
        clearTimeout(slowStart);
        this.#failure ??= cannotRun(complaint);
        for (const waiter of this.#waiting.splice(0)) waiter.reject(this.#failure);
        resolve();
      });
    });
  }

  get alive(): boolean {
    return this.#failure === undefined;
  }

  async call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    if (this.#failure) throw this.#failure;
    const release = this.hold();
    try {
      const { value, code } = await new Promise<Parameters<Waiter["resolve"]>[0]>((resolve, reject) => {
        // If the send fails the process has gone, and its end rejects the call with the better reason.
        this.#child.send([name, ...args], () => {});
        this.#waiting.push({ resolve, reject });
      });
      if (code !== undefined) throw fileError(code, String(args[0]));
      return value as ReturnType<Calls[Name]>;
    } finally {
      release();
    }
  }

  /** Keeps the server, and this process, alive until the returned function is called. */
  hold(): () => void {
    if (this.#users++ === 0) this.#keepProcessAlive(true);
    return () => {
      if (--this.#users > 0) return;
      if (this.#retired) void this.stop();
      else this.#keepProcessAlive(false);
    };
  }

  /** Stops once the work in hand is done. */
  retire(): void {
    this.#retired = true;
    if (this.#users === 0) void this.stop();
  }

  async stop(): Promise<void> {
    this.#retired = true;
    this.#failure ??= new Error("The sandbox is closed.");
    this.#keepProcessAlive(true);
    this.#kill();
    await this.#exited;
  }

  /**
   * Kills the whole group: during start-up, bubblewrap's child outlives its parent and would keep our pipes open for
   * ever.
   */
  #kill(): void {
    const { pid, exitCode, signalCode } = this.#child;
    try {
      if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, "SIGKILL");
    } catch {
      // It has just ended.
    }
  }

  #keepProcessAlive(keep: boolean): void {
    for (const handle of [this.#child, this.#child.channel, this.#child.stderr as Socket | null]) {
      if (keep) handle?.ref();
      else handle?.unref();
    }
  }
}
