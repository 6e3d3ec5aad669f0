import { describeError, ModelError } from "@gaia/core";
import * as z from "zod";
import { hubToken } from "./hub-token.ts";

export interface HubFile {
  path: string;
  size: number;
  sha256?: string;
}

const treeSchema = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    // A mirror may leave out the size of a folder.
    size: z.number().optional(),
    lfs: z.object({ oid: z.string() }).nullish(),
  }),
);

const LISTING_TIMEOUT_MS = 30_000;

/** One repository on the Hugging Face hub, or on the mirror that `HF_ENDPOINT` names. */
export class HubRepository {
  readonly #repo: string;
  readonly #endpoint: string;
  readonly #headers: Record<string, string>;
  readonly #tokenSource: string | undefined;

  constructor(repo: string, env: NodeJS.ProcessEnv) {
    this.#repo = repo;
    this.#endpoint = (env.HF_ENDPOINT?.trim() || "https://huggingface.co").replace(/\/+$/, "");
    if (!/^https?:\/\/[^@/]+(\/|$)/i.test(this.#endpoint) || !URL.canParse(this.#endpoint)) {
      throw new ModelError("unreachable", "HF_ENDPOINT must be an http:// or https:// address without a user name.");
    }
    const token = hubToken(env);
    this.#headers = token ? { authorization: `Bearer ${token.value}` } : {};
    this.#tokenSource = token?.source;
  }

  async files(signal: AbortSignal): Promise<HubFile[]> {
    const files: HubFile[] = [];
    const timeout = AbortSignal.timeout(LISTING_TIMEOUT_MS);
    const tree = `${this.#endpoint}/api/models/${this.#repo}/tree/main`;
    try {
      let query: string | undefined = "?recursive=true";
      while (query !== undefined) {
        const response = await this.#get(tree + query, {}, AbortSignal.any([signal, timeout]));
        for (const { type, path, size, lfs } of treeSchema.parse(await response.json())) {
          if (type !== "file" || size === undefined) continue;
          files.push({ path, size, ...(lfs && /^\w{64}$/.test(lfs.oid) && { sha256: lfs.oid }) });
        }
        // Only the query is taken: a mirror's link may point at the main hub, which the token is not meant for.
        query = /<[^>?]*(\?[^>]*)>;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
      }
      return files;
    } catch (cause) {
      signal.throwIfAborted();
      if (cause instanceof ModelError) throw cause;
      const reason = timeout.aborted ? "it did not answer" : networkReason(cause);
      const message = `Cannot list ${this.#repo} at ${this.#endpoint}: ${reason}. Check the connection, or name a local .gguf file.`;
      throw new ModelError("unreachable", message, { cause, retryable: true });
    }
  }

  /** The file's bytes from `offset` on (206), or all of them (200). */
  download(path: string, offset: number, signal: AbortSignal): Promise<Response> {
    const url = `${this.#endpoint}/${this.#repo}/resolve/main/${path.split("/").map(encodeURIComponent).join("/")}`;
    return this.#get(url, { "accept-encoding": "identity", ...(offset > 0 && { range: `bytes=${offset}-` }) }, signal);
  }

  async #get(url: string, headers: Record<string, string>, signal: AbortSignal): Promise<Response> {
    const response = await fetch(url, { headers: { ...this.#headers, ...headers }, signal });
    if (response.ok) return response;
    await response.body?.cancel();
    const { status } = response;
    const answer = `${this.#endpoint} answered ${status} for ${this.#repo}.`;
    if (status === 404) throw new ModelError("model_not_found", `${answer} Check the model's name.`);
    // The hub answers an anonymous request for a repository that does not exist in the same way.
    if (status === 401 || status === 403) {
      const advice = "Check the model's name; a gated or private one needs an HF_TOKEN that has access.";
      const sent = this.#tokenSource ? ` The token in ${this.#tokenSource} was sent.` : "";
      throw new ModelError("unauthorized", `${answer} ${advice}${sent}`);
    }
    throw new ModelError("server_error", `${answer} Try again later.`, { retryable: status === 429 || status >= 500 });
  }
}

/** fetch says only "fetch failed" or "terminated", and keeps the reason in `cause`. */
export function networkReason(error: unknown): string {
  if (error instanceof SyntaxError) return "its answer is not JSON";
  if (error instanceof z.ZodError) return "its answer is not a list of files";
  return (error instanceof Error && error.cause instanceof Error && error.cause.message) || describeError(error);
}
