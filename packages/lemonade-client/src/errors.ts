import {
  describeError,
  errorCode,
  ModelError,
  type ModelErrorCode,
  type ModelErrorDetails,
  plainText,
} from "@gaia/core";
import type { Address } from "./address.ts";
import { at, positiveAt, stringAt } from "./json.ts";

/** How a backend words the errors that can be acted on. */
export interface ErrorPatterns {
  overflow: RegExp;
  /** The figures in the text of an overflow, each as a group. */
  window?: RegExp;
  promptTokens?: RegExp;
  noTools?: RegExp;
  /** It could not read what the model wrote. */
  unparsed?: RegExp;
}

/** Faults of the request itself, which a server reports as its own. */
const BAD_REQUEST = /failed to parse (tool call arguments|messages|tools)|jinja|template|image input/i;

/** Says why no answer came. */
export function connectionError(cause: unknown, { root }: Address): ModelError {
  const code = errorCode(cause) ?? "";
  const fail = (message: string, retryable = false): ModelError =>
    new ModelError("unreachable", message, { cause, retryable });
  if (code === "ECONNREFUSED") {
    return fail(`Nothing answers at ${root}. ${startLemonade()}, or check the server's URL.`, true);
  }
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return fail(`The host of ${root} is unknown. Check the URL.`);
  if (code === "ETIMEDOUT") return fail(`${root} does not respond. Check the URL, or restart the server.`);
  if (code === "ECONNRESET" || code === "EPIPE") {
    return fail(`${root} closed the connection without answering. Check the server's log, then try again.`, true);
  }
  if (code === "EPROTO" || code.startsWith("ERR_SSL")) return fail(`${root} does not speak TLS. Try http:// instead.`);
  if (code.startsWith("HPE_")) return fail(`${root} does not speak HTTP. Check the URL's scheme and port.`);
  const next = /CERT|SIGNATURE/.test(code) ? "To trust it, set NODE_EXTRA_CA_CERTS." : "Check the URL and the network.";
  return fail(`Cannot reach ${root}: ${sentence(describeError(cause) || code)} ${next}`);
}

export function startLemonade(): string {
  const how = process.platform === "win32" ? "from the Start Menu" : "with `lemond` or `sudo systemctl start lemond`";
  return `Start Lemonade Server ${how}`;
}

/** For a backend whose errors in mid-reply only end the stream. */
export function hiddenError(backend: string, { root }: Address): ModelError {
  const message = `${backend} at ${root} failed in mid-reply, and does not say why. Its log has the cause.`;
  return new ModelError("server_error", message, { retryable: true });
}

export function streamCut({ root }: Address, cause?: unknown): ModelError {
  const why = "The prompt may not fit the model's context size, or the server may have stopped: check its log.";
  return new ModelError("stream_cut", `The reply from ${root} broke off. ${why}`, { retryable: true, cause });
}

/** Explains an error that the server reported: with an HTTP status, or with none inside a stream. */
export function serverError(
  answer: { status?: number; body: unknown },
  model: string,
  address: Address,
  patterns: readonly ErrorPatterns[] = [],
): ModelError {
  const { root } = address;
  const error = at(answer.body, "error") ?? answer.body;
  const reason = serverMessage(error);
  const status = answer.status ?? positiveAt(error, "status_code") ?? positiveAt(error, "code") ?? 500;
  const searched = `${at(error, "code")} ${at(error, "type")} ${reason}`;
  const fail = (code: ModelErrorCode, message: string, retryable = false): ModelError =>
    new ModelError(code, message, { retryable, cause: answer.body });

  if (status < 400) return fail("server_error", `${root} redirects to ${reason.slice(0, -1)}. Use that URL instead.`);
  if (status === 401 || status === 403) {
    const problem = address.authorization ? "refused the API key" : "needs an API key";
    return fail("unauthorized", `The server at ${root} ${problem}. Set LEMONADE_API_KEY to the server's key.`);
  }
  // This is tested first: it quotes what the model wrote, which could match any of the patterns below.
  if (patterns.some(({ unparsed }) => unparsed?.test(reason))) {
    return fail("malformed_reply", `The server could not read what ${model} wrote. Try again.`, true);
  }
  if (searched.includes("model_not_supported")) {
    return fail("model_not_found", `${reason} Choose another model: \`lemonade list\` shows those that run there.`);
  }
  if (searched.includes("slots_pinned_error")) {
    return fail("load_failed", `Another model is pinned at ${root}, so ${model} cannot load. Unload it, or use it.`);
  }
  if (searched.includes("model_load_error")) {
    return fail("load_failed", `${reason} Check the server's log; a smaller context size or model needs less memory.`);
  }
  if (patterns.some(({ overflow }) => overflow.test(searched)))
    return overflowError(overflowFigures(error, reason, patterns));
  if (/context size has been exceeded/i.test(reason)) {
    return fail("server_error", `Other requests to ${root} filled the context that they share. Try again.`, true);
  }
  if (patterns.some(({ noTools }) => noTools?.test(reason))) return toolsUnsupported(model);
  if (searched.includes("model_not_found") || (status === 404 && /model/i.test(reason))) {
    return fail("model_not_found", `The server at ${root} has no model named ${model}. Choose one that it lists.`);
  }
  if (status === 404 || status === 405) return noApi(address);
  if (at(error, "details", "retryable") === true) {
    return fail("server_error", `The engine running ${model} stopped and is being restarted. Try again.`, true);
  }
  const retryable = status === 408 || status === 429 || (status >= 500 && !BAD_REQUEST.test(reason));
  const next = retryable ? "Try again, or check its log." : "Its log may say more.";
  return fail("server_error", `The server at ${root} answered with error ${status}: ${reason} ${next}`, retryable);
}

