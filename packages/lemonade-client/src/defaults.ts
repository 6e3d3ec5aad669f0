/** Where Lemonade Server listens unless told otherwise. */
export const DEFAULT_BASE_URL = "http://localhost:13305/api/v1";

/** The model used when none is named. */
export const DEFAULT_MODEL = "Gemma-4-E4B-it-GGUF";

/** The window, in tokens, that Lemonade is asked for if it has no size of its own, and that is assumed of a server that tells none. */
export const DEFAULT_CONTEXT_SIZE = 16_384;

/** The cap on a reply that sets none. */
export const DEFAULT_MAX_TOKENS = 4096;

/** The silence in mid-reply after which a model is given up. Every other wait is a multiple of it. */
export const DEFAULT_STALL_TIMEOUT_MS = 60_000;
