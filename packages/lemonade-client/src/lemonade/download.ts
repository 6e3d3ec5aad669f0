import { statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { describeDiskSize, ModelError, type NoticeEvent, type PrepareOptions } from "@gaia/core";
import { Stream } from "openai/core/streaming";
import { isOnThisMachine } from "../address.ts";
import type { Steps } from "../backends/backend.ts";
import { answerIn, Client, connectionErrorIn } from "../client.ts";
import { serverError, serverMessage } from "../errors.ts";
import { at, positiveAt, stringAt } from "../json.ts";
import { StallWatch } from "../stall-watch.ts";
import type { Transport } from "../transport.ts";
import { buildOf, listing } from "./catalogue.ts";

/** In stall timeouts. Lemonade retries a broken transfer by itself, and is silent while it checks a whole file. */
const SILENCE = { midFile: 2, betweenFiles: 5 };

/** A download, with the request that starts it and the command that does the same. */
interface Download {
  /** What the user is told is being fetched. */
  model: string;
  sizeBytes?: number;
  path: string;
  body: object;
  command: string;
}

/** Fetches the model's backend and the model if they are not there. A load would fetch both without asking or showing progress. */
export async function* downloadWhatIsMissing(
  transport: Transport,
  api: string,
  entry: unknown,
  options: unknown,
  confirmDownload: PrepareOptions["confirmDownload"],
): Steps<void> {
  const system = await transport.optional(`${api}/system-info`);
  const { id, downloaded, sizeBytes } = listing(entry);
  const recipe = stringAt(entry, "recipe") ?? "";
  const build = buildOf(recipe, options ?? at(entry, "recipe_options"), system) ?? "";
  const jobs: Download[] = [];
  if (at(system, "recipes", recipe, "backends", build, "state") === "installable") {
    const command = `lemonade backends install ${recipe}:${build}`;
    jobs.push({
      model: `Lemonade's ${recipe}:${build} backend`,
      path: "/install",
      body: { recipe, backend: build },
      command,
    });
  }
  if (!downloaded)
    jobs.push({ model: id, sizeBytes, path: "/pull", body: { model_name: id }, command: `lemonade pull ${id}` });
  for (const job of jobs) yield* download(transport, api, job, await freeSpace(system, api), confirmDownload);
}

/** Has Lemonade download something, after checking that it fits, asking the user and showing its size. */
async function* download(
  transport: Transport,
  api: string,
  job: Download,
  free: number | undefined,
  confirmDownload: PrepareOptions["confirmDownload"],
): Steps<void> {
  const { model, sizeBytes, command } = job;
  const size = sizeBytes ? ` (${describeDiskSize(sizeBytes)})` : "";
  const next = `Fetch it with \`${command}\`, or choose another model.`;
  const declined = new ModelError("download_declined", `${model}${size} is not downloaded. ${next}`);
  if (!confirmDownload) throw declined;
  const notice = checkedSize(job, free);
  if (!(await confirmDownload({ model, sizeBytes }))) throw declined;
  yield notice;

  let known = sizeBytes;
  for await (const { done, total } of progressOf(transport, api, job)) {
    // The catalogue has no size for a model that the user added, and may have too small a one.
    if (total && total > (known ?? 0) * 1.1) yield checkedSize({ ...job, sizeBytes: total - done }, free);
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

/** The bytes that are free where Lemonade keeps its models, if that can be known. `system` is its `/system-info`. */
async function freeSpace(system: unknown, api: string): Promise<number | undefined> {
  const reported = at(system, "model_storage", "free_bytes");
  if (typeof reported === "number" && !at(system, "model_storage", "error")) return reported;
  if (!isOnThisMachine(api)) return undefined;
  // An older server on this machine does not say where it keeps them, so the usual folder with the most free space counts.
  const folders = [homedir(), `${homedir()}/.cache/huggingface`, "/var/lib", "/opt"];
  const disks = await Promise.all(folders.map((folder) => statfs(folder).catch(() => undefined)));
  const free = disks.flatMap((disk) => (disk ? disk.bavail * disk.bsize : []));
  return free.length > 0 ? Math.max(...free) : undefined;
}

/** The notice of a download's size. Throws if it does not fit. */
function checkedSize({ model, sizeBytes, command }: Download, free: number | undefined): NoticeEvent {
  const size = sizeBytes === undefined ? "a size that Lemonade has not told yet" : describeDiskSize(sizeBytes);
  const room =
    free === undefined ? "the server's free space is unknown" : `the server's disk has ${describeDiskSize(free)} free`;
  if (sizeBytes !== undefined && free !== undefined && sizeBytes > free) {
    const next = `Make room, choose a smaller model, or try \`${command}\`.`;
    throw new ModelError("load_failed", `${model} was not downloaded: it needs ${size}, and ${room}. ${next}`);
  }
  return { type: "notice", level: "info", message: `${model} is a download of ${size}; ${room}.` };
}

/** Reports the bytes of all the files as one count. Leaving the loop cancels the download. */
async function* progressOf(
  transport: Transport,
  api: string,
  { model, path, body, command }: Download,
): AsyncGenerator<{ done: number; total?: number }> {
  const failed = (why: string): ModelError =>
    new ModelError("load_failed", `Could not download ${model}: ${why} Retry with \`${command}\`.`);
  const watch = new StallWatch(transport.stallTimeoutMs);
  const silence = `The download of ${model} made no progress`;
  yield { done: 0 };
  try {
    watch.expect(SILENCE.betweenFiles, silence);
    const files = new Map<unknown, { latest: number; most: number }>();
    for await (const { event, data } of await namedEvents(transport.until(watch.signal), api, path, body)) {
      if (event === "complete") return;
      if (event === "error") throw failed(serverMessage(data));
      if (at(data, "action")) throw failed(`it has to be installed by hand: see ${serverMessage(at(data, "action"))}`);
      const file = at(data, "file_index") ?? at(data, "file");
      const bytes = positiveAt(data, "bytes_downloaded") ?? positiveAt(data, "bytes_previously_downloaded") ?? 0;
      const before = files.get(file);
      // Any change of the count is progress, even a drop: a transfer that restarts is still working.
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
    if (watch.signal.aborted) throw watch.signal.reason;
    if (error instanceof ModelError) throw error;
    const answer = answerIn(error);
    if (answer?.status === 401) throw serverError(answer, model, transport.address);
    if (answer) throw failed(serverMessage(at(answer.body, "error") ?? answer.body));
    throw connectionErrorIn(error, transport.address) ?? failed("the server stopped before the end.");
  } finally {
    watch.stop();
  }
}

async function namedEvents(
  transport: Transport,
  api: string,
  path: string,
  body: object,
): Promise<Stream<{ event: string | null; data: unknown }>> {
  const client = new Client(transport, api);
  const response = await client.post(path, { body: { ...body, stream: true } }).asResponse();
  // The last argument keeps the names of the events, which are the only way to recognise the end.
  return Stream.fromSSEResponse(response, new AbortController(), client, true);
}