export function noApi({ root }: Address): ModelError {
  return new ModelError("server_error", `${root} answers, but has no OpenAI-compatible API. Check the port and path.`);
}

export function toolsUnsupported(model: string): ModelError {
  return new ModelError("tools_unsupported", `${model} cannot be given tools. Choose a model that supports them.`);
}

/** Names what the server has instead, the closest first. */
export function unknownModel(model: string, ids: readonly string[], { root }: Address): ModelError {
  const words = model.toLowerCase().split(/[^a-z\d.]+/);
  const likeness = (id: string): number => words.filter((word) => id.toLowerCase().includes(word)).join("").length;
  const closest = ids.toSorted((a, b) => likeness(b) - likeness(a) || a.length - b.length);
  return new ModelError("model_not_found", `The server at ${root} has no model named ${model}. ${choices(closest)}`);
}

/** For a server with no obvious model, when the user has named none. */
export function unchosenModel(ids: readonly string[], { root }: Address): ModelError {
  const problem = ids.length > 0 ? "has no model loaded, and none was named" : "has no chat model";
  return new ModelError("model_not_found", `The server at ${root} ${problem}. ${choices(ids)}`);
}

function choices(ids: readonly string[]): string {
  const shown = ids.slice(0, 5);
  const more = ids.length > shown.length ? ` and ${ids.length - shown.length} more` : "";
  return ids.length > 0 ? `Choose one of ${plainText(shown.join(", "))}${more}.` : "Add a model to it first.";
}

/** A server's error as one short, plain sentence. */
export function serverMessage(error: unknown): string {
  const text =
    stringAt(error) ?? stringAt(error, "message") ?? stringAt(error, "detail") ?? JSON.stringify(error || "");
  const isPage = /^\s*<[!h]/i.test(text);
  const words = isPage ? (/<title>([^<]+)/i.exec(text)?.[1] ?? "a web page") : text;
  return sentence(words === '""' ? "no reason given" : words);
}

function sentence(text: string): string {
  const line = plainText(text.slice(0, 2000)).replace(/\s+/g, " ").trim();
  if (line.length > 300) return `${line.slice(0, 300).toWellFormed()}…`;
  return /[.!?]$/.test(line) ? line : `${line}.`;
}

function overflowFigures(error: unknown, reason: string, patterns: readonly ErrorPatterns[]): ModelErrorDetails {
  const figures = at(error, "details", "response", "error") ?? error;
  const quoted = (figure: "window" | "promptTokens"): number | undefined =>
    patterns.map((each) => Number(each[figure]?.exec(reason)?.slice(1).find(Boolean))).find(Boolean);
  return {
    contextSize: positiveAt(figures, "n_ctx") ?? quoted("window"),
    promptTokens: positiveAt(figures, "n_prompt_tokens") ?? quoted("promptTokens"),
    cause: error,
  };
}

export function overflowError(details: ModelErrorDetails): ModelError {
  const { contextSize, promptTokens } = details;
  const size = promptTokens ? ` (${promptTokens} tokens)` : "";
  const window = contextSize ? ` of ${contextSize} tokens` : "";
  const message = `The conversation${size} does not fit the model's context${window}. Shorten it, or raise the context size.`;
  return new ModelError("context_overflow", message, details);
}
