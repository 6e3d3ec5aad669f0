import type { IncomingMessage } from "node:http";
import { ModelError, type NoticeEvent, type PrepareOptions } from "@gaia/core";
import type { Steps } from "./backend.ts";
import { serverError, serverWords } from "./errors.ts";
import { freeSpace } from "./free-space.ts";
import { at, parseJson, positiveAt } from "./json.ts";
import { StallWatch } from "./stall-watch.ts";
import type { Transport } from "./transport.ts";

/** In stall timeouts. Lemonade retries a broken transfer by itself, and is silent while it checks a whole file. */
const SILENCE = { midFile: 2, betweenFiles: 5 };

interface Download {
  model: string;
  sizeBytes?: number;
}

/** Has Lemonade download a model, once that is known to fit, has been agreed to, and has had its size shown. */
export async function* download(
  transport: Transport,
  api: string,
  wanted: Download,
  confirmDownload: PrepareOptions["confirmDownload"],
): Steps<void> {
  const { model, sizeBytes } = wanted;
  const size = sizeBytes ? ` (${describeSize(sizeBytes)})` : "";
  const next = `Fetch it with \`lemonade pull ${model}\`, or choose another model.`;
  const declined = new ModelError("download_declined", `${model}${size} is not downloaded. ${next}`);
  if (!confirmDownload) throw declined;
  const free = await freeSpace(transport, api);
  const notice = checkedSize(wanted, free);
  if (!(await confirmDownload(wanted))) throw declined;
  yield notice;

  let known = sizeBytes;
  for await (const { done, total } of pull(transport, api, model)) {
    // The catalogue has no size for a model that the user added, and may have too small a one.
    if (total && total > (known ?? 0) * 1.1) yield checkedSize({ model, sizeBytes: total - done }, free);
    known = total ?? known;
    yield {
      type: "progress",
      phase: "download",
      message: `Downloading ${model}`,
      done,
      total: known && Math.max(known, done),
    };
  }
}

/** The notice of a download's size. Throws if it does not fit. */
function checkedSize({ model, sizeBytes }: Download, free: number | undefined): NoticeEvent {
  const size = sizeBytes === undefined ? "a size that Lemonade has not told yet" : describeSize(sizeBytes);
  const room =
    free === undefined ? "the server's free space is unknown" : `the server's disk has ${describeSize(free)} free`;
  if (sizeBytes !== undefined && free !== undefined && sizeBytes > free) {
    const next = `Make room, choose a smaller model, or try \`lemonade pull ${model}\`.`;
    throw new ModelError("load_failed", `${model} was not downloaded: it needs ${size}, and ${room}. ${next}`);
  }
  return { type: "notice", level: "info", message: `${model} is a download of ${size}; ${room}.` };
}

function describeSize(bytes: number): string {
  return bytes < 1e8 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** Reports the bytes of all the model's files as one count. Leaving the loop cancels the download. */
async function* pull(
  transport: Transport,
  api: string,
  model: string,
): AsyncGenerator<{ done: number; total?: number }> {
  const failed = (why: string): ModelError =>
    new ModelError("load_failed", `Could not download ${model}: ${why} Retry with \`lemonade pull ${model}\`.`);
  const watch = new StallWatch(transport.stallTimeoutMs);
  const silence = `The download of ${model} made no progress`;
  yield { done: 0 };
  try {
    watch.expect(SILENCE.betweenFiles, silence);
    const response = await transport
      .until(watch.signal)
      .open(`${api}/pull`, JSON.stringify({ model_name: model, stream: true }));
    if (response.statusCode !== 200) {
      const answer = await transport.read(response);
      if (answer.status === 401) throw serverError(answer, model, transport.address);
      throw failed(serverWords(at(answer.body, "error") ?? answer.body));
    }
    const files = new Map<unknown, { latest: number; most: number }>();
    for await (const { name, data } of namedEvents(response)) {
      if (name === "complete") return;
      if (name === "error") throw failed(serverWords(at(data, "error") ?? data));
      const file = at(data, "file_index") ?? at(data, "file");
      const bytes = positiveAt(data, "bytes_downloaded") ?? positiveAt(data, "bytes_previously_downloaded") ?? 0;
      const before = files.get(file);
      // A transfer that starts again is at work too, though its count is lower.
      if (bytes === before?.latest) continue;
      files.set(file, { latest: bytes, most: Math.max(bytes, before?.most ?? 0) });
      watch.stop();
      yield {
        done: [...files.values()].reduce((sum, { most }) => sum + most, 0),
        total: positiveAt(data, "total_download_size"),
      };
      const midFile = bytes < (positiveAt(data, "bytes_total") ?? 0);
      watch.expect(midFile ? SILENCE.midFile : SILENCE.betweenFiles, silence);
    }
    throw failed("the server stopped before the end.");
  } catch (error) {
    throw watch.signal.reason ?? error;
  } finally {
    watch.stop();
  }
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
