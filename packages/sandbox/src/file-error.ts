import { describeError } from "@gaia/core";

/** An error in the shape of Node's own. */
export function fileError(code: string, path: string): Error {
  const cause = describeError(Object.assign(new Error(code), { code }));
  return Object.assign(new Error(`${path}: ${cause}`), { code, path });
}
