const MIB = 1024 * 1024;

/** What the server takes on. Beyond a limit, a request is refused at once. */
export const LIMITS = {
  bodyBytes: 16 * MIB,
  /** Of all requests together. */
  heldBytes: 64 * MIB,
  /** The part of `heldBytes` that only bodies up to `smallBodyBytes` may use. */
  keptForSmallBodies: 16 * MIB,
  smallBodyBytes: MIB,
  /** Of a chat's text, for each token of the window. That is some 16 windows, since a long history is summarised. */
  chatBytesPerToken: 64,
  /** How deep a body's JSON may nest. */
  nesting: 64,
  /** In a body's JSON. Once parsed, each takes many times its bytes. */
  values: 200_000,
  turns: 64,
  toolCalls: 256,
  /** Open at once; the one idle for longest is closed to make room. */
  keptConversations: 64,
  /** Kept for `previous_response_id`; the oldest go first. */
  storedResponses: 1000,
  storedResponseBytes: 32 * MIB,
  idleMs: 30 * 60 * 1000,
  keepAliveMs: 5000,
} as const;
