import { singleQuoted } from "@gaia/core";

/** One shell word that means exactly `text`. */
export function quote(text: string): string {
  return /^[\w/.-]+$/.test(text) ? text : singleQuoted(text);
}

/** A statement that enters an absolute folder, making it if need be. */
export function enterFolder(folder: string): string {
  const word = quote(folder);
  return `cd ${word} 2>/dev/null || { mkdir -p ${word} && cd ${word}; }`;
}
