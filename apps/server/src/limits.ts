/** What the server takes on. Beyond a limit, a request is refused at once. */
export interface Limits {
  bodyBytes: number;
  /** How deep a body's JSON may nest. */
  nesting: number;
  turns: number;
  toolCalls: number;
  /** Open at once; the one idle for longest is closed to make room. */
  keptConversations: number;
  idleMs: number;
  keepAliveMs: number;
}

export const LIMITS: Readonly<Limits> = {
  bodyBytes: 16 * 1024 * 1024,
  nesting: 64,
  turns: 64,
  toolCalls: 256,
  keptConversations: 64,
  idleMs: 30 * 60 * 1000,
  keepAliveMs: 5000,
};
