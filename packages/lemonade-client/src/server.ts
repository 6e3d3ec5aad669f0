import type { ModelListing, PrepareOptions } from "@gaia/core";
import type { ServedModel, Steps } from "./backends/backend.ts";
import type { Transport } from "./transport.ts";

/** What listens at an address: Lemonade, which runs backends, or a backend on its own. */
export interface Server {
  /** For people: "Lemonade Server", "Ollama". */
  readonly name: string;
  /** Whether a model can leave memory, or the disk, between two requests of one turn. */
  readonly evicts: boolean;
  /** `earlier` is the model that the conversation has been using. */
  ready(
    transport: Transport,
    confirmDownload?: PrepareOptions["confirmDownload"],
    earlier?: string,
  ): Steps<ServedModel>;
  list(transport: Transport): Promise<ModelListing[]>;
}
