import { win32 } from "node:path";
import { fileError } from "../file-errors.ts";

/**
 * Merely looking at `\\server\share` sends the user's credentials to that server, before any approval could be asked
 * for. So only the shares that the user already works on are looked at.
 */
export class NetworkShares {
  readonly #known = new Set<string | undefined>();

  /** Notes that the user works on a path's share: it holds the project or the home folder, or a drive leads to it. */
  allow(path: string): void {
    this.#known.add(shareOf(path));
  }

  /** Throws for a path on any other share. */
  check(path: string): void {
    const share = shareOf(path);
    if (share !== undefined && !this.#known.has(share)) throw fileError("ESHARE", path);
  }
}

function shareOf(path: string): string | undefined {
  if (!/^[\\/]{2}/.test(path)) return undefined;
  // The path is normalised as Node will do it, since `..` can climb out of a device path such as `\\?\C:\`.
  return win32.normalize(path).toLowerCase().split("\\").slice(2, 4).join("\\");
}
