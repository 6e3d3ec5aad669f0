import type { Dirent } from "node:fs";

/**
 * What is at a path. `opaque` is a pipe, or a file too large or not permitted to read; its `text` then only identifies
 * the version.
 */
export interface Content {
  kind: "file" | "link" | "opaque";
  text: string;
  mode: number;
}

/** Paths and texts hold one byte to a character. A path with a link in its folder counts as missing. */
export interface CarefulFiles {
  list(folder: string): Dirent<Buffer>[];
  /** Undefined for a folder, too. */
  look(path: string): Content | undefined;
  /** Moves a file into `folder`, under a name that git does not use, and gives its new path. */
  setAside(path: string, folder: string): string;
  create(path: string, content: Content): void;
  realPath(path: string): string | undefined;
  /** Stays the same when a file is moved, and changes when it is replaced. */
  identity(path: string): string | undefined;
  within(folder: string, path: string): boolean;
}

/**
 * File access from the host to folders in which a sandboxed job may be swapping links or taking permissions away.
 * Self-contained: see crash-watch.ts.
 */
export function carefulFiles(): CarefulFiles {
  const fs = process.getBuiltinModule("node:fs");
  const { basename, dirname } = process.getBuiltinModule("node:path");
  const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;
  const O_PATH = 0o10000000;
  const MAX_BYTES = 1024 * 1024;
  const bytes = (text: string): Buffer => Buffer.from(text, "latin1");
  const attempt = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch {
      return undefined;
    }
  };

  /**
   * Calls `use` with a path that keeps pointing at this very folder, even if it is moved. The owner has `rights` to it
   * meanwhile.
   */
  const inFolder = <T>(folder: string, rights: number, use: (held: string) => T): T => {
    const fd = fs.openSync(bytes(folder), O_PATH | O_DIRECTORY);
    const held = `/proc/self/fd/${fd}`;
    const { mode, uid } = fs.fstatSync(fd);
    let lent = false;
    try {
      if (fs.readlinkSync(held, "latin1") !== folder) throw new Error("its folder was moved");
      lent = (mode & rights) !== rights && uid !== 0 && uid === process.getuid?.();
      if (lent) fs.chmodSync(held, mode | rights);
      return use(held);
    } finally {
      if (lent) attempt(() => fs.chmodSync(held, mode));
      fs.closeSync(fd);
    }
  };
  const atName = <T>(path: string, rights: number, use: (name: Buffer) => T): T =>
    inFolder(dirname(path), rights, (held) => use(bytes(`${held}/${basename(path)}`)));

  const read = (name: Buffer): Content | undefined => {
    const stats = fs.lstatSync(name);
    const mode = stats.mode & 0o777;
    if (stats.isDirectory()) return undefined;
    if (stats.isSymbolicLink()) return { kind: "link", text: fs.readlinkSync(name, "latin1"), mode };
    const opaque: Content = { kind: "opaque", text: `${stats.ino} ${stats.size} ${stats.ctimeMs}`, mode };
    const readable = stats.isFile() && stats.size <= MAX_BYTES;
    const fd = readable ? attempt(() => fs.openSync(name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK)) : undefined;
    if (fd === undefined) return opaque;
    const buffer = Buffer.allocUnsafe(stats.size + 1);
    const size = attempt(() => fs.readSync(fd, buffer));
    fs.closeSync(fd);
    return size === stats.size ? { kind: "file", text: buffer.toString("latin1", 0, size), mode } : opaque;
  };
  const peek = (path: string): ReturnType<typeof fs.lstatSync> =>
    attempt(() => fs.lstatSync(bytes(path), { throwIfNoEntry: false }));

  return {
    list: (folder) =>
      attempt(() =>
        inFolder(folder, 0o500, (held) => fs.readdirSync(held, { encoding: "buffer", withFileTypes: true })),
      ) ?? [],
    look: (path) => (peek(path)?.isDirectory() === false ? attempt(() => atName(path, 0o100, read)) : undefined),
    setAside(path, folder): string {
      const suffix = `.disabled-${Math.random().toString(36).slice(2, 8)}`;
      const moveTo = (parent: string): string => {
        const aside = `${parent}/${basename(path).slice(0, 200)}${suffix}`;
        atName(path, 0o300, (from) => atName(aside, 0o300, (to) => fs.renameSync(from, to)));
        return aside;
      };
      return attempt(() => moveTo(folder)) ?? moveTo(dirname(path));
    },
    create(path, { kind, text, mode }): void {
      atName(path, 0o300, (name) => {
        if (kind === "link") fs.symlinkSync(bytes(text), name);
        if (kind !== "file") return;
        const fd = fs.openSync(name, "wx", 0o600);
        try {
          fs.writeFileSync(fd, bytes(text));
          fs.fchmodSync(fd, mode);
        } finally {
          fs.closeSync(fd);
        }
      });
    },
    realPath: (path) => attempt(() => fs.realpathSync.native(bytes(path), "latin1")),
    identity(path): string | undefined {
      const stats = peek(path);
      return stats && `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`;
    },
    within: (folder, path) => path === folder || path.startsWith(`${folder}/`),
  };
}
