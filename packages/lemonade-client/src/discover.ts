import { ModelError } from "@gaia/core";
import { type Address, parseAddress } from "./address.ts";
import type { RequestedModel, Steps } from "./backends/backend.ts";
import { findModel } from "./direct-server.ts";
import { startLemonade } from "./errors.ts";
import { identify } from "./identify.ts";
import { at } from "./json.ts";
import { LEMONADE } from "./lemonade/server.ts";
import type { Server } from "./server.ts";
import { Transport } from "./transport.ts";

/** How long to wait for an answer on a port that may belong to any program. */
const GUESS_LIMIT_MS = 5000;
const INSTALL_GUIDE = "https://lemonade-server.ai/docs/guide/install/";

/** An address at which to look for a server. */
export interface Candidate {
  url: string;
  /** The only server to accept there, for a port that other programs use too. */
  only?: "Lemonade Server" | "Ollama" | "LM Studio" | "llama-server";
}

/** Where to look when no URL is given: at Lemonade's addresses, then at the usual ports of the others. */
export function defaultCandidates(env: Readonly<Record<string, string | undefined>> = process.env): Candidate[] {
  const [given, port] = [env.LEMONADE_HOST?.trim() ?? "", env.LEMONADE_PORT?.trim()];
  if (port && !(/^\d+$/.test(port) && Number(port) > 0 && Number(port) < 65_536)) {
    throw new ModelError("server_error", `LEMONADE_PORT must be a port number, not ${JSON.stringify(port)}.`);
  }
  // The server reads the same variable, and for it these mean every interface.
  const named = ["", "0.0.0.0", "::"].includes(given) ? "localhost" : given.replace(/\/+$/, "");
  const host = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(named) ? `[${named}]` : named;
  const isWhole = /:\d+(\/|$)|\/\/.*\//.test(host) || (host.startsWith("https:") && !port);
  const lemonade: Candidate[] = [{ url: isWhole ? host : `${host}:${port || 13_305}` }];
  // Lemonade's port before version 10.1.
  if (!isWhole && !port) lemonade.push({ url: `${host}:8000`, only: LEMONADE });
  return [
    ...lemonade,
    { url: "localhost:11434/v1", only: "Ollama" },
    { url: "localhost:1234/v1", only: "LM Studio" },
    { url: "localhost:8080/v1", only: "llama-server" },
  ];
}

interface Search {
  wanted: RequestedModel;
  apiKey: string | undefined;
  stallTimeoutMs: number;
  signal: AbortSignal | undefined;
}

/** A usable server's address, or why the one that answers is of no use, or nothing. */
type Finding = { address: Address; name: string } | string | undefined;

/** The first of the candidates that has a usable server, with the server if it has been identified in full. */
export async function* discover(
  candidates: readonly Candidate[],
  search: Search,
): Steps<{ address: Address; server?: Server }> {
  const { wanted, apiKey, stallTimeoutMs, signal } = search;
  const problems: string[] = [];
  const done = new AbortController();
  let findings: Promise<Finding>[] | undefined;
  try {
    for (const [index, { url, only }] of candidates.entries()) {
      if (!only) {
        const address = parseAddress(url, apiKey);
        try {
          return { address, server: yield* identify(new Transport(address, stallTimeoutMs, signal), wanted) };
        } catch (error) {
          if (signal?.aborted || !(error instanceof ModelError) || error.code !== "unreachable") throw error;
          if (!error.retryable) problems.push(error.message);
          continue;
        }
      }
      // All at once, since a closed port takes seconds to refuse on Windows.
      findings ??= candidates.map(async (each, position) =>
        each.only && position >= index ? examine(each, search, done.signal) : undefined,
      );
      const finding = await findings[index];
      signal?.throwIfAborted();
      if (typeof finding === "string") problems.push(finding);
      if (typeof finding !== "object") continue;
      const { address, name } = finding;
      const why = name === LEMONADE ? "" : ", since no Lemonade Server answers";
      yield { type: "notice", level: "info", message: `Using ${name} at ${address.root}${why}.` };
      return { address };
    }
  } finally {
    done.abort();
  }
  throw nothingAnswers(candidates, problems);
}

/** Never fails. The API key is Lemonade's, so it is sent only once the server has shown itself to be Lemonade. */
async function examine({ url, only }: Candidate, search: Search, done: AbortSignal): Promise<Finding> {
  const { wanted, apiKey, stallTimeoutMs, signal } = search;
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), GUESS_LIMIT_MS);
  try {
    const address = parseAddress(url);
    const transport = new Transport(address, stallTimeoutMs, signal).until(done).until(limit.signal);
    if (only === LEMONADE) {
      const { body } = await transport.ask(`${address.root}/api/v1/health`);
      const isLemonade = at(body, "model_loaded") !== undefined || at(body, "error") === "Invalid or missing API key";
      return isLemonade ? { address: parseAddress(url, apiKey), name: only } : undefined;
    }
    const steps = identify(transport, wanted);
    const step = await steps.next();
    if (!step.done) {
      // Only llama-server reports that it is still loading its model.
      await steps.return(undefined as never);
      return only === "llama-server" ? { address, name: only } : undefined;
    }
    if (step.value.name !== only) return undefined;
    const models = await step.value.list(transport);
    const { model } = wanted;
    if (model ? findModel(models, model) : models.some(({ remote }) => !remote)) return { address, name: only };
    return `${only} at ${address.root} has no ${model ? `model named ${model}` : "chat model on this machine"}.`;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

function nothingAnswers(candidates: readonly Candidate[], problems: string[]): ModelError {
  const where = candidates[0] ? ` at ${parseAddress(candidates[0].url).root}` : "";
  const message = [
    `Nothing answers${where}, and no other model server on this machine can be used.`,
    ...problems,
    `${startLemonade()}; to install it, see ${INSTALL_GUIDE}.`,
    "To go on without it, start Ollama, LM Studio or llama-server, or set LEMONADE_BASE_URL to another server.",
  ];
  return new ModelError("unreachable", message.join(" "), { retryable: true });
}
