import { isUtf8 } from "node:buffer";

const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** A name as text, without loss: in one that is not UTF-8, each byte from 0x80 up becomes U+DC00 plus that byte. */
export function pathFromBytes(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(buffer)) return buffer.toString();
  // Name by name, so that a folder is spelled the same whatever lies in it.
  const names = buffer.toString("latin1").split("/");
  return names.map((name) => nameFromBytes(Buffer.from(name, "latin1"))).join("/");
}

/** The reverse of `pathFromBytes`. */
export function pathToBytes(path: string): Buffer {
  const parts = path.split(ESCAPED_BYTE);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 === 1 ? "latin1" : "utf8")));
}

/** A path as `node:fs` takes it. Strings are quicker. */
export function onDisk(path: string): string | Buffer {
  return path.isWellFormed() ? path : pathToBytes(path);
}

function nameFromBytes(name: Buffer): string {
  if (isUtf8(name)) return name.toString();
  return String.fromCharCode(...[...name].map((byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}
