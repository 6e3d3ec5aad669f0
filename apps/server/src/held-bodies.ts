import { ApiError } from "./errors.ts";
import { LIMITS } from "./limits.ts";

/** One request's share of the memory for bodies. */
export interface Share {
  bytes: number;
  /** Refuses the request. It is set while the body is still arriving. */
  giveWay?: (refusal: ApiError) => void;
}

/** Bounds the bytes of all request bodies, from their arrival until their requests are answered. */
export class HeldBodies {
  readonly #shares = new Set<Share>();

  /**
   * Enlarges a share, or throws a 429. Room is made by refusing the largest bodies that are still arriving, so that
   * one which never ends keeps nobody out. Some room is only for small ones.
   */
  grow(share: Share, bytes: number): void {
    const limit = bytes > LIMITS.smallBodyBytes ? LIMITS.heldBytes - LIMITS.keptForSmallBodies : LIMITS.heldBytes;
    const others = [...this.#shares].filter((other) => other !== share);
    const arriving = others.filter(({ giveWay }) => giveWay).sort((a, b) => b.bytes - a.bytes);
    let excess = total(others) + bytes - limit;
    if (excess > total(arriving)) throw noRoom();
    for (const other of arriving) {
      if (excess <= 0) break;
      excess -= other.bytes;
      this.release(other);
      other.giveWay?.(noRoom());
    }
    share.bytes = bytes;
    this.#shares.add(share);
  }

  release(share: Share): void {
    this.#shares.delete(share);
  }
}

function total(shares: readonly Share[]): number {
  return shares.reduce((sum, { bytes }) => sum + bytes, 0);
}

function noRoom(): ApiError {
  const message = "The server holds too many large requests at once; nothing was run. Send this one again in a moment.";
  return new ApiError(429, "too_many_bytes", message, { "retry-after": "1" });
}
