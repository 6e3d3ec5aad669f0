import type { IncomingMessage } from "node:http";
import { ModelError } from "@gaia/core";
import type { Steps } from "./backend.ts";
import { serverError, serverWords } from "./errors.ts";
import { at, parseJson, positiveAt } from "./json.ts";
import type { Transport } from "./transport.ts";

/** Has Lemonade download a model, and reports the bytes of all its files as one count. */
export async function* pull(transport: Transport, api: string, model: string, sizeBytes?: number): Steps<void> {
  const message = `Downloading ${model}`;
  const failed = (why: string): ModelError =>
    new ModelError("load_failed", `Could not download ${model}: ${why} Retry with \`lemonade pull ${model}\`.`);
  yield { type: "progress", phase: "download", message, done: 0, total: sizeBytes };

  const response = await transport.open(`${api}/pull`, JSON.stringify({ model_name: model, stream: true }));
  if (response.statusCode !== 200) {
    const answer = await transport.read(response);
    if (answer.status === 401) throw serverError(answer, model, transport.address);
    throw failed(serverWords(at(answer.body, "error") ?? answer.body));
  }
  const files = new Map<unknown, number>();
  for await (const { name, data } of namedEvents(response)) {
    if (name === "complete") return;
    if (name === "error") throw failed(serverWords(at(data, "error") ?? data));
    const file = at(data, "file_index") ?? at(data, "file");
    const bytes = positiveAt(data, "bytes_downloaded") ?? positiveAt(data, "bytes_previously_downloaded") ?? 0;
    files.set(file, Math.max(bytes, files.get(file) ?? 0));
    const done = [...files.values()].reduce((sum, each) => sum + each);
    const total = positiveAt(data, "total_download_size") ?? sizeBytes;
    yield { type: "progress", phase: "download", message, done, total: total && Math.max(total, done) };
  }
  throw failed("the server stopped before the end.");
}

/** The SDK's reader drops the names of events. This one ends quietly if the connection breaks. */
async function* namedEvents(response: IncomingMessage): AsyncGenerator<{ name: string; data: unknown }> {
  let rest = "";
  let name = "";
  try {
    for await (const part of response.setEncoding("utf8")) {
      const lines = (rest + part).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("event:")) name = line.slice("event:".length).trim();
        if (line.startsWith("data:")) yield { name, data: parseJson(line.slice("data:".length)) };
      }
    }
  } catch {
    return;
  }
}
