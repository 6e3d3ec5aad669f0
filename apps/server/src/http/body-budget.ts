import { type ApiError, tooManyRequests } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** The memory that one request's body takes. */
export interface Reservation {
  bytes: number;
  /** Refuses the request. It is set while the body is still arriving. */
  evict?: (refusal: ApiError) => void;
}

/** Bounds the bytes of all request bodies, from their arrival until their requests are answered. */
export class BodyBudget {
  readonly #reservations = new Set<Reservation>();

  /**
   * Enlarges a reservation, or throws a 429. Room is made by refusing the largest bodies that are still arriving, so
   * that a stalled upload cannot block other requests. Part of the budget is only for small bodies.
   */
  grow(reservation: Reservation, bytes: number): void {
    const limit =
      bytes > LIMITS.smallBodyBytes ? LIMITS.totalBodyBytes - LIMITS.reservedForSmallBodies : LIMITS.totalBodyBytes;
    const others = [...this.#reservations].filter((other) => other !== reservation);
    const arriving = others.filter(({ evict }) => evict).sort((a, b) => b.bytes - a.bytes);
    let excess = total(others) + bytes - limit;
    if (excess > total(arriving)) throw noRoom();
    for (const other of arriving) {
      if (excess <= 0) break;
      excess -= other.bytes;
      this.release(other);
      other.evict?.(noRoom());
    }
    reservation.bytes = bytes;
    this.#reservations.add(reservation);
  }

  release(reservation: Reservation): void {
    this.#reservations.delete(reservation);
  }
}

function total(reservations: readonly Reservation[]): number {
  return reservations.reduce((sum, { bytes }) => sum + bytes, 0);
}

function noRoom(): ApiError {
  const message = "The server holds too many large requests at once; nothing was run. Send this one again in a moment.";
  return tooManyRequests("too_many_bytes", message);
}
