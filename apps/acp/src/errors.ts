import { RequestError } from "@agentclientprotocol/sdk";
import { describeError, SessionError } from "@gaia/core";

const CODES = { badRequest: -32602, notFound: -32002, failed: -32603 } as const;

/** An error without the SDK's standard prefix. The message says it all, since editors seldom show `data`. */
export function protocolError(kind: keyof typeof CODES, message: string, data?: { code: string }): RequestError {
  return new RequestError(CODES[kind], message, data);
}

/** Keeps an error's message, which the SDK would replace with "Internal error". */
export function withProtocolErrors<Value>(work: () => Promise<Value>): Promise<Value> {
  return work().catch((error: unknown) => {
    if (error instanceof RequestError) throw error;
    const missing = error instanceof SessionError && (error.code === "not_found" || error.code === "bad_id");
    throw protocolError(missing ? "notFound" : "failed", describeError(error));
  });
}
